//! A target phrase with all that joining it to another needs, so that no text is looked at then.

use std::f32::consts::LN_10;
use std::sync::Arc;

use compact_str::CompactString;

use super::agreement::{AgreementModel, AgreementVectors};
use crate::lexicon::entries::RelativeWeights;
use crate::ngrams::{TargetWord, TargetWords};
use crate::text::{is_capitalised, tokens};

/// What a language model usually takes off for a pair that it has not seen, as a natural logarithm.
const BACK_OFF: f32 = -0.9;

#[derive(Clone)]
pub struct Piece {
    pub text: CompactString,
    /// As a table's option has it.
    pub score: f32,
    pub size: Size,
    /// The logarithm of its probability, by pairs of words.
    fluency: f32,
    /// Its first and its last word.
    ends: [Arc<Word>; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub words: f32,
    /// The logarithm of their probability, each by itself.
    pub commonness: f32,
}

struct Word {
    listed: TargetWord,
    commonness: f32,
    sides: AgreementVectors,
}

/// Up to three pieces in a row, before their text is written.
#[derive(Clone, Copy, Default)]
pub struct Chain<'a> {
    pieces: [Option<&'a Piece>; 3],
    pub score: f32,
    words: f32,
    fluency: f32,
    /// Of the function words that were put in.
    pub added: Size,
    /// The sums of the new pairs' agreement, for those that the language model has and those that it lacks.
    pub fit_of_seen: f32,
    pub fit_of_unseen: f32,
    pub is_all_seen: bool,
}

/// Weighs phrases as the decoder will.
pub struct Scales<'a> {
    pub targets: &'a TargetWords,
    pub agreement: &'a AgreementModel,
    pub balance: RelativeWeights,
}

impl Piece {
    pub fn is_name(&self) -> bool {
        is_capitalised(&self.text)
    }
}

impl Size {
    fn of<'a>(pieces: impl IntoIterator<Item = Option<&'a Piece>>) -> Self {
        let add = |sum: Self, Piece { size, .. }: &Piece| Self {
            words: sum.words + size.words,
            commonness: sum.commonness + size.commonness,
        };
        pieces.into_iter().flatten().fold(Self::default(), add)
    }
}

impl Scales<'_> {
    /// `None` for an empty text.
    pub fn piece(&self, text: &str, score: f32) -> Option<Piece> {
        let words: Vec<Arc<Word>> = tokens(text).map(|word| Arc::new(self.word(word))).collect();
        let commonness = words.iter().map(|word| word.commonness).sum::<f32>();
        let pairs = words.windows(2).map(|pair| self.lift(&pair[0], &pair[1]).unwrap_or(BACK_OFF));
        Some(Piece {
            text: text.into(),
            score,
            size: Size { words: words.len() as f32, commonness },
            fluency: commonness + pairs.sum::<f32>(),
            ends: [Arc::clone(words.first()?), Arc::clone(words.last()?)],
        })
    }

    pub fn framed<'a>(&self, piece: &'a Piece, [before, after]: [Option<&'a Piece>; 2]) -> Chain<'a> {
        self.chain([before, Some(piece), after], Size::of([before, after]))
    }

    pub fn joined<'a>(&self, [left, right]: [&'a Piece; 2], between: Option<&'a Piece>) -> Chain<'a> {
        self.chain([Some(left), between, Some(right)], Size::of([between]))
    }

    /// By what Moses expects of each before it sees any context: the best that are no more than
    /// `reach` below the very best, one for each text.
    pub fn best(
        &self,
        chains: &[Chain<'_>],
        count: usize,
        reach: f32,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<Piece> {
        let estimate = |chain: &Chain<'_>| {
            chain.score + self.balance.word * chain.words + self.balance.language_model * chain.fluency
        };
        let least = chains.iter().map(estimate).fold(f32::MIN, f32::max) - reach;
        let mut close: Vec<(f32, &Chain<'_>)> = chains
            .iter()
            .map(|chain| (estimate(chain), chain))
            .filter(|(estimate, _)| *estimate >= least)
            .collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best: Vec<Piece> = Vec::new();
        for piece in close.iter().filter_map(|(_, chain)| chain.written()) {
            if best.iter().all(|other| other.text != piece.text) && is_wanted(&piece.text) {
                best.push(piece);
            }
            if best.len() == count {
                break;
            }
        }
        best
    }

    fn chain<'a>(&self, pieces: [Option<&'a Piece>; 3], added: Size) -> Chain<'a> {
        let (mut chain, mut before) =
            (Chain { pieces, added, is_all_seen: true, ..Chain::default() }, None::<&Word>);
        for piece in pieces.into_iter().flatten() {
            (chain.score, chain.words, chain.fluency) =
                (chain.score + piece.score, chain.words + piece.size.words, chain.fluency + piece.fluency);
            if let Some(before) = before.replace(&piece.ends[1]) {
                let lift = self.lift(before, &piece.ends[0]);
                *if lift.is_some() { &mut chain.fit_of_seen } else { &mut chain.fit_of_unseen } +=
                    before.sides.agreement_with(&piece.ends[0].sides);
                chain.fluency += lift.unwrap_or(BACK_OFF);
                chain.is_all_seen &= lift.is_some();
            }
        }
        chain
    }

    fn word(&self, word: &str) -> Word {
        let listed = self.targets.word(word);
        let commonness = LN_10 * listed.score.unwrap_or_else(|| self.targets.unseen_score());
        Word { listed, commonness, sides: self.agreement.vectors(word) }
    }

    /// How much likelier the second word is after the first, if the language model has the pair.
    fn lift(&self, first: &Word, second: &Word) -> Option<f32> {
        Some(LN_10 * self.targets.pair_score(&first.listed, &second.listed)? - second.commonness)
    }
}

impl Chain<'_> {
    fn written(&self) -> Option<Piece> {
        let pieces = || self.pieces.into_iter().flatten();
        Some(Piece {
            text: pieces().flat_map(|piece| [" ", &piece.text]).skip(1).collect(),
            score: self.score,
            size: Size::of(self.pieces),
            fluency: self.fluency,
            ends: [Arc::clone(&pieces().next()?.ends[0]), Arc::clone(&pieces().next_back()?.ends[1])],
        })
    }
}
