//! Reads the best derivations out of the search graph, for the translation and the n-best list.
//!
//! A derivation is a path from the empty hypothesis to a complete one. Paths are followed backwards, by A*
//! search, so a *partial path* leads from some hypothesis to a complete one. A hypothesis' score is that of
//! the best path to it, so the search knows exactly the best total that a partial path can reach, and
//! derivations come out best first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::queue::Queued;
use super::sentence::Sentence;
use super::stack::{EMPTY_HYPOTHESIS, Hypothesis};

/// One way to translate the whole sentence.
pub struct Derivation {
    /// Indices into [`Sentence::placed`], the options of all spans, in the order of the translation.
    pub options: Vec<usize>,
    /// The decoder's total for this derivation; higher is better.
    pub score: f32,
}

/// An option on a partial path, as a node of a linked list. Paths that end alike share their links.
struct Link {
    option: usize,
    /// The index of the link that follows in the translation.
    next: Option<usize>,
}

/// Returns derivations, best first: up to the size of the ini's n-best list, or one if it asks for no list. A
/// list of distinct translations skips repeated ones, and gives up after `n-best-factor` derivations for each
/// that is wanted. `hypotheses` is the search graph, and those from `first_complete` on cover the whole
/// sentence.
pub fn derivations(
    sentence: &Sentence<'_>,
    hypotheses: &[Hypothesis],
    first_complete: usize,
) -> Vec<Derivation> {
    let nbest = sentence.config.nbest.as_ref();
    let wanted = nbest.map_or(1, |nbest| nbest.size.max(1));
    let is_distinct = nbest.is_some_and(|nbest| nbest.is_distinct);
    let mut tries_left = wanted * nbest.map_or(1, |nbest| nbest.factor);

    // A partial path is queued as the best total that it can reach, the hypothesis that it has got back to,
    // and its first link. Among equal scores the hypothesis with the lowest index comes first. A step back
    // lowers the index, so the search finishes the path that it is on.
    let partial_path = |score: f32, hypothesis: usize, first_link: Option<usize>| Queued {
        score,
        tie_break: Reverse(hypothesis),
        item: first_link,
    };
    let mut queue: BinaryHeap<_> = (first_complete..hypotheses.len())
        .map(|index| partial_path(hypotheses[index].edge.score, index, None))
        .collect();
    let mut links: Vec<Link> = Vec::new();
    let mut derivations = Vec::new();
    let mut seen_translations = HashSet::default();

    while derivations.len() < wanted
        && tries_left > 0
        && let Some(Queued { score, tie_break: Reverse(hypothesis), item: first_link }) = queue.pop()
    {
        if hypothesis == EMPTY_HYPOTHESIS as usize {
            let path = std::iter::successors(first_link, |&link| links[link].next);
            let options: Vec<usize> = path.map(|link| links[link].option).collect();
            let words: Vec<_> =
                options.iter().flat_map(|&index| &sentence.placed[index].option.target).collect();
            if !is_distinct || seen_translations.insert(words) {
                derivations.push(Derivation { options, score });
            }
            tries_left -= 1;
            continue;
        }
        // The alternatives are the worse ways to reach the hypothesis, which were recombined into it.
        let Hypothesis { edge: best, alternatives, .. } = &hypotheses[hypothesis];
        for edge in std::iter::once(best).chain(alternatives) {
            // An edge's score is that of the whole partial translation that ends with it.
            let loss = best.score - edge.score;
            queue.push(partial_path(score - loss, edge.from as usize, Some(links.len())));
            links.push(Link { option: edge.option as usize, next: first_link });
        }
    }
    derivations
}
