//! Coverage vectors: the sets of source positions that hypotheses have translated.
//!
//! Many hypotheses share a coverage, so each distinct one gets a number. Its future cost (`future`), and the
//! spans that may be translated next, are worked out only once. Despite its name, the future cost is a score:
//! higher is better.

use std::rc::Rc;

use foldhash::HashMap;

use super::reordering::Span;
use super::sentence::{Sentence, SpanOptions};

/// A coverage has a bit for each source position, in blocks of this many.
const BLOCK_BITS: usize = u64::BITS as usize;

/// A coverage's number in [`Coverages`].
pub type CoverageId = u32;

/// A span that may be translated next.
#[derive(Clone, Copy)]
pub struct Extension<'a> {
    pub span_options: &'a SpanOptions,
    /// The coverage after translating the span.
    pub coverage: CoverageId,
    /// The estimated score of the words that are left then.
    pub future: f32,
}

/// The coverages that the search of one sentence has reached.
pub struct Coverages<'a> {
    sentence: &'a Sentence<'a>,
    ids: HashMap<Rc<[u64]>, CoverageId>,
    by_id: Vec<Coverage<'a>>,
}

struct Coverage<'a> {
    bits: Rc<[u64]>,
    /// The estimated score of the untranslated words.
    future: f32,
    /// The extensions are `None` until they are first asked for.
    extensions: Option<Rc<[Extension<'a>]>>,
}

impl<'a> Coverages<'a> {
    /// The coverage in which nothing is translated.
    pub const EMPTY: CoverageId = 0;

    pub fn new(sentence: &'a Sentence<'a>) -> Self {
        let mut coverages = Self { sentence, ids: HashMap::default(), by_id: Vec::new() };
        coverages.intern(&vec![0; sentence.words.len().div_ceil(BLOCK_BITS)]);
        coverages
    }

    /// The untranslated spans that have options, and that start at the first untranslated word or allow a
    /// jump from their end back to it within the distortion limit. The jump to the span depends on the
    /// hypothesis, so the caller must check that one.
    pub fn extensions(&mut self, id: CoverageId) -> Rc<[Extension<'a>]> {
        if let Some(extensions) = &self.by_id[id as usize].extensions {
            return Rc::clone(extensions);
        }
        let sentence = self.sentence;
        let bits = Rc::clone(&self.by_id[id as usize].bits);
        let limit = sentence.config.distortion_limit.unwrap_or(sentence.words.len());
        let first_free = next_position(&bits, 0, false).min(sentence.words.len());

        let mut extensions = Vec::new();
        let mut extended = bits.to_vec();
        for span_options in sentence.spans_by_start[first_free..].iter().take(limit + 1).flatten() {
            let Span { first, last } = span_options.span;
            let can_jump_back = first == first_free || last + 1 - first_free <= limit;
            if !can_jump_back || next_position(&bits, first, true) <= last {
                continue;
            }
            extended.copy_from_slice(&bits);
            for position in first..last + 1 {
                extended[position / BLOCK_BITS] |= 1 << (position % BLOCK_BITS);
            }
            let coverage = self.intern(&extended);
            extensions.push(Extension {
                span_options,
                coverage,
                future: self.by_id[coverage as usize].future,
            });
        }
        Rc::clone(self.by_id[id as usize].extensions.insert(extensions.into()))
    }

    /// Returns the number of a coverage, and adds it if it is new. Its `future` is the sum of the best
    /// estimated scores of its stretches of untranslated words.
    fn intern(&mut self, bits: &[u64]) -> CoverageId {
        if let Some(&id) = self.ids.get(bits) {
            return id;
        }
        let length = self.sentence.words.len();
        let mut future = 0.0;
        let mut first = next_position(bits, 0, false);
        while first < length {
            let end = next_position(bits, first, true).min(length);
            future += self.sentence.future(Span { first, last: end - 1 });
            first = next_position(bits, end, false);
        }

        let id = self.by_id.len() as CoverageId;
        let bits: Rc<[u64]> = bits.into();
        self.by_id.push(Coverage { bits: Rc::clone(&bits), future, extensions: None });
        self.ids.insert(bits, id);
        id
    }
}

/// The first position from `start` on that is covered if `is_covered`, and free if not; `usize::MAX` if there
/// is none. The last block's unused bits count as free, so the position may lie beyond the sentence.
fn next_position(bits: &[u64], start: usize, is_covered: bool) -> usize {
    let in_block = |block: usize| {
        let matching = if is_covered { bits[block] } else { !bits[block] };
        let from_start = matching & (u64::MAX << start.saturating_sub(BLOCK_BITS * block));
        (from_start != 0).then(|| BLOCK_BITS * block + from_start.trailing_zeros() as usize)
    };
    (start / BLOCK_BITS..bits.len()).find_map(in_block).unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_found_across_blocks() {
        // The positions 0, 1, 3 and 66 are covered.
        let bits = [0b1011, 0b100];
        assert_eq!(next_position(&bits, 0, false), 2);
        assert_eq!(next_position(&bits, 4, true), 66);
        assert_eq!(next_position(&bits, 67, true), usize::MAX);
    }
}
