//! Auxiliary features that both languages share, such as a CNN's view of each word's images.

use ndarray::{Axis, concatenate, s};
use rayon::prelude::*;

use super::Auxiliary;
use crate::error::{Error, Result};
use crate::formats::vectors::Vectors;
use crate::induction::mapping::Both;
use crate::induction::space::{Side, Space};
use crate::linalg::{Hit, Matrix, normalise_rows, product, select};
use crate::store::array::Array;
use crate::store::words::{Words, ends, run};
use crate::store::{Sections, Store};

/// Words with one or more rows each.
pub struct Gallery {
    words: Words,
    ends: Array<u32>,
    rows: Matrix,
}

impl Gallery {
    pub fn new(vectors: &Vectors) -> Self {
        let first_row = |row: usize| vectors.words.commonest(vectors.words.get(row)).unwrap_or(row);
        let mut order: Vec<usize> = (0..vectors.words.len()).collect();
        order.sort_by_cached_key(|&row| first_row(row));
        let groups = || order.chunk_by(|&a, &b| first_row(a) == first_row(b));
        let mut rows = select(&vectors.matrix, &order);
        normalise_rows(&mut rows);
        Self {
            words: groups().map(|group| vectors.words.get(group[0])).collect(),
            ends: ends(groups().map(<[usize]>::len)),
            rows,
        }
    }

    fn means(&self, rows: &Matrix) -> Matrix {
        let mut means = Matrix::zeros((self.words.len(), rows.ncols()));
        for (word, mut mean) in means.rows_mut().into_iter().enumerate() {
            mean.assign(
                &rows.slice(s![run(&self.ends, word), ..]).mean_axis(Axis(0)).expect("each word has a row"),
            );
        }
        means
    }

    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add_words(&format!("{name}.words"), &self.words);
        sections.add(&format!("{name}.ends"), 1, &self.ends);
        sections.add(
            &format!("{name}.rows"),
            self.rows.ncols(),
            self.rows.as_slice().expect("matrices are row-major"),
        );
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let (words, rows) = (store.words(&format!("{name}.words"))?, store.matrix(&format!("{name}.rows"))?);
        Ok(Self { ends: store.ends(&format!("{name}.ends"), words.len(), rows.nrows())?, words, rows })
    }
}

impl Both<Gallery> {
    pub fn check(&self) -> Result<()> {
        let (source, target) = (self.source.rows.ncols(), self.target.rows.ncols());
        if source == target {
            return Ok(());
        }
        Err(Error::job(
            format!("the source's features have {source} dimensions, but the target's have {target}"),
            "both must come from the same extractor",
        ))
    }

    /// AUX-VIS: each target word learns θₑ from its own rows, and a source word is the mean of its.
    pub fn auxiliary_space(&self, signal: &str, seed: u64) -> Result<Space> {
        let auxiliary = Auxiliary::new(
            Both { source: &self.source.rows, target: &self.target.rows },
            Both::default(),
            seed,
        );
        let positives = auxiliary.features.target.apply(self.target.rows.view());
        let words: Vec<usize> = (0..self.target.words.len()).collect();
        let learn = |(stream, words): (usize, &[usize])| {
            let turn = |batch: usize| {
                words
                    .iter()
                    .map(|&word| run(&self.target.ends, word))
                    .map(|rows| rows.start + batch % rows.len())
                    .collect::<Vec<_>>()
            };
            auxiliary.classifiers_by_turns(|batch| select(&positives, &turn(batch)), stream as u64)
        };
        let parts: Vec<Matrix> = words.par_chunks(128).enumerate().map(learn).collect();
        let classifiers = concatenate(Axis(0), &parts.iter().map(|part| part.view()).collect::<Vec<_>>())
            .expect("the parts are equally wide");
        let mut sides =
            [self.source.means(&auxiliary.features.source.apply(self.source.rows.view())), classifiers];
        sides.iter_mut().for_each(normalise_rows);
        Space::new(
            Side::new(self.source.words.clone(), &sides[0]),
            Side::new(self.target.words.clone(), &sides[1]),
            None,
            signal,
        )
    }

    /// CNN-AvgMax (Bergsma and Van Durme 2011): the mean, over a word's images, of the best
    /// cosine with any of the target's.
    pub fn avgmax(&self, word: &str, k: usize) -> Vec<(&str, f32)> {
        let Some(row) = self.source.words.find(word) else { return Vec::new() };
        let cosines =
            product(self.source.rows.slice(s![run(&self.source.ends, row), ..]), self.target.rows.t());
        let best = |target: usize| {
            cosines.slice(s![.., run(&self.target.ends, target)]).fold_axis(
                Axis(1),
                f32::MIN,
                |best, &cosine| best.max(cosine),
            )
        };
        let mut hits: Vec<Hit> = (0..self.target.words.len())
            .map(|row| Hit { row, score: best(row).mean().unwrap_or(0.0) })
            .collect();
        hits.sort_unstable_by(Hit::order);
        hits.iter().take(k).map(|hit| (self.target.words.get(hit.row), hit.score)).collect()
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.source.save("avgmax.source", sections);
        self.target.save("avgmax.target", sections);
    }

    pub fn load(store: &Store) -> Result<Self> {
        let galleries = Self {
            source: Gallery::load("avgmax.source", store)?,
            target: Gallery::load("avgmax.target", store)?,
        };
        store.ensure(galleries.check().is_ok())?;
        Ok(galleries)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn avgmax_by_arithmetic() {
        let gallery = |words: &[&str], matrix| {
            Gallery::new(&Vectors { words: words.iter().collect(), matrix, subwords: None })
        };
        let source = gallery(&["s", "s"], array![[1.0, 0.0], [0.0, 2.0]]);
        let target = gallery(&["a", "b", "A"], array![[1.0, 0.0], [3.0, 4.0], [3.0, 4.0]]);
        let galleries = Both { source, target };
        let (words, scores): (Vec<_>, Vec<_>) = galleries.avgmax("s", 5).into_iter().unzip();
        assert_eq!(words, ["a", "b"]);
        crate::testing::assert_close(&scores, &[0.9, 0.7], 1e-6);
    }
}
