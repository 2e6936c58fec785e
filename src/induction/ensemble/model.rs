//! A fitted ensemble: it takes source words and gives their ranked translations, and it can be stored.
//!
//! For a word with a vector, the signals describe candidates and the ranker gives each a probability.
//! A word without a vector can still be translated by its links.

use super::candidates::{DescribedCandidates, SignalData, Signals, WordFormModels};
use crate::error::Result;
use crate::induction::both::Both;
use crate::induction::guess::{Guess, GuessOptions};
use crate::induction::links::Links;
use crate::induction::signals::TargetCandidate;
use crate::induction::space::Space;
use crate::learn::ranker::Ranker;
use crate::learn::spelling::SpellingIndex;
use crate::store::{Sections, Store, Stored};
use crate::{parallel, sort};

/// For a word without a vector, and so without other evidence, this probability is divided among its links in
/// proportion to their strengths, which are weighted counts of their bridges.
const LINK_PRECISION: f32 = 0.5;

/// The ranker, and all that its signals need beside the vector model's shared space.
pub struct Ensemble {
    pub(super) ranker: Ranker,
    /// What the signals need that does not depend on the seeds: an index of spellings, links, and images.
    pub(super) data: SignalData,
    /// What the signals have learned about spelling and inflection.
    pub(super) word_forms: WordFormModels,
    /// A second shared space, which BPR has learned from the word vectors. It is kept only if the ranker
    /// gains from that signal.
    pub bpr: Option<Space>,
}

impl Ensemble {
    /// Each word's `count` best translations, best first, each in its commonest spelling. A word with neither
    /// a vector nor links gets none. `space` is the vector model's shared space, which the bilinear method
    /// has learned.
    pub fn rank(
        &self,
        space: &Space,
        words: &[&str],
        count: usize,
        options: GuessOptions,
    ) -> Result<Vec<Vec<Guess>>> {
        let signals = Signals {
            data: &self.data,
            word_forms: &self.word_forms,
            space,
            bpr: self.bpr.as_ref(),
            source_words: &space.source.words,
            target_limit: options.reach.limit(),
        };
        // This finds each word's `shortlist` nearest targets among those within reach. A
        // word without a vector gets `None`.
        let searches = space.search_among(words, options.shortlist, options.reach)?;
        let guesses = parallel::map(words.iter().zip(searches), |(word, nearest)| {
            let Some(nearest) = nearest else { return Ok(self.guess_by_links(word, space, count)) };
            let list = signals.candidates(word, &nearest)?;
            Ok(self.best_guesses(&list, space, count, options.is_explained))
        });
        guesses.into_iter().collect()
    }

    /// Ranks one word's candidates, and gives the `count` best. Their probabilities add up to less than 1,
    /// since "none of these is right" has one too. If `is_explained`, each guess lists how much each signal
    /// adds to its score.
    fn best_guesses(
        &self,
        list: &DescribedCandidates,
        space: &Space,
        count: usize,
        is_explained: bool,
    ) -> Vec<Guess> {
        let mut ranked: Vec<(&TargetCandidate, f32)> =
            list.candidates.iter().zip(self.ranker.probabilities(list.features())).collect();
        sort::best_first(&mut ranked, |&(_, probability)| probability);
        ranked.truncate(count);

        let mut guesses = Vec::with_capacity(ranked.len());
        for (candidate, probability) in ranked {
            let target = space.target.words.get(candidate.commonest_row);
            let mut guess = Guess::new(target, probability, credited_signal(candidate));
            if is_explained {
                guess.contributions = self.ranker.contributions(&candidate.features);
            }
            guesses.push(guess);
        }
        guesses
    }

    /// Translates a word that has no vector by its links alone.
    fn guess_by_links(&self, word: &str, space: &Space, count: usize) -> Vec<Guess> {
        let Some(links) = &self.data.links else { return Vec::new() };
        let mut guesses = Vec::new();
        for (link, share) in links.strongest(word, count) {
            let target = space.target.words.get(link.target_row as usize);
            guesses.push(Guess::new(target, LINK_PRECISION * share, link.signal()));
        }
        guesses
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_json("ensemble", &self.ranker);
        self.data.spellings.save("ensemble.spellings", sections);
        self.word_forms.save("ensemble.lessons", sections);
        if let Some(links) = &self.data.links {
            links.save(sections);
        }
        if let Some(bpr) = &self.bpr {
            bpr.save("ensemble.bpr", sections)?;
        }
        for (index, images) in self.data.images.iter().enumerate() {
            images.save(&format!("ensemble.images.{index}"), sections)?;
        }
        Ok(())
    }

    /// `space` and `seeds` are those of the vector model that the ensemble belongs to. Each seed pair is a
    /// source row and a target row.
    pub fn load(store: &Store, space: &Space, seeds: &[[u32; 2]]) -> Result<Self> {
        let ranker = store.json("ensemble")?;
        // "lessons" is the stored name of `word_forms`. A model file of format 1 lacks that section, so its
        // content is learned from the seeds again.
        let word_forms = store.optional("ensemble.lessons")?.unwrap_or_else(|| {
            let mut seeds = seeds.iter().map(|&[source, target]| (source as usize, target as usize));
            WordFormModels::learn(
                &mut seeds,
                Both { source: &space.source.words, target: &space.target.words },
            )
        });

        let mut images = Vec::new();
        while let Some(space) = load_optional_space(&format!("ensemble.images.{}", images.len()), store)? {
            images.push(space);
        }
        let target_count = space.target.words.len();
        let spellings: SpellingIndex = store.load("ensemble.spellings")?;
        // The index must have one bit pattern of letter bigrams, which it calls a signature, for each target
        // word.
        store.ensure(spellings.signatures.len() == target_count)?;
        let data = SignalData { spellings, links: Links::load(store, target_count)?, images };

        Ok(Self { ranker, data, word_forms, bpr: load_optional_space("ensemble.bpr", store)? })
    }
}

/// The signal that the user sees beside a translation: "titles" if Wikipedia's titles link the two words,
/// "third" if a third language does, and else the first signal that proposed it. A linked candidate has a
/// feature with the name of that signal.
fn credited_signal(candidate: &TargetCandidate) -> &'static str {
    ["titles", "third"]
        .into_iter()
        .find(|signal| candidate.features.get(signal).is_some())
        .unwrap_or(candidate.signal)
}

/// Loads the space with this name, if the file has it. The test is for the section `NAME.signal`, in which
/// every stored space names the signal that its translations are credited to.
fn load_optional_space(name: &str, store: &Store) -> Result<Option<Space>> {
    if store.has(&format!("{name}.signal")) { Space::load(name, store).map(Some) } else { Ok(None) }
}
