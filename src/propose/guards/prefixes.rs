//! A prefix that changes a word's meaning must show in its translation.
//!
//! Vectors put "disconnected" beside "connected", so they offer "angeschlossen" for both. The word
//! without its prefix, here "connected", is called its base. A target translates only the base if:
//!
//! - it is spelled like the base, or
//! - its vector is about as close to the base as to the whole word, and it has no prefix of its own.

use compact_str::CompactString;

use crate::error::Result;
use crate::learn::spelling::{common_prefix, plain, similarity};
use crate::linalg::dot;
use crate::morphology::AffixCut;
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::text::fold;

/// The lengths of a prefix, in letters, in the source and in the target.
const SOURCE_PREFIX: std::ops::RangeInclusive<usize> = 2..=3;
const TARGET_PREFIX: std::ops::RangeInclusive<usize> = 1..=5;
/// A shorter rest is a word by accident too often.
const SHORTEST_BASE: usize = 4;
/// A prefix counts if this share of its words show it in their translations.
const SOMETIMES: f32 = 0.1;
/// A base must be among this many of the vectors' most frequent words.
const FREQUENT_WORDS: usize = 60_000;
/// A target with a lower cosine is no translation of the base.
const CLOSE: f32 = 0.35;
/// A word's own translation is closer to it than to its base, by at least this much.
const MARGIN: f32 = 0.03;

/// A target that shares this much of the base's letters, and starts as it does, is its cognate.
const ALIKE: f32 = 0.6;
const SAME_START: usize = 3;

/// The bases of a word, one for each prefix that may change its meaning.
pub struct Bases(Vec<Base>);

struct Base {
    romanised: CompactString,
    vector: Vec<f32>,
}

impl Bases {
    pub fn of(query: &Query<'_>, resources: &Resources) -> Result<Self> {
        // Aligners often leave a negation such as "no" unaligned, which makes its prefix seem to mean nothing.
        let may_be_negated = resources.negation.rate(&query.folded).possible >= SOMETIMES;
        let changes_meaning = |cut: &AffixCut<'_>| {
            cut.is_prefix
                && SOURCE_PREFIX.contains(&cut.affix.chars().count())
                && (cut.is_opaque()
                    || may_be_negated
                    || cut.markers().map(|(_, share)| share).sum::<f32>() >= SOMETIMES)
                && resources.vector_rank(cut.base).is_some_and(|rank| rank < FREQUENT_WORDS)
        };
        let is_common_word = query.is_word && query.word.starts_with(char::is_lowercase);
        let cuts = resources.affixes.cuts(&query.folded).filter(|cut| is_common_word && changes_meaning(cut));
        let mut bases = Vec::new();
        for cut in cuts {
            bases.extend(
                resources.direction(cut.base)?.map(|vector| Base { romanised: plain(cut.base), vector }),
            );
        }
        Ok(Self(bases))
    }

    /// Whether the draft translates a base, and not the word.
    pub fn are_translated_by(
        &self,
        draft: &RawCandidate,
        query: &Query<'_>,
        resources: &Resources,
    ) -> Result<bool> {
        let target = fold(resources.targets().core(&draft.target));
        // A further word may be the negation.
        if draft.target.contains([' ', '-']) {
            return Ok(false);
        }
        let to_word = query.vector.as_ref().and_then(|vector| draft.closeness(vector)).unwrap_or(0.0);
        for Base { romanised, vector: base } in &self.0 {
            let letters = plain(&target);
            if common_prefix(romanised, &letters) >= SAME_START && similarity(romanised, &letters) >= ALIKE {
                return Ok(true);
            }
            let to_base = draft.closeness(base).unwrap_or(0.0);
            if to_base > CLOSE
                && to_base + MARGIN > to_word
                && !has_prefix(&target, base, to_base, resources)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn has_prefix(target: &str, base: &[f32], to_base: f32, resources: &Resources) -> Result<bool> {
    let cuts = target.char_indices().enumerate().filter(|(letters, _)| TARGET_PREFIX.contains(letters));
    for rest in cuts.map(|(_, (at, _))| &target[at..]).filter(|rest| rest.chars().count() >= SHORTEST_BASE) {
        if resources.target_direction(rest)?.is_some_and(|direction| dot(base, &direction) > to_base) {
            return Ok(true);
        }
    }
    Ok(false)
}
