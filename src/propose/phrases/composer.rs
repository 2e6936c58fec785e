//! From a text's words to their pieces, and from those to spans, shortest first.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Phrasing;
use super::piece::{Piece, Scales};
use super::templates::JoinProfile;
use super::words::Known;
use crate::language::StopWords;
use crate::lexicon::entries::{EntriesBySource, RelativeWeights};
use crate::lexicon::{Origin, PhraseMap, TableOption};
use crate::propose::Proposer;

/// What is this far below the best estimate is not worth an entry.
pub(super) const REACH: f32 = 2.5;
/// Keeps a score within a 32-bit float.
const WIDEST_SCORE: f32 = 80.0;

pub struct Composer<'a> {
    pub(super) proposer: &'a Proposer,
    /// The words and spans that have terms or corrections. No phrase is built over them.
    pub(super) fixed: &'a PhraseMap<()>,
    pub(super) phrasing: &'a Phrasing,
    pub(super) scales: Scales<'a>,
    /// Of the source language.
    pub(super) stop_words: &'a StopWords,
    /// The function words of each frame, and of each template.
    pub(super) frame_words: Vec<[Option<Piece>; 2]>,
    pub(super) template_words: Vec<Option<Piece>>,
}

/// A word or a span, with its pieces.
pub(super) struct Part<'w> {
    pub arms: Vec<Arm<'w>>,
    /// Of its rarest word; zero for an unknown one.
    pub count: f32,
}

pub(super) type Parts<'s, 'w> = HashMap<&'s [&'w str], Part<'w>>;

/// A piece, ready to be joined.
pub(super) struct Arm<'w> {
    pub piece: Piece,
    /// Of its last source word.
    pub role: Arc<JoinProfile>,
    /// The source word whose translation comes first.
    pub opener: &'w str,
}

impl<'a> Composer<'a> {
    /// `None` for a model that has learned no phrases.
    pub fn new(
        proposer: &'a Proposer,
        fixed: &'a PhraseMap<()>,
        stop_words: &'a StopWords,
        balance: RelativeWeights,
    ) -> Option<Self> {
        let candidate_model = proposer.candidate_model()?;
        let phrasing = candidate_model.phrasing.as_ref()?;
        let scales = Scales {
            targets: &candidate_model.vocabulary().targets,
            agreement: &phrasing.agreement,
            balance,
        };
        let frame_words = phrasing
            .frames
            .frames()
            .iter()
            .map(|frame| frame.each_ref().map(|side| scales.piece(side, 0.0)))
            .collect();
        let template_words = phrasing
            .templates
            .templates()
            .iter()
            .map(|template| scales.piece(&template.between, 0.0))
            .collect();
        Some(Self { proposer, fixed, phrasing, scales, stop_words, frame_words, template_words })
    }

    /// The guesses for `words` and, if there are `sentences` to take spans from, their frames and
    /// the options of those spans that are no longer than `longest`.
    pub fn compose(
        &self,
        words: &[Known<'_>],
        sentences: Option<&[Vec<&str>]>,
        holdings: &EntriesBySource,
        longest: usize,
    ) -> HashMap<String, Vec<TableOption>> {
        let (mut found, mut parts) = (HashMap::default(), Parts::default());
        let results: Vec<_> = words.par_iter().map(|known| self.word(known, sentences.is_some())).collect();
        for (known, (options, part)) in words.iter().zip(results) {
            found.extend((!options.is_empty()).then(|| (known.word.to_owned(), options)));
            parts.extend((!part.arms.is_empty()).then_some((std::slice::from_ref(&known.word), part)));
        }
        for length in 2..=longest {
            let spans = sentences.into_iter().flatten().flat_map(|sentence| sentence.windows(length));
            let spans: HashSet<&[&str]> =
                spans.filter(|span| span.chunks(1).all(|word| parts.contains_key(word))).collect();
            let spans: Vec<&[&str]> = spans.into_iter().collect();
            let results: Vec<_> = spans.par_iter().map(|span| self.span(span, &parts, holdings)).collect();
            for (span, (options, part)) in spans.into_iter().zip(results) {
                found.extend((!options.is_empty()).then(|| (span.join(" "), options)));
                parts.extend((length < longest).then_some((span, part)));
            }
        }
        found
    }
}

pub(super) fn option(piece: &Piece, origin: Origin) -> TableOption {
    TableOption::new(&*piece.text, piece.score.clamp(-WIDEST_SCORE, WIDEST_SCORE).exp(), origin)
}
