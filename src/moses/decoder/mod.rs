//! The embedded decoder: a phrase-based stack decoder that scores as Moses does, so that a gain can be
//! measured on a machine without Moses.
//!
//! `config.rs` reads the ini, and `options.rs` loads the translation options of the whole input. For each
//! sentence, `sentence.rs` lays out its options, `search.rs` builds the search graph, `nbest.rs` reads the
//! best derivations from it, and `report.rs` formats them. A *derivation* is a sequence of options that
//! translates the whole sentence.
//!
//! The search keeps its hypotheses in `stack.rs`, and their sets of translated words in `coverage.rs`.
//! `expansion.rs` scores one more phrase, with the help of `reordering.rs` and the language models in
//! `ngrams/`. `cube.rs` is cube pruning, and `queue.rs` lets a heap order its items by a score.
//!
//! Three scores recur, and higher is better for each. An *estimate* scores words without their context. A
//! *ceiling* is an upper bound on a score in any context. A hypothesis' *outlook* is its score plus Moses'
//! future cost, which is the estimate for the untranslated words.

mod config;
mod coverage;
mod cube;
mod expansion;
mod nbest;
mod options;
mod queue;
mod reordering;
mod report;
mod search;
mod sentence;
mod stack;

use std::ops::Range;
use std::path::Path;

use self::options::OptionTable;
use self::report::Translation;
use self::sentence::Sentence;
use crate::error::{Error, Result};
use crate::moses::corpus::Corpus;
use crate::parallel;
use crate::progress::Progress;
pub use config::DecoderConfig;

/// Longer lines are refused, since search time and memory grow with the square of a sentence's length.
const MAX_SENTENCE_WORDS: usize = 1000;
/// Results are delivered after each batch, which has this many sentences for each thread.
const SENTENCES_PER_THREAD: usize = 64;

/// A system that is loaded for translating one text.
pub struct Decoder<'a> {
    config: &'a DecoderConfig,
    /// The text to translate, with its words as numbers.
    corpus: Corpus,
    options: OptionTable,
}

impl<'a> Decoder<'a> {
    /// Loads only the entries and n-grams that `lines` can use. `source` names their file in errors.
    pub fn load(
        config: &'a DecoderConfig,
        source: &Path,
        lines: &[String],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let syntax = &config.system.syntax;
        // `all_words` gives the words that Moses looks up, so XML tags do not count.
        if let Some(line) = lines.iter().position(|line| syntax.all_words(line).len() > MAX_SENTENCE_WORDS) {
            let problem = format!("the line has more words than the limit of {MAX_SENTENCE_WORDS}");
            return Err(Error::at_line(source, line + 1, problem, "give one sentence a line"));
        }
        let corpus = Corpus::new(lines, syntax);
        let options = OptionTable::load(config, &corpus, progress)?;
        Ok(Self { config, corpus, options })
    }

    /// Adds `gain` to the score of every target word, translates the whole text, and returns the total number
    /// of words in the translations. The gain stays in force, so those of several calls add up. This lets a
    /// caller try out other weights for the word penalty without loading the system again.
    pub fn length_after_word_bonus(&mut self, gain: f32, progress: &dyn Progress) -> Result<usize> {
        self.options.reward_words(gain, self.config);
        let mut length = 0;
        self.translate(progress, |translation| {
            length += translation.words;
            Ok(())
        })?;
        Ok(length)
    }

    /// Translates on all threads, and hands over the results in order.
    pub fn translate(
        &self,
        progress: &dyn Progress,
        mut deliver: impl FnMut(Translation) -> Result<()>,
    ) -> Result<()> {
        let count = self.corpus.sentences();
        progress.begin("decoding", count as u64);
        let batch_size = SENTENCES_PER_THREAD * rayon::current_num_threads();
        for start in (0..count).step_by(batch_size) {
            for translation in self.translate_batch(start..count.min(start + batch_size), progress) {
                deliver(translation)?;
            }
        }
        Ok(())
    }

    fn translate_batch(&self, lines: Range<usize>, progress: &dyn Progress) -> Vec<Translation> {
        parallel::map(lines, |line| {
            let sentence = Sentence::new(self.config, &self.options, self.corpus.sentence(line));
            let derivations = search::best_derivations(&sentence);
            progress.advance(1);
            report::translation(&sentence, line, &derivations)
        })
    }
}
