//! What the guards have found about one raw candidate, before it is ranked.
//!
//! An objection rejects the candidate outright. A mere doubt sets a confidence that the candidate must
//! reach, and so is settled only after ranking, by [`Verdict::final_objection`].

use crate::lexicon::Reason;

/// A doubtful candidate needs this confidence: it must be likelier right than wrong.
const HIGH_CONFIDENCE: f32 = 0.5;
/// A word's vector is about equally close to all things of one kind, such as "potatoes", "garlic" and
/// "onions". So a candidate that rests on a vector alone needs this confidence if it has a close *rival*:
/// another translation of the gap, with another stem.
const CONFIDENCE_BESIDE_RIVAL: f32 = 0.3;
/// A rival is close if it has more than this share of the candidate's confidence.
const CLOSE_RIVAL_SHARE: f32 = 0.5;

/// The guards' findings on one raw candidate. The default has nothing against it.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    /// The reason to reject the candidate, whatever its confidence.
    pub objection: Option<Reason>,
    /// Whether the candidate is of a kind that is often wrong, so that it needs [`HIGH_CONFIDENCE`].
    pub(super) needs_high_confidence: bool,
    /// Whether nothing but the word's vector speaks for the candidate.
    pub(super) rests_on_vector: bool,
}

impl Verdict {
    /// Returns the reason to reject the ranked candidate, if there is one: the guards' objection, or else
    /// [`Reason::Unsupported`] if its confidence is too low to settle a doubt. `rival_confidence` is that of
    /// its best rival, or 0 if it has none. The caller counts neither the copy nor a very unlikely candidate
    /// as a rival, and seeks no rivals for a rare word.
    pub fn final_objection(self, confidence: f32, rival_confidence: f32) -> Option<Reason> {
        let has_close_rival = rival_confidence > CLOSE_RIVAL_SHARE * confidence;
        let is_one_of_many = self.rests_on_vector && has_close_rival && confidence < CONFIDENCE_BESIDE_RIVAL;
        let is_too_unsure = self.needs_high_confidence && confidence < HIGH_CONFIDENCE;
        self.objection.or((is_one_of_many || is_too_unsure).then_some(Reason::Unsupported))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubt_is_settled_by_the_confidence_and_the_rival() {
        let by_vector = Verdict { rests_on_vector: true, ..Verdict::default() };
        // The cases are a low confidence beside a close rival, the same beside a distant one, and a
        // confidence that suffices even beside a close rival.
        assert_eq!(by_vector.final_objection(0.2, 0.15), Some(Reason::Unsupported));
        assert_eq!(by_vector.final_objection(0.2, 0.05), None);
        assert_eq!(by_vector.final_objection(0.4, 0.4), None);

        let doubtful = Verdict { needs_high_confidence: true, ..Verdict::default() };
        assert_eq!(doubtful.final_objection(0.4, 0.0), Some(Reason::Unsupported));
        assert_eq!(doubtful.final_objection(0.6, 0.4), None);
    }
}
