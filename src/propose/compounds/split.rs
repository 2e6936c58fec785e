//! The likeliest ways to cut a word into known parts.

use super::patterns::SHORTEST_PART;
use crate::propose::Knowledge;
use crate::support::text::{fold, is_capitalised};

const MOST_PARTS: usize = 4;
const SPLITS_KEPT: usize = 3;
/// What one more part costs, in the logarithm of a count.
const PART_COST: f32 = 5.0;
/// A word at rank r among the vectors counts as if the table had seen it this many times, over r.
const VECTOR_COUNT: f32 = 30_000.0;

#[derive(Clone)]
pub struct Part {
    /// As it stands in the word.
    pub text: String,
    /// The word that it is a form of, in lower case.
    pub base: String,
    /// The logarithm of how often it was seen, less what its link and its shortness cost.
    pub score: f32,
    pub follows_hyphen: bool,
}

#[derive(Clone, Default)]
pub struct Split {
    pub parts: Vec<Part>,
    pub score: f32,
}

impl Knowledge<'_> {
    /// Best first. Every hyphen is a cut, and the stretches between may be cut further.
    pub(in crate::propose) fn splits(&self, word: &str) -> Vec<Split> {
        let stretches: Vec<&str> = word.split('-').filter(|stretch| !stretch.is_empty()).collect();
        if stretches.len() > MOST_PARTS {
            return Vec::new();
        }
        let mut splits = vec![Split::default()];
        for (at, stretch) in stretches.iter().enumerate() {
            let is_last = at + 1 == stretches.len();
            let mut own = self.cuts(stretch, is_last);
            if word.contains('-') {
                // A name or a number is a part, however unknown.
                let whole = self.part(stretch, is_last).unwrap_or_else(|| Part {
                    text: (*stretch).to_owned(),
                    base: fold(stretch).into_owned(),
                    score: -3.0,
                    follows_hyphen: false,
                });
                own.push(Split { score: whole.score - PART_COST, parts: vec![whole] });
            }
            own.iter_mut().for_each(|split| split.parts[0].follows_hyphen = at > 0);
            splits = best(
                splits
                    .iter()
                    .flat_map(|start| own.iter().map(|end| start.then(&end.parts, end.score)))
                    .collect(),
            );
        }
        splits.retain(|split| !split.parts.is_empty() && split.parts.len() <= MOST_PARTS + 1);
        splits
    }

    /// The best ways to cut a stretch into two parts or more.
    fn cuts(&self, stretch: &str, ends_word: bool) -> Vec<Split> {
        let bounds: Vec<usize> = stretch.char_indices().map(|(at, _)| at).chain([stretch.len()]).collect();
        let letters = bounds.len() - 1;
        let mut up_to: Vec<Vec<Split>> = vec![Vec::new(); bounds.len()];
        up_to[0].push(Split::default());
        for end in (SHORTEST_PART..=letters).filter(|&end| end == letters || end + SHORTEST_PART <= letters) {
            let mut found = Vec::new();
            for start in
                (0..=end - SHORTEST_PART).filter(|&start| !up_to[start].is_empty() && end - start < letters)
            {
                if let Some(part) =
                    self.part(&stretch[bounds[start]..bounds[end]], ends_word && end == letters)
                {
                    let cost =
                        PART_COST + if end == letters { self.case_mismatch(stretch, &part) } else { 0.0 };
                    let short = up_to[start].iter().filter(|split| split.parts.len() < MOST_PARTS);
                    found.extend(
                        short.map(|split| split.then(std::slice::from_ref(&part), part.score - cost)),
                    );
                }
            }
            up_to[end] = best(found);
        }
        up_to.swap_remove(letters).into_iter().filter(|split| split.parts.len() > 1).collect()
    }

    fn part(&self, text: &str, is_last: bool) -> Option<Part> {
        let folded = fold(text);
        let seen_inside = if is_last { &self.patterns.lasts } else { &self.patterns.firsts }
            .get(&*folded)
            .map_or(0.0, |translations| translations.total());
        let mut bases: Vec<(String, f32)> = vec![(folded.to_string(), 1.0)];
        if !is_last {
            let usual = self.patterns.links.first().map_or(1.0, |link| link.2);
            let linked = self.patterns.links.iter().filter_map(|(lost, gained, share)| {
                Some((format!("{}{gained}", folded.strip_suffix(lost)?), 0.5 * share / usual))
            });
            bases.extend(linked.filter(|(base, _)| base.chars().count() >= SHORTEST_PART));
        } else if self.count(&folded) == 0.0 && folded.chars().count() > SHORTEST_PART + 1 {
            bases.extend(
                self.inflections
                    .forms(&folded)
                    .filter(|form| self.glossary.get(&form.word).is_some())
                    .map(|form| (form.word.clone(), 0.05 * form.trust())),
            );
        }
        let (base, count) = bases
            .into_iter()
            .map(|(base, weight)| (weight * self.count(&base), base))
            .map(|(count, base)| (base, count))
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        // Being seen in compounds tells more than being frequent, which short function words are.
        let count = count.min(60.0)
            + if count > 0.0 || seen_inside > 1.0 { 8.0 * seen_inside.min(30.0) } else { 0.0 };
        let shortness = [2.5, 0.8]
            .get(text.chars().count().saturating_sub(SHORTEST_PART))
            .filter(|_| seen_inside < 2.0)
            .unwrap_or(&0.0);
        (count > 0.0).then(|| Part {
            text: text.to_owned(),
            base,
            score: count.ln() - shortness,
            follows_hyphen: false,
        })
    }

    /// A compound has its last part's case: "Zwangsehen" ends in "Ehen", not in "sehen".
    fn case_mismatch(&self, stretch: &str, last: &Part) -> f32 {
        let in_vectors = || {
            Some(f32::from(is_capitalised(
                self.inducer?
                    .space()
                    .source
                    .words
                    .get(self.inducer?.space().source.words.commonest(&last.base)?),
            )))
        };
        let capital_share =
            self.glossary.get(&last.base).map(|gloss| gloss.capital_share).or_else(in_vectors);
        capital_share
            .map_or(0.0, |share| -(0.05 + if is_capitalised(stretch) { share } else { 1.0 - share }).ln())
    }

    /// Nearly any short string has a vector, so only longer ones count.
    fn count(&self, word: &str) -> f32 {
        let in_table = self.glossary.get(word).map_or(0.0, |gloss| gloss.count);
        let rank = self
            .vector_rank(word)
            .filter(|&rank| word.chars().count() > SHORTEST_PART + usize::from(rank > 30_000));
        in_table.max(rank.map_or(0.0, |rank| VECTOR_COUNT / (rank as f32 + 1000.0)))
    }
}

impl Split {
    fn then(&self, parts: &[Part], score: f32) -> Self {
        Self { parts: [&self.parts, parts].concat(), score: self.score + score }
    }
}

fn best(mut splits: Vec<Split>) -> Vec<Split> {
    splits.sort_by(|a, b| b.score.total_cmp(&a.score));
    splits.truncate(SPLITS_KEPT);
    splits
}
