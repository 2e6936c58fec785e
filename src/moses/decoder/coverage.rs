//! Sets of translated positions. Many hypotheses share one, so each is worked out once.

use std::rc::Rc;

use foldhash::HashMap;

use super::reordering::Span;
use super::sentence::{Sentence, Slot};

pub type CoverageId = u32;

/// A span that may be translated next, and where that leads.
#[derive(Clone, Copy)]
pub struct Extension<'a> {
    pub slot: &'a Slot,
    pub coverage: CoverageId,
    /// The estimate for the words that are left then.
    pub future: f32,
}

pub struct Coverages<'a> {
    sentence: &'a Sentence<'a>,
    ids: HashMap<Rc<[u64]>, CoverageId>,
    known: Vec<Known<'a>>,
}

struct Known<'a> {
    bits: Rc<[u64]>,
    future: f32,
    extensions: Option<Rc<[Extension<'a>]>>,
}

impl<'a> Coverages<'a> {
    pub const EMPTY: CoverageId = 0;

    pub fn new(sentence: &'a Sentence<'a>) -> Self {
        let mut coverages = Self { sentence, ids: HashMap::default(), known: Vec::new() };
        coverages.intern(&vec![0; sentence.words.len().div_ceil(64)]);
        coverages
    }

    /// The free spans that leave the first gap within the distortion limit.
    pub fn extensions(&mut self, id: CoverageId) -> Rc<[Extension<'a>]> {
        if let Some(extensions) = &self.known[id as usize].extensions {
            return Rc::clone(extensions);
        }
        let (sentence, bits) = (self.sentence, Rc::clone(&self.known[id as usize].bits));
        let limit = sentence.config.distortion_limit.unwrap_or(sentence.words.len());
        let gap = next(&bits, 0, false).min(sentence.words.len());
        let is_allowed = |&Span { first, last }: &Span| {
            (first == gap || last + 1 - gap <= limit) && next(&bits, first, true) > last
        };
        let (mut extensions, mut extended) = (Vec::new(), bits.to_vec());
        for slot in
            sentence.slots[gap..].iter().take(limit + 1).flatten().filter(|slot| is_allowed(&slot.span))
        {
            extended.copy_from_slice(&bits);
            (slot.span.first..=slot.span.last)
                .for_each(|position| extended[position / 64] |= 1 << (position % 64));
            let coverage = self.intern(&extended);
            extensions.push(Extension { slot, coverage, future: self.known[coverage as usize].future });
        }
        Rc::clone(self.known[id as usize].extensions.insert(extensions.into()))
    }

    fn intern(&mut self, bits: &[u64]) -> CoverageId {
        if let Some(&id) = self.ids.get(bits) {
            return id;
        }
        let (mut future, length) = (0.0, self.sentence.words.len());
        let mut first = next(bits, 0, false);
        while first < length {
            let end = next(bits, first, true).min(length);
            future += self.sentence.future(Span { first, last: end - 1 });
            first = next(bits, end, false);
        }
        let (bits, id): (Rc<[u64]>, _) = (bits.into(), self.known.len() as CoverageId);
        self.known.push(Known { bits: Rc::clone(&bits), future, extensions: None });
        self.ids.insert(bits, id);
        id
    }
}

/// The first position from `start` on whose bit is as wanted; past the end if there is none.
fn next(bits: &[u64], start: usize, is_set: bool) -> usize {
    let in_word = |at: usize| {
        let wanted =
            (if is_set { bits[at] } else { !bits[at] }) & (u64::MAX << start.saturating_sub(64 * at));
        (wanted != 0).then(|| 64 * at + wanted.trailing_zeros() as usize)
    };
    (start / 64..bits.len()).find_map(in_word).unwrap_or(usize::MAX)
}
