//! Sets of translated positions. Many hypotheses share one, so each is worked out once.

use std::rc::Rc;

use foldhash::HashMap;

use super::reordering::Span;
use super::sentence::{Sentence, Slot};

pub type CoverageId = u32;

/// A span that may be translated next, and where that leads.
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
        let gap = (0..sentence.words.len())
            .find(|&position| !is_set(&bits, position))
            .unwrap_or(sentence.words.len());
        let is_allowed = |&Span { first, last }: &Span| {
            (first == gap || last + 1 - gap <= limit)
                && (first..=last).all(|position| !is_set(&bits, position))
        };
        let mut extensions = Vec::new();
        for slot in
            sentence.slots[gap..].iter().take(limit + 1).flatten().filter(|slot| is_allowed(&slot.span))
        {
            let mut extended = bits.to_vec();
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
        let (mut future, mut first) = (0.0, 0);
        let length = self.sentence.words.len();
        for position in (0..=length).filter(|&position| position == length || is_set(bits, position)) {
            if position > first {
                future += self.sentence.future(Span { first, last: position - 1 });
            }
            first = position + 1;
        }
        let (bits, id): (Rc<[u64]>, _) = (bits.into(), self.known.len() as CoverageId);
        self.known.push(Known { bits: Rc::clone(&bits), future, extensions: None });
        self.ids.insert(bits, id);
        id
    }
}

fn is_set(bits: &[u64], position: usize) -> bool {
    bits[position / 64] >> (position % 64) & 1 == 1
}
