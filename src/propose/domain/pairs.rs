//! Translates pairs of neighbouring source words by phrases that the target text has.
//!
//! If "source" means "fuente" and "package" means "paquete", and the target text has "paquete fuente", that
//! is very likely the translation of "source package". The phrase shows the order, the forms and any function
//! word between the two, all of which the decoder would have to guess.

use compact_str::CompactString;
use foldhash::HashMap;

use super::contexts::Row;
use super::state::Domain;
use super::text::{DomainText, WordId};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::entries::EntriesBySource;
use crate::lexicon::{Candidate, Lexicon, Origin, Scores, TableOption, rank};
use crate::parallel;
use crate::propose::phrases::Template;
use crate::text::fold;

/// A pair gets at most this many options.
const OPTIONS_PER_PAIR: usize = 5;
/// An option with a lower score is not offered.
const LEAST_SCORE: f32 = 0.05;
/// The decoder gets this multiple of an option's score. With more, pairs crowd out the senses of their words.
const SCORE_FACTOR: f32 = 0.4;
/// Smoothing: the target text is taken to have this many more translations of every pair.
const UNSEEN_TRANSLATIONS: f32 = 0.5;

/// The phrases that join two target words, by the first and the last.
type PhrasesByEdges = HashMap<[WordId; 2], Vec<AttestedPhrase>>;

/// Two content words of the target text, with any function words between them.
struct AttestedPhrase {
    between: CompactString,
    length: usize,
    positions: Vec<u32>,
}

impl Domain<'_> {
    /// Returns options for the source text's pairs of words, from the options that `words` has for each. Only
    /// phrases that fit one of the `templates` count, so that no other word, such as a negation, slips in.
    pub(super) fn pair_options(
        &self,
        words: &Lexicon,
        templates: &[Template],
        entries: &EntriesBySource,
    ) -> Vec<(String, Vec<TableOption>)> {
        let text = self.target_text;
        let mut senses = HashMap::<&str, Row>::default();
        let mut is_sense = vec![false; text.word_count()];
        for (word, options) in &words.entries {
            let mut row = Row::new();
            for option in options {
                if let Some(id) =
                    text.find(&fold(&option.target)).filter(|id| row.iter().all(|sense| sense.0 != *id))
                {
                    row.push((id, option.confidence));
                    is_sense[id as usize] = true;
                }
            }
            senses.insert(word, row);
        }
        let phrases = attested_phrases(text, &is_sense, templates);

        let pairs = self.source_text.spelled_pairs(|word| senses.contains_key(word));
        let with_options = parallel::map(pairs, |pair| {
            let source = pair.join(" ");
            let translations = self.translations_of_pair(pair.map(|word| &senses[word]), &phrases, templates);
            let mut options = Vec::new();
            for (target, score) in translations.iter() {
                let is_entry = entries.get(source.as_str()).is_some_and(|entries| entries.has(target));
                let origin = if is_entry { Origin::Rescored } else { Origin::Phrase };
                let stated = Some(Scores::both(SCORE_FACTOR * score));
                options.push(
                    Candidate { stated, ..Candidate::new(target, score.min(1.0), origin.signal()) }
                        .to_option(),
                );
            }
            rank(&mut options);
            (source, options)
        });
        with_options.into_iter().filter(|(_, options)| !options.is_empty()).collect()
    }

    /// Scores the phrases that join a sense of the first word with one of the second.
    fn translations_of_pair(
        &self,
        [of_first, of_second]: [&Row; 2],
        phrases: &PhrasesByEdges,
        templates: &[Template],
    ) -> WeightedTexts {
        let mut found = Vec::new();
        for &(first, first_confidence) in of_first {
            for &(second, second_confidence) in of_second.iter().filter(|sense| sense.0 != first) {
                for (edges, is_swapped) in [([first, second], false), ([second, first], true)] {
                    let fits = |phrase: &&AttestedPhrase| {
                        templates.iter().any(|template| {
                            template.is_swapped == is_swapped && template.between == phrase.between
                        })
                    };
                    let fitting = phrases.get(&edges).into_iter().flatten().filter(fits);
                    found.extend(fitting.map(|phrase| (phrase, first_confidence * second_confidence)));
                }
            }
        }

        // A phrase's score rises with its share among all the phrases that may translate the pair.
        let total: f32 = found.iter().map(|(phrase, both)| both * phrase.positions.len() as f32).sum();
        let mut translations = WeightedTexts::default();
        for (phrase, both) in found {
            let score = both * (phrase.positions.len() as f32 / (UNSEEN_TRANSLATIONS + total)).sqrt();
            if score >= LEAST_SCORE {
                translations
                    .add(&self.target_text.spellings_at(&phrase.positions, phrase.length).0[0].0, score);
            }
        }
        translations.best(OPTIONS_PER_PAIR)
    }
}

/// Finds the places where two senses stand side by side, or with the words of a template between them.
fn attested_phrases(text: &DomainText, is_sense: &[bool], templates: &[Template]) -> PhrasesByEdges {
    let mut links = HashMap::<Vec<WordId>, &str>::default();
    for template in templates {
        let ids = template.between.split_whitespace().map(|word| text.find(&fold(word)));
        links.extend(ids.collect::<Option<Vec<_>>>().map(|ids| (ids, template.between.as_str())));
    }

    let mut phrases = PhrasesByEdges::default();
    for length in 2..=2 + links.keys().map(Vec::len).max().unwrap_or(0) {
        for (position, words) in (0..).zip(text.tokens.windows(length)) {
            let edges = [words[0], words[length - 1]];
            if !edges.iter().all(|&word| is_sense[word as usize]) {
                continue;
            }
            let Some(&between) = links.get(&words[1..length - 1]) else { continue };
            let same_edges = phrases.entry(edges).or_default();
            match same_edges.iter_mut().find(|phrase| phrase.between == between) {
                Some(phrase) => phrase.positions.push(position),
                None => same_edges.push(AttestedPhrase {
                    between: between.into(),
                    length,
                    positions: vec![position],
                }),
            }
        }
    }
    phrases
}
