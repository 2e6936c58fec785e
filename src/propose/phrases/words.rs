//! A single word's new options, and its pieces.

use std::sync::Arc;

use super::boost::{Framed, Guessed};
use super::composer::{Arm, Composer, Part, REACH, option};
use super::piece::{Chain, Piece};
use crate::lexicon::entries::TableEntries;
use crate::lexicon::{Candidate, Origin, Reason, TableOption, Usage};
use crate::text::tokens;

const GUESSES: usize = 6;
/// With a lower floor than this, guesses would only cost time.
const LEAST_CONFIDENCE: f32 = 0.02;
const PIECES: usize = 6;

/// How the best pieces of a word or a span get frames.
#[derive(Clone, Copy)]
pub struct Framing {
    pub pieces: usize,
    pub frames: usize,
    pub least_odds: f32,
    pub kept: usize,
    /// A span takes function words only before it.
    pub is_span: bool,
}

const OF_WORD: Framing = Framing { pieces: 3, frames: 6, least_odds: -5.0, kept: 5, is_span: false };

/// A word with what it has already, and what the sources would add.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub word: &'a str,
    pub held: &'a TableEntries,
    pub candidates: &'a [Candidate],
    pub rejected: &'a [(Candidate, Reason)],
}

impl Composer<'_> {
    /// Only a word that `is_joinable` gets frames and pieces.
    pub(super) fn word<'w>(&self, known: &Known<'w>, is_joinable: bool) -> (Vec<TableOption>, Part<'w>) {
        let (Known { word, held, .. }, guesses) = (*known, self.guesses(known));
        let mut options: Vec<TableOption> = guesses
            .iter()
            .map(|&(ref piece, confidence)| TableOption { confidence, ..option(piece, Origin::Rare) })
            .collect();
        let pieces = if is_joinable {
            self.pieces(word, held, guesses.into_iter().map(|(piece, _)| piece), known.rejected, PIECES)
        } else {
            Vec::new()
        };
        let framed = self.frames(pieces.iter().map(|piece| (piece, word, held.count)), &OF_WORD);
        let is_new = |target: &str| {
            held.score_of(target).is_none()
                && options.iter().all(|option| option.target != target)
                && self.proposer.allows(word, target)
        };
        let framed = self.scales.best(&framed, OF_WORD.kept, f32::INFINITY, is_new);
        options.extend(framed.iter().map(|piece| option(piece, Origin::Frame)));
        let arm = |piece: Piece| Arm {
            role: Arc::new(self.phrasing.templates.profile(word, &piece.text, self.scales.targets)),
            piece,
            opener: word,
        };
        (options, Part { arms: pieces.into_iter().map(arm).collect(), count: held.count })
    }

    /// Each with its confidence. A pair that the table has comes only if it scores better now.
    fn guesses(&self, Known { word, held, candidates, .. }: &Known<'_>) -> Vec<(Piece, f32)> {
        let scored = |&Candidate { ref target, confidence, .. }: &Candidate| {
            let (mut piece, old) = (self.scales.piece(target, 0.0)?, held.score_of(target));
            let guess = Guessed {
                confidence,
                commonness: piece.size.commonness,
                words: piece.size.words,
                is_held: old.is_some(),
                is_copy: target == word,
            };
            piece.score = guess.score(self.scales.balance);
            old.is_none_or(|old| piece.score > old).then_some((piece, confidence))
        };
        candidates
            .iter()
            .filter(|candidate| candidate.confidence >= LEAST_CONFIDENCE)
            .take(GUESSES)
            .filter_map(scored)
            .collect()
    }

    /// The best of those that are held and those that are `added`. A function word has none.
    ///
    /// A piece makes its entry of the table stronger, so it must not be one that the guards have
    /// `rejected` for its meaning, nor one that changes an amount.
    pub(super) fn pieces(
        &self,
        source: &str,
        held: &TableEntries,
        added: impl Iterator<Item = Piece>,
        rejected: &[(Candidate, Reason)],
        count: usize,
    ) -> Vec<Piece> {
        let is_function_word = |word: &str| self.scales.targets.is_function_word(word);
        let is_core = |target: &str| {
            tokens(target)
                .next()
                .into_iter()
                .chain(tokens(target).next_back())
                .all(|word| !is_function_word(word))
        };
        let is_content = held.options.first().is_some_and(|(best, _)| !tokens(best).all(is_function_word));
        if !is_content || !source.contains(char::is_alphanumeric) {
            return Vec::new();
        }
        let changes_meaning = |target: &str| {
            let is_rejected = |(candidate, reason): &(Candidate, Reason)| {
                candidate.target == target
                    && [Reason::DropsAffix, Reason::Opposite, Reason::Uncounted].contains(reason)
            };
            rejected.iter().any(is_rejected)
                || self.proposer.fault_of_amounts(source, target, &Usage::default()).is_some()
        };
        let cores = held
            .options
            .iter()
            .filter(|(target, _)| is_core(target) && !changes_meaning(target))
            .take(2 * count);
        let all: Vec<Piece> = added
            .filter(|piece| is_core(&piece.text))
            .chain(cores.filter_map(|(target, score)| self.scales.piece(target, *score)))
            .collect();
        let chains: Vec<Chain<'_>> = all.iter().map(|piece| self.scales.framed(piece, [None; 2])).collect();
        self.scales.best(&chains, count, REACH, |target| self.proposer.allows(source, target))
    }

    /// Each piece comes with the source word that it starts with, and that word's count.
    pub(super) fn frames<'p>(
        &'p self,
        pieces: impl Iterator<Item = (&'p Piece, &'p str, f32)>,
        framing: &Framing,
    ) -> Vec<Chain<'p>> {
        let (Framing { least_odds, is_span, .. }, mut chains) = (*framing, Vec::new());
        for (piece, word, count) in
            pieces.take(framing.pieces).filter(|(_, word, _)| word.contains(char::is_alphabetic))
        {
            let core = if is_span { tokens(&piece.text).next().unwrap_or_default() } else { &piece.text };
            let frames = self
                .phrasing
                .frames
                .log_odds(word, core)
                .into_iter()
                .map(|(class, odds)| (self.frame_words[class].each_ref().map(Option::as_ref), odds));
            for (frame, odds) in frames
                .filter(|([_, after], odds)| *odds > least_odds && !(is_span && after.is_some()))
                .take(framing.frames)
            {
                let mut chain = self.scales.framed(piece, frame);
                chain.score += Framed { odds, count, is_span, is_name: piece.is_name() }
                    .boost(&chain, self.scales.balance);
                chains.push(chain);
            }
        }
        chains
    }
}
