//! Paths through the search graph, best first.
//!
//! A path is read from its end. Its unexplored rest is at best the score of the hypothesis that it
//! has reached, which makes a best-first walk exact.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::sentence::Sentence;
use super::stack::Hypothesis;

pub struct Path {
    /// Indices of the sentence's options, in the order of the translation.
    pub options: Vec<usize>,
    pub score: f32,
}

struct Partial {
    score: f32,
    hypothesis: usize,
    /// The last link of the options taken so far.
    tail: Option<usize>,
}

impl Ord for Partial {
    /// Among equals, the walk finishes the path that it is on.
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(other.hypothesis.cmp(&self.hypothesis))
    }
}

impl PartialOrd for Partial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Partial {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Partial {}

/// The hypotheses from `first_complete` on cover the whole sentence.
pub fn paths(sentence: &Sentence<'_>, hypotheses: &[Hypothesis], first_complete: usize) -> Vec<Path> {
    let nbest = sentence.config.nbest.as_ref();
    let (wanted, is_distinct) = nbest.map_or((1, false), |nbest| (nbest.size.max(1), nbest.is_distinct));
    let mut patience = wanted * nbest.map_or(1, |nbest| nbest.factor);
    let complete = (first_complete..hypotheses.len()).map(|at| Partial {
        score: hypotheses[at].edge.score,
        hypothesis: at,
        tail: None,
    });
    let mut open: BinaryHeap<Partial> = complete.collect();
    let mut links: Vec<(usize, Option<usize>)> = Vec::new();
    let (mut paths, mut seen) = (Vec::new(), HashSet::default());
    while let Some(Partial { score, hypothesis, tail }) =
        open.pop().filter(|_| paths.len() < wanted && patience > 0)
    {
        if hypothesis == 0 {
            let options: Vec<usize> =
                std::iter::successors(tail, |&link| links[link].1).map(|link| links[link].0).collect();
            let words: Vec<_> =
                options.iter().flat_map(|&option| &sentence.placed[option].choice.target).collect();
            if !is_distinct || seen.insert(words) {
                paths.push(Path { options, score });
            }
            patience -= 1;
            continue;
        }
        let Hypothesis { edge: best, alternatives, .. } = &hypotheses[hypothesis];
        for edge in std::iter::once(best).chain(alternatives) {
            links.push((edge.option as usize, tail));
            open.push(Partial {
                score: score - (best.score - edge.score),
                hypothesis: edge.from as usize,
                tail: Some(links.len() - 1),
            });
        }
    }
    paths
}
