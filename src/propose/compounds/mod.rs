//! Compounds and hyphenated words, translated part by part into phrases.

mod patterns;
mod split;

pub use patterns::Patterns;
use patterns::{FIRST, LAST};
use split::Part;
pub use split::Split;

use super::drafts::{Drafts, Source};
use super::neighbours::Neighbours;
use super::{Knowledge, Query};
use crate::learn::shares::Shares;
use crate::support::text::{capitalise, fold};

const TRANSLATIONS_PER_PART: usize = 5;
const PHRASES_PER_SPLIT: usize = 14;
/// A part seen this often in the table needs no help from its vector.
const WELL_KNOWN: f32 = 30.0;

impl Knowledge<'_> {
    /// The parts whose neighbours are worth looking up.
    pub(super) fn rare_parts<'a>(&self, splits: &'a [Split]) -> impl Iterator<Item = &'a str> {
        let bases = splits.iter().flat_map(|split| &split.parts).map(|part| part.base.as_str());
        bases.filter(|base| self.glossary.get(base).is_none_or(|gloss| gloss.count < WELL_KNOWN))
    }

    pub(super) fn add_compounds(&self, query: &Query<'_>, neighbours: &Neighbours, drafts: &mut Drafts) {
        let Some(best) = query.splits.first() else { return };
        for split in query.splits.iter().filter(|split| split.score > best.score - 4.0) {
            let last = split.parts.len() - 1;
            let meanings: Vec<Shares> = split
                .parts
                .iter()
                .enumerate()
                .map(|(at, part)| self.meanings(part, at == last, neighbours))
                .collect();
            let phrases = self.arrange(split, &meanings);
            let weakest = split.parts.iter().map(|part| part.score).fold(f32::MAX, f32::min);
            let shortest = split.parts.iter().map(|part| part.text.chars().count()).min().unwrap_or(0);
            // A compound common enough to have a vector often means more than its parts.
            let novelty = if self.vector_rank(query.word).is_some() { 0.3 } else { 1.0 };
            let trust = novelty * crate::support::linalg::sigmoid(weakest) * (split.score - best.score).exp();
            let head_alone = meanings[last]
                .iter()
                .take(2)
                .filter(|_| last > 0)
                .map(|(phrase, share)| (phrase, 0.05 * share, true));
            for (rank, (phrase, share, is_head)) in
                phrases.iter().map(|(phrase, share)| (phrase, share, false)).chain(head_alone).enumerate()
            {
                if let Some(features) = drafts.add(Source::Compound, phrase, share * trust) {
                    features
                        .set("compound.log_share", share.ln().max(-12.0))
                        .set("compound.share", share.sqrt())
                        .set("compound.rank", (rank as f32).ln_1p());
                    features
                        .set("compound.score", split.score)
                        .set("compound.gap", best.score - split.score)
                        .set("compound.weakest", weakest);
                    features
                        .set("compound.parts", split.parts.len() as f32)
                        .set("compound.shortest", (shortest as f32).ln())
                        .flag("compound.head_alone", is_head);
                }
            }
        }
    }

    /// All that is known of a part, mixed by how far each kind of evidence is trusted.
    fn meanings(&self, part: &Part, is_last: bool, neighbours: &Neighbours) -> Shares {
        let (folded, mut meanings) = (fold(&part.text), Shares::default());
        if let Some(inside) = if is_last { &self.patterns.lasts } else { &self.patterns.firsts }.get(&*folded)
        {
            meanings.mix(&inside.clone().normalised(1.5), 2.0);
        }
        let gloss = self.glossary.get(if is_last { &folded } else { &part.base });
        gloss.inspect(|gloss| meanings.mix(&gloss.translations, 1.0));
        if gloss.is_none_or(|gloss| gloss.count < WELL_KNOWN) {
            meanings.mix(&self.by_other_forms(if is_last { &folded } else { &part.base }).0, 0.6);
            neighbours.of(&part.base).inspect(|found| meanings.mix(found, 1.5));
        }
        if gloss.is_none() {
            let words = self.targets().words();
            let cognates = self
                .respeller
                .respell(&part.base)
                .into_iter()
                .filter_map(|(spelling, share)| Some((words.commonest(&spelling)?, share)));
            cognates.for_each(|(row, share)| meanings.add(words.get(row), 0.4 * share.sqrt()));
            let itself = if part.follows_hyphen || folded != part.text {
                part.text.clone()
            } else {
                self.targets().known_spelling(&capitalise(&part.text))
            };
            let is_code = !part.text.contains(char::is_lowercase);
            meanings
                .add(&itself, if is_code { 2.0 } else { 0.02 + 0.7 * self.names.copy_probability(&itself) });
        }
        meanings.0.retain(|(phrase, _)| crate::support::text::same_digits(phrase, &part.text));
        meanings.normalised(0.2).best(TRANSLATIONS_PER_PART)
    }

    /// Joins the parts' translations from the left, preferring word pairs that the target has.
    fn arrange(&self, split: &Split, meanings: &[Shares]) -> Shares {
        let mut phrases = meanings[0].clone();
        for (part, meanings) in split.parts.iter().zip(meanings).skip(1) {
            let mut longer = Shares::default();
            for ((first, so_far), (last, share)) in
                phrases.iter().flat_map(|first| meanings.iter().map(move |last| (first, last)))
            {
                for (arrangement, usual) in
                    self.patterns.arrangements[usize::from(part.follows_hyphen)].iter()
                {
                    let phrase = arrangement.replace(FIRST, first).replace(LAST, last);
                    longer.add(&phrase, so_far * share * usual * self.fluency(&phrase));
                }
                let closed = self.targets().words().commonest(&format!("{first}{last}"));
                closed.inspect(|&row| longer.add(self.targets().words().get(row), so_far * share * 2.0));
            }
            phrases = longer.best(PHRASES_PER_SPLIT);
        }
        phrases
    }

    /// A factor above 1 for a phrase that the language model has seen.
    fn fluency(&self, phrase: &str) -> f32 {
        match phrase.contains(' ') {
            true if self.targets().seen_pairs(phrase) == Some(1.0) => 4.0,
            false if self.targets().score(phrase).is_some() => 8.0,
            _ => 1.0,
        }
    }
}
