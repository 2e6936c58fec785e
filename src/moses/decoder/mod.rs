//! A phrase-based stack decoder that scores as Moses does, so that a gain can be measured on a
//! machine without Moses.

mod best;
mod config;
mod coverage;
mod cube;
mod language_model;
mod nbest;
mod options;
mod reordering;
mod report;
mod search;
mod sentence;
mod stack;

use std::path::Path;

pub use config::Config;
use rayon::prelude::*;

use self::options::Options;
use self::sentence::Sentence;
use crate::error::{Error, Result};
use crate::moses::corpus::Corpus;
use crate::progress::Progress;

/// Search time and memory grow with the square of a sentence's length.
const MAX_SENTENCE_WORDS: usize = 1000;

/// One sentence's results, each as Moses would print it.
pub struct Translation {
    pub best: String,
    pub words: usize,
    pub nbest: Vec<String>,
    pub unknowns: String,
}

pub struct Decoder<'a> {
    config: &'a Config,
    corpus: Corpus,
    options: Options,
}

impl<'a> Decoder<'a> {
    /// Loads only the entries and n-grams that `lines` can use.
    pub fn load(
        config: &'a Config,
        source: &Path,
        lines: &[String],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let syntax = &config.system.syntax;
        if let Some(line) = lines.iter().position(|line| syntax.all_words(line).len() > MAX_SENTENCE_WORDS) {
            let problem = format!("the line has more words than the limit of {MAX_SENTENCE_WORDS}");
            return Err(Error::at_line(source, line + 1, problem, "give one sentence a line"));
        }
        let corpus = Corpus::new(lines, syntax);
        let options = Options::load(config, &corpus, progress)?;
        Ok(Self { config, corpus, options })
    }

    /// The length of all translations if each word gained so much more than it has so far.
    pub fn length_after(&mut self, gain: f32, progress: &dyn Progress) -> Result<usize> {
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
        const SENTENCES_PER_THREAD: usize = 64;
        progress.begin("decoding", self.corpus.sentences() as u64);
        let lines: Vec<usize> = (0..self.corpus.sentences()).collect();
        for batch in lines.chunks(SENTENCES_PER_THREAD * rayon::current_num_threads()) {
            let translate = |&line: &usize| {
                let sentence = Sentence::new(self.config, &self.options, self.corpus.sentence(line));
                let paths = search::best_paths(&sentence);
                progress.advance(1);
                report::translation(&sentence, line, &paths)
            };
            batch
                .par_iter()
                .with_max_len(1)
                .map(translate)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(&mut deliver)?;
        }
        Ok(())
    }
}
