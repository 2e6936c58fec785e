//! Makes the options of an unknown word, or of a known word or a span that the user has an instruction for.
//!
//! It takes the gap's proposal, and gives the rows that `lexicon.tsv` gets for the gap. Forced options are
//! made in `forced.rs`. Without those, an unknown word's translations are scored, spelled in the system's
//! tokens and cut to the number that the flag `-k` allows, and the word gets exactly one option for its copy,
//! which may be withheld. If the rows are read back as a lexicon, they give the same options again.

use super::scorer::Scorer;
use super::tokens::tokenised;
use crate::language::Casing;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{
    Authority, Candidate, Class, Gap, GapKind, Origin, Proposal, Reason, Scores, TableOption,
    is_valid_target, loose_key, rank,
};
use crate::moses::system::System;
use crate::text::is_capitalised;

/// The most translations that the model gives a word, unless `-k` says otherwise.
pub const DEFAULT_OPTIONS: usize = 10;
/// A copy that was not among the candidates, as beside a user's own translations, is a last resort. It gets
/// this share of the best translation's scores.
const LAST_RESORT_SHARE: f32 = 0.01;
/// Unless `-k` is given, a translation with under this share of the best candidate's confidence is dropped,
/// as not worth an entry.
const LEAST_SHARE_OF_BEST: f32 = 0.01;
/// If the best candidate is the copy, this share applies instead, with the exception that [`drop_improbable`]
/// describes.
const LEAST_SHARE_OF_COPY: f32 = 0.1;

/// Makes options for one system.
pub struct OptionMaker<'a> {
    pub system: &'a System,
    pub scorer: Scorer<'a>,
    pub vocabulary: &'a SystemVocabulary,
    /// The user's `-k`: the most translations that an unknown word gets apart from its copy, unless they are
    /// forced. If it is given, it limits the rows from a lexicon too, and improbable translations are not
    /// dropped.
    pub most_options: Option<usize>,
    /// Whether a word's copy is offered beside its translations. `--no-copy` turns this off, except for
    /// numbers.
    pub offers_copy: bool,
    /// Whether Moses is set to drop unknown words or to mark them, instead of just copying them. A copy must
    /// then have no entry in the table, or Moses would take the word for a known one.
    pub drops_or_marks_copies: bool,
    /// How the source language folds its case.
    pub casing: Casing,
    pub inflect: &'a Inflect<'a>,
}

/// Takes a gap, its proposal and a term's target, and gives that target and its inflected forms with their
/// scores.
pub type Inflect<'a> = dyn Fn(&Gap, &Proposal, &str) -> Vec<(String, Scores)> + 'a;

/// The targets that get no option, because they do not suit the system or exceed the limit on their number,
/// each with the reason.
pub type LeftOut = Vec<(Reason, String)>;

impl OptionMaker<'_> {
    /// Returns a gap's options, and the targets that were left out. The options end with a withheld one for
    /// each target that a termbase forbids. Competing options are not made here.
    pub fn options(&self, gap: &Gap, proposal: &Proposal) -> (Vec<TableOption>, LeftOut) {
        let is_corrected = matches!(proposal.authority, Authority::Correction(_));
        // A candidate is forced if it has the origin of a term, a word to keep or a correction, and is not
        // withheld.
        // `to_option` makes it an option without consulting the `Scorer`.
        let is_forced = proposal.candidates.iter().any(|candidate| candidate.to_option().is_forced());
        let (mut options, left_out) = match gap.kind {
            GapKind::Unknown if !is_forced => self.for_unknown_word(gap, proposal),
            _ if is_forced || is_corrected => self.forced(gap, proposal),
            _ => Default::default(),
        };
        // The proposal's `authority` says whose instruction won, while each option has an `origin` of its
        // own. A correction from a review sheet is forced already. One that was typed into a lexicon still
        // has the origin `Lexicon`, and becomes forced here.
        if is_corrected {
            for option in options.iter_mut().filter(|option| option.origin == Origin::Lexicon) {
                option.origin = Origin::Correction;
            }
        }
        self.add_forbidden(gap, proposal, &mut options);
        (options, left_out)
    }

    /// Returns the target if the system's table can hold it. It must not be empty, have a reserved token such
    /// as `<unk>` or a control character, or have a character that the system's encoding lacks.
    pub(super) fn check_fits_table(&self, target: String) -> Result<String, Reason> {
        if !is_valid_target(&target) {
            Err(Reason::Reserved)
        } else if self.system.syntax.codec.encode(&target).is_none() {
            Err(Reason::Encoding)
        } else {
            Ok(target)
        }
    }

    fn for_unknown_word(&self, gap: &Gap, proposal: &Proposal) -> (Vec<TableOption>, LeftOut) {
        let mut options = Vec::new();
        let mut proposed_copy = None;
        let mut left_out = LeftOut::new();
        for mut option in self.scored(gap, proposal) {
            if !self.is_copy(gap, &option) && !option.is_withheld() {
                match self.spelled(gap, &option.target) {
                    Ok(target) => option.target = target,
                    Err(reason) => {
                        left_out.push((reason, option.target));
                        continue;
                    }
                }
            }
            // In the system's spelling, a translation may turn out to be the word itself.
            if self.is_copy(gap, &option) {
                proposed_copy.get_or_insert(option);
            } else if !option.is_withheld() {
                options.push(option);
            }
        }

        // `rank` sorts best first, and drops repeated targets.
        rank(&mut options);
        let default_limit = if proposal.authority == Authority::Model { DEFAULT_OPTIONS } else { usize::MAX };
        let limit = self.most_options.unwrap_or(default_limit).min(options.len());
        left_out.extend(options.drain(limit..).map(|option| (Reason::OverLimit, option.target)));

        options.push(self.copy(gap, proposal, options.first(), proposed_copy));
        rank(&mut options);
        (options, left_out)
    }

    /// Scores the ranker's candidates, without the improbable ones unless `-k` is given. Candidates that come
    /// with `stated` scores, such as those from the user's files, keep them and are put last.
    fn scored(&self, gap: &Gap, proposal: &Proposal) -> Vec<TableOption> {
        let (stated, mut ranked): (Vec<Candidate>, Vec<Candidate>) =
            proposal.candidates.iter().cloned().partition(|candidate| candidate.stated.is_some());
        if self.most_options.is_none() {
            drop_improbable(&mut ranked);
        }
        let mut options = self.scorer.options(gap, &ranked);

        // Moses drops or marks a word only if it has no entry at all. So if it is set to do that, and the
        // copy is best, the model's translations must go.
        let best = options.iter().max_by(|one, other| one.scores.direct.total_cmp(&other.scores.direct));
        if self.drops_or_marks_copies && best.is_some_and(TableOption::is_copy) {
            options.clear();
        }
        options.extend(stated.iter().map(Candidate::to_option));
        options
    }

    /// Whether an option stands for the word's copy: its target is the word itself, or it has the origin
    /// `Copy` (all that `option.is_copy()` tests) and the word's loose key. But where Moses would drop or
    /// mark the copy, a user's row that translates the word as itself is a translation like any other, and
    /// needs an entry.
    fn is_copy(&self, gap: &Gap, option: &TableOption) -> bool {
        let needs_entry = self.drops_or_marks_copies && option.origin == Origin::Lexicon;
        let is_copy_in_other_case =
            option.is_copy() && loose_key(&option.target, self.casing) == loose_key(&gap.word, self.casing);
        (option.target == gap.word && !needs_entry) || is_copy_in_other_case
    }

    /// Returns a target in the system's tokens and casing, though a spelling that the system knows stays.
    /// Fails for one that the table cannot hold, and for one with attached punctuation, such as "boat, ship",
    /// unless the source word has punctuation too or the system knows the token.
    fn spelled(&self, gap: &Gap, target: &str) -> Result<String, Reason> {
        let target = tokenised(&gap.word, target, self.vocabulary).ok_or(Reason::AttachedMark)?;
        self.check_fits_table(self.vocabulary.targets.known_spelling(&target))
    }

    /// Returns the option for an unknown word's copy, given its `best` translation and the copy that was
    /// `proposed`. Without any translation, the copy is all that is left, so it gets the score 1 and is never
    /// withheld. That row only records the word in the lexicon: a word with just its copy gets no table entry.
    fn copy(
        &self,
        gap: &Gap,
        proposal: &Proposal,
        best: Option<&TableOption>,
        proposed: Option<TableOption>,
    ) -> TableOption {
        // A number keeps its copy even under --no-copy.
        let is_withheld = self.drops_or_marks_copies || (!self.offers_copy && gap.class != Class::Number);
        let scores = match (best, &proposed) {
            (None, _) => Scores::both(1.0),
            _ if is_withheld => Scores::both(0.0),
            (_, Some(proposed)) => proposed.scores,
            (Some(best), None) => Scores {
                direct: LAST_RESORT_SHARE * best.scores.direct,
                inverse: LAST_RESORT_SHARE * best.scores.inverse,
            },
        };
        let candidate =
            proposal.candidates.iter().find(|candidate| candidate.is_copy() || candidate.target == gap.word);
        TableOption {
            target: gap.word.clone(),
            scores,
            origin: Origin::Copy,
            confidence: candidate.map_or(0.0, |candidate| candidate.confidence),
            features: proposed.and_then(|proposed| proposed.features),
        }
    }
}

/// Drops the translations that are far less likely than the first of the `candidates`, which are sorted best
/// first. The copy always stays. If it is the first, the bar is higher, except for the first capitalised
/// translation. That may be a name's usual form in the target language, as "Estuardo" is for "Stuart".
fn drop_improbable(candidates: &mut Vec<Candidate>) {
    let Some(best) = candidates.first() else { return };
    let best_confidence = best.confidence;
    let is_best_copied = best.is_copy();
    let usual_form =
        candidates.iter().find(|candidate| !candidate.is_copy() && is_capitalised(&candidate.target));
    let usual_form = usual_form.map(|candidate| candidate.target.clone());

    candidates.retain(|candidate| {
        let is_usual_form = usual_form.as_ref() == Some(&candidate.target);
        let least_share =
            if is_best_copied && !is_usual_form { LEAST_SHARE_OF_COPY } else { LEAST_SHARE_OF_BEST };
        candidate.is_copy() || candidate.confidence >= least_share * best_confidence
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::COPY;

    #[test]
    fn a_likely_name_keeps_its_usual_form_and_its_serious_rivals() {
        let mut candidates = vec![
            Candidate::new("Stuart", 0.8, COPY),
            Candidate::new("mayordomo", 0.09, "neighbour"),
            Candidate::new("camarero", 0.05, "neighbour"),
            Candidate::new("Estuardo", 0.02, "neighbour"),
            Candidate::new("Guillermo", 0.01, "neighbour"),
        ];
        // The copy is best, so the bar is 0.08. For "Estuardo", the first capitalised translation, it is
        // 0.008.
        drop_improbable(&mut candidates);
        let targets: Vec<&str> = candidates.iter().map(|candidate| &*candidate.target).collect();
        assert_eq!(targets, ["Stuart", "mayordomo", "Estuardo"]);
    }
}
