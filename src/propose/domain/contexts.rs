//! Describes words by the words around them, and finds those with similar contexts.
//!
//! A context is a sparse vector with a cell for each word that occurs nearby. Raw counts would be dominated
//! by "the", so each cell is weighted by how much more often it occurs than chance predicts: a smoothed
//! pointwise mutual information. Two contexts are compared by their cosine.

use super::text::{DomainText, LINE_BREAK, WordId};
use crate::{parallel, sort};

/// The words up to this far away on either side count, each with the weight 1 / √distance.
const WINDOW: usize = 8;
/// At most this many of a word's occurrences are counted, spread evenly over the text.
const MAX_OCCURRENCES: usize = 4000;
/// This is added to both the seen and the expected count of a cell, so that one chance meeting counts little.
const SMOOTHING: f32 = 0.5;
/// A cell with a lower weight is dropped.
const LEAST_WEIGHT: f32 = 0.02;
/// A search for similar contexts follows this many of the query's heaviest cells.
const CELLS_SEARCHED: usize = 100;
/// For each cell, the index lists this many of the rows in which it is heaviest.
const ROWS_PER_CELL: usize = 400;
/// A parallel task works on this many rows with one [`Sums`].
pub const ROWS_PER_TASK: usize = 64;

/// A sparse vector: columns with their values, in no particular order.
pub type Row = Vec<(u32, f32)>;

/// Adds up values by their columns, and can be used again and again.
pub struct Sums {
    values: Vec<f32>,
    touched: Vec<u32>,
}

impl Sums {
    pub fn new(columns: usize) -> Self {
        Self { values: vec![0.0; columns], touched: Vec::new() }
    }

    /// `value` must be positive.
    #[inline]
    pub fn add(&mut self, column: u32, value: f32) {
        if self.values[column as usize] == 0.0 {
            self.touched.push(column);
        }
        self.values[column as usize] += value;
    }

    pub fn add_row(&mut self, row: &Row) {
        for &(column, value) in row {
            self.add(column, value);
        }
    }

    /// The dot product of the sums with a row.
    pub fn dot(&self, row: &Row) -> f32 {
        row.iter().map(|&(column, value)| value * self.values[column as usize]).sum()
    }

    /// Returns the sums, and starts again from zero.
    pub fn take(&mut self) -> Row {
        let values = &mut self.values;
        self.touched.drain(..).map(|column| (column, std::mem::take(&mut values[column as usize]))).collect()
    }
}

/// The two kinds of context of some words or phrases, with a row for each.
pub struct Contexts {
    /// The words within the [`WINDOW`], which show the topic. A word's column is its id.
    pub nearby: Vec<Row>,
    /// The words just before and just after, which show the part of speech. The column of a word before is
    /// twice its id, and that of a word after is one more.
    pub adjacent: Vec<Row>,
}

impl Contexts {
    /// Counts the contexts of some `phrases`, each given as its positions and its number of words.
    pub fn count(text: &DomainText, phrases: &[(&[u32], usize)]) -> Self {
        let counted = parallel::map(phrases.chunks(ROWS_PER_TASK), |phrases| {
            let mut nearby = Sums::new(text.word_count());
            let mut adjacent = Sums::new(2 * text.word_count());
            let mut rows = Vec::new();
            for &(positions, length) in phrases {
                let step = positions.len() / MAX_OCCURRENCES + 1;
                for &position in positions.iter().step_by(step) {
                    let (before, rest) = text.tokens.split_at(position as usize);
                    add_side(before.iter().rev().copied(), step as f32, &mut nearby);
                    add_side(rest[length..].iter().copied(), step as f32, &mut nearby);
                    adjacent.add(2 * before[before.len() - 1], step as f32);
                    adjacent.add(2 * rest[length] + 1, step as f32);
                }
                rows.push((nearby.take(), adjacent.take()));
            }
            rows
        });
        let (nearby, adjacent) = counted.into_iter().flatten().unzip();
        Self { nearby, adjacent }
    }

    /// Carries the counts into the other language, which has `word_count` words. `translations` has a row for
    /// each of this language's words, with the probabilities of the other's.
    pub fn translated(&self, translations: &[Row], word_count: usize) -> Self {
        let translate = |rows: &[Row], sides: u32| {
            let chunks = parallel::map(rows.chunks(ROWS_PER_TASK), |rows| {
                let mut sums = Sums::new(sides as usize * word_count);
                let mut translated = Vec::new();
                for row in rows {
                    for &(column, count) in row {
                        for &(word, probability) in &translations[(column / sides) as usize] {
                            sums.add(sides * word + column % sides, count * probability);
                        }
                    }
                    translated.push(sums.take());
                }
                translated
            });
            chunks.into_iter().flatten().collect()
        };
        Self { nearby: translate(&self.nearby, 1), adjacent: translate(&self.adjacent, 2) }
    }

    /// Turns counts over `word_count` words into weights, with each row at unit length.
    pub fn weighted(mut self, word_count: usize) -> Self {
        weigh(&mut self.nearby, word_count);
        weigh(&mut self.adjacent, 2 * word_count);
        self
    }
}

/// Adds the words on one side of an occurrence, the nearest first. All places beyond the line's end count as
/// the line break.
fn add_side(words: impl Iterator<Item = WordId>, weight: f32, sums: &mut Sums) {
    let padded = words.take_while(|&word| word != LINE_BREAK).chain(std::iter::repeat(LINE_BREAK));
    for (distance, word) in (1..=WINDOW).zip(padded) {
        sums.add(word, weight / (distance as f32).sqrt());
    }
}

fn weigh(rows: &mut [Row], column_count: usize) {
    let mut column_sums = vec![0.0_f64; column_count];
    for &(column, count) in rows.iter().flatten() {
        column_sums[column as usize] += f64::from(count);
    }
    let total: f64 = column_sums.iter().sum();

    parallel::for_each(rows.chunks_mut(ROWS_PER_TASK), |rows| {
        for row in rows {
            let share = row.iter().map(|&(_, count)| f64::from(count)).sum::<f64>() / total;
            for (column, value) in row.iter_mut() {
                let expected = (share * column_sums[*column as usize]) as f32;
                *value = ((*value + SMOOTHING) / (expected + SMOOTHING)).ln();
            }
            row.retain(|&(_, weight)| weight > LEAST_WEIGHT);
            row.shrink_to_fit();

            let length = row.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            for (_, weight) in row.iter_mut() {
                *weight /= length;
            }
        }
    });
}

/// Finds the rows that are roughly most similar to a query, in a time that does not grow with their number.
pub struct ContextIndex {
    /// For each column, the rows in which it is heaviest, with its weight there.
    rows_by_column: Vec<Row>,
}

impl ContextIndex {
    pub fn new(rows: &[Row], column_count: usize) -> Self {
        let mut rows_by_column = vec![Row::new(); column_count];
        for (index, row) in (0..).zip(rows) {
            for &(column, weight) in row {
                rows_by_column[column as usize].push((index, weight));
            }
        }
        Self { rows_by_column: parallel::map(rows_by_column, |rows| heaviest(rows, ROWS_PER_CELL)) }
    }

    /// Returns up to `count` rows, each with a part of its cosine. `sums` must have a column for each row.
    pub fn roughly_nearest(&self, query: &Row, count: usize, sums: &mut Sums) -> Row {
        for (column, weight) in heaviest(query.clone(), CELLS_SEARCHED) {
            for &(row, weight_there) in &self.rows_by_column[column as usize] {
                sums.add(row, weight * weight_there);
            }
        }
        heaviest(sums.take(), count)
    }
}

/// Keeps a row's `count` heaviest cells, the heaviest first.
pub fn heaviest(mut row: Row, count: usize) -> Row {
    if row.len() > count {
        row.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        row.truncate(count);
        row.shrink_to_fit();
    }
    sort::best_first(&mut row, |&(_, weight)| weight);
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contexts(text: &DomainText, words: [&str; 2]) -> Contexts {
        Contexts::count(text, &words.map(|word| (&text.positions[text.find(word).unwrap() as usize][..], 1)))
    }

    #[test]
    fn a_word_is_nearest_to_the_target_among_its_neighbours_translations() {
        let text = |lines: [&str; 2]| DomainText::new(lines.repeat(5).into_iter().map(str::to_owned));
        let source = text(["zelle tabelle", "stuhl tisch"]);
        let target = text(["table chair", "cell sheet"]);
        let mut translations = vec![Row::new(); source.word_count()];
        for (word, translation) in [("", ""), ("zelle", "cell"), ("stuhl", "chair")] {
            translations[source.find(word).unwrap() as usize].push((target.find(translation).unwrap(), 1.0));
        }

        let columns = target.word_count();
        let queries =
            contexts(&source, ["tabelle", "tisch"]).translated(&translations, columns).weighted(columns);
        let index =
            ContextIndex::new(&contexts(&target, ["table", "sheet"]).weighted(columns).nearby, columns);
        let nearest =
            queries.nearby.iter().map(|query| index.roughly_nearest(query, 1, &mut Sums::new(2))[0].0);
        assert_eq!(nearest.collect::<Vec<_>>(), [1, 0]);
    }
}
