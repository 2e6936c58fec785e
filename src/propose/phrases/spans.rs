//! A span's options, from every way to cut it in two.

use std::sync::Arc;

use super::boost::Joined;
use super::composer::{Arm, Composer, Part, Parts, REACH, option};
use super::piece::{Chain, Piece};
use super::words::Framing;
use crate::lexicon::entries::{EntriesBySource, LONGEST_SPAN};
use crate::lexicon::{Origin, TableOption};

const PIECES: usize = 4;
const LEAST_TEMPLATE: f32 = 0.02;
const OF_SPAN: Framing = Framing { pieces: 2, frames: 3, least_odds: -4.0, kept: 3, is_span: true };

impl Composer<'_> {
    /// One that the table has gets none, but is a part of longer ones.
    pub(super) fn span<'w>(
        &self,
        span: &[&'w str],
        parts: &Parts<'_, 'w>,
        holdings: &EntriesBySource,
    ) -> (Vec<TableOption>, Part<'w>) {
        let (source, count) =
            (span.join(" "), span.chunks(1).map(|word| parts[word].count).fold(f32::MAX, f32::min));
        let is_allowed = |target: &str| self.proposer.allows(&source, target);
        let arm = |opener, piece| Arm {
            piece,
            role: Arc::clone(&parts[&span[span.len() - 1..]].arms[0].role),
            opener,
        };
        if !self.fixed.occurrences(span).is_empty() {
            return (Vec::new(), Part { arms: Vec::new(), count });
        }
        if let Some(held) = holdings.get(source.as_str()) {
            let pieces = self.pieces(&source, held, std::iter::empty(), &[], PIECES);
            return (
                Vec::new(),
                Part { arms: pieces.into_iter().map(|piece| arm(span[0], piece)).collect(), count },
            );
        }
        let cuts = || (1..span.len()).map(|cut| [&parts[&span[..cut]], &parts[&span[cut..]]]);
        let mut chains = Vec::new();
        // A determiner or an auxiliary marks the edge of a noun phrase. Across it, another order gives
        // the words other roles: "fight other charges" is not "otros cargos de lucha".
        let may_swap = !span.iter().any(|word| self.stop_words.contains(word));
        cuts().for_each(|halves| self.join(halves, span.len() == LONGEST_SPAN, may_swap, count, &mut chains));
        let with_opener = |piece: Piece| {
            let opens = |half: &&Arm<'w>| {
                piece.text.strip_prefix(&*half.piece.text).is_some_and(|rest| rest.starts_with(' '))
            };
            arm(
                cuts().flatten().flat_map(|half| &half.arms).find(opens).map_or(span[0], |half| half.opener),
                piece,
            )
        };
        let arms: Vec<Arm<'w>> =
            self.scales.best(&chains, PIECES, REACH, is_allowed).into_iter().map(with_opener).collect();
        let framed = self.frames(
            arms.iter().map(|arm| (&arm.piece, arm.opener, parts[std::slice::from_ref(&arm.opener)].count)),
            &OF_SPAN,
        );
        let framed = self.scales.best(&framed, OF_SPAN.kept, f32::INFINITY, is_allowed);
        (
            arms.iter()
                .map(|arm| &arm.piece)
                .chain(&framed)
                .map(|piece| option(piece, Origin::Phrase))
                .collect(),
            Part { arms, count },
        )
    }

    /// Every pair of the two halves' pieces, under each likely template.
    fn join<'p>(
        &'p self,
        [first, second]: [&'p Part<'_>; 2],
        is_longest: bool,
        may_swap: bool,
        count: f32,
        chains: &mut Vec<Chain<'p>>,
    ) {
        let templates = &self.phrasing.templates;
        for (one, other) in
            first.arms.iter().flat_map(|one| second.arms.iter().map(move |other| (one, other)))
        {
            let all = templates
                .templates()
                .iter()
                .zip(&self.template_words)
                .zip(templates.probabilities(&one.role, &other.role));
            for ((template, between), probability) in all {
                if probability <= LEAST_TEMPLATE || (template.is_swapped && !may_swap) {
                    continue;
                }
                let pieces =
                    if template.is_swapped { [&other.piece, &one.piece] } else { [&one.piece, &other.piece] };
                let mut chain = self.scales.joined(pieces, between.as_ref());
                chain.score += Joined {
                    probability,
                    count,
                    is_longest,
                    are_names: pieces.iter().all(|piece| piece.is_name()),
                }
                .boost(&chain, self.scales.balance);
                chains.push(chain);
            }
        }
    }
}
