//! Decides whose translation a gap gets when the user's instructions and the model disagree.
//!
//! Of all [`Instruction`]s about a gap, the one with the highest [`Authority`] that offers a target wins:
//! from the top, these are a correction, a word to keep, a term, the user's own row in a lexicon, and a row
//! that lexfill wrote in an earlier run. A correction without any option wins too, and withdraws all options.
//! An instruction can also veto a target by withholding it (giving it the score 0), which rules it out for
//! all lower authorities. If no instruction wins, the model decides. If the model has no candidate for a
//! known word either, the system's own entries stand. docs/trust.md has the same rule as a table.
//!
//! An *old review sheet* is one in version 2 of the format, which has no checksums to show which rows the
//! reviewer edited. Those of its rows that may still be as lexfill wrote them are instructions with
//! `may_be_untouched` set.

use std::cmp::Reverse;

use crate::language::Casing;
use crate::lexicon::{
    Authority, Candidate, Gap, GapKind, Instruction, Origin, Reason, TableOption, loose_key,
};
use crate::propose::BlockList;
use crate::sort;

/// A review sheet rounds confidences to two decimals, so they may be off by this much.
const ROUNDING_ERROR: f32 = 0.005;

/// The outcome of [`resolve`] for one gap.
pub struct Ruling<'a> {
    /// Who decides the gap's translation.
    pub authority: Authority,
    /// The instruction that decides, or `None` if the gap is left to the model or the system.
    pub winner: Option<&'a Instruction>,
    /// The winner's options that nothing rules out.
    pub options: Vec<TableOption>,
    /// The vetoes (see [`is_veto`]) of the winner and of all instructions above it, or of all instructions if
    /// none wins.
    pub vetoes: Vec<&'a TableOption>,
    /// The options that the user wrote but that have no effect, each with the reason to report.
    pub overruled: Vec<(&'a TableOption, Reason)>,
}

/// Applies the `instructions` about a gap, from the highest authority down. Of two with the same authority,
/// the first wins. `model_candidates` are all that the model has for the gap, best first. `blocked` is the
/// user's list of targets that the model may not offer, and `casing` is used to compare targets without
/// regard to case.
pub fn resolve<'a>(
    gap: &Gap,
    mut instructions: Vec<&'a Instruction>,
    model_candidates: &[Candidate],
    blocked: &BlockList,
    casing: Casing,
) -> Ruling<'a> {
    sort::by_key(&mut instructions, |instruction| Reverse(instruction.authority));
    // A `Known` gap is a word or a span that is a gap only because the user has asked about it or given an
    // instruction for it.
    let is_left_to_system = gap.kind == GapKind::Known && model_candidates.is_empty();
    let mut ruling = Ruling {
        authority: if is_left_to_system { Authority::System } else { Authority::Model },
        winner: None,
        options: Vec::new(),
        vetoes: Vec::new(),
        overruled: Vec::new(),
    };

    for (index, &instruction) in instructions.iter().enumerate() {
        let lower_instructions = &instructions[index + 1..];
        // A row of an old review sheet is no correction if it seems to be unedited.
        if instruction.may_be_untouched
            && is_untouched_row(gap, instruction, lower_instructions, model_candidates, casing)
        {
            continue;
        }
        match ruling.winner {
            None => ruling.consider(instruction, gap, blocked, casing),
            // Losing to an equal, such as a later row of the same sheet, is not reported.
            Some(winner) if winner.authority == instruction.authority => {}
            Some(winner) => {
                for option in instruction.options.iter().filter(|option| !is_veto(option)) {
                    ruling.report_overruled(instruction, option, reason_for_losing_to(winner));
                }
            }
        }
    }
    ruling
}

impl<'a> Ruling<'a> {
    /// Applies an instruction while there is no winner yet. Its vetoes hold whether or not it wins. It wins
    /// if it is a correction that withdraws all options, or if an option remains that the decoder may use. A
    /// withheld copy is no such option, nor is a term that is only listed beside a preferred one.
    fn consider(&mut self, instruction: &'a Instruction, gap: &Gap, blocked: &BlockList, casing: Casing) {
        let mut options = Vec::new();
        for option in instruction.options.iter().filter(|option| !is_veto(option)) {
            match self.objection(instruction, option, gap, blocked, casing) {
                Some(reason) => self.report_overruled(instruction, option, reason),
                None => options.push(option_for_gap(instruction, option, gap)),
            }
        }
        self.vetoes.extend(instruction.options.iter().filter(|option| is_veto(option)));

        let withdraws_all = instruction.options.is_empty();
        if withdraws_all || options.iter().any(TableOption::is_usable) {
            self.authority = instruction.authority;
            self.winner = Some(instruction);
            self.options = options;
        }
    }

    /// The reason why an instruction's option cannot be used for the gap, if there is one.
    fn objection(
        &self,
        instruction: &Instruction,
        option: &TableOption,
        gap: &Gap,
        blocked: &BlockList,
        casing: Casing,
    ) -> Option<Reason> {
        // The list to block holds for the model's guesses in the lexicon of an earlier run, but never for
        // what the user wrote. A row of an old review sheet gets here only if it seems to be edited, so it
        // counts as the user's.
        let is_earlier_guess = instruction.authority < Authority::Lexicon
            && !instruction.may_be_untouched
            && option.origin.is_guess();

        if gap.kind != GapKind::Unknown && !instruction.overrules_table() {
            // A row of a lexicon holds only for unknown words, unless its origin is a term, a word to keep or
            // a correction.
            Some(Reason::Known)
        } else if self.vetoes.iter().any(|veto| rules_out(veto, &option.target, casing)) {
            Some(Reason::Withheld)
        } else if is_earlier_guess && blocked.lists(&option.target) {
            Some(Reason::Blocked)
        } else {
            None
        }
    }

    /// Records that an option has no effect, provided that the user surely wrote it and it is not just the
    /// copy. That leaves out the rows of an earlier run, and those that may be untouched.
    fn report_overruled(&mut self, instruction: &Instruction, option: &'a TableOption, reason: Reason) {
        let is_written_by_user = instruction.authority >= Authority::Lexicon && !instruction.may_be_untouched;
        if is_written_by_user && !option.is_copy() {
            self.overruled.push((option, reason));
        }
    }
}

/// Whether the option rules its target out for lower authorities. A withheld copy does not: it only
/// says that its own instruction offers no copy.
pub fn is_veto(option: &TableOption) -> bool {
    option.is_withheld() && !option.is_copy()
}

/// Whether a `veto` rules out the `target`, ignoring case. A *forbidden* veto, which is one from a termbase,
/// also rules out the longer targets that contain it as whole words.
pub fn rules_out(veto: &TableOption, target: &str, casing: Casing) -> bool {
    let vetoed = loose_key(&veto.target, casing);
    let target = loose_key(target, casing);
    vetoed == target || (veto.is_forbidden() && format!(" {target} ").contains(&format!(" {vetoed} ")))
}

fn reason_for_losing_to(winner: &Instruction) -> Reason {
    match winner.authority {
        Authority::Correction(_) => Reason::Corrected,
        Authority::KeepList => Reason::Kept,
        _ => Reason::HasTerm,
    }
}

/// Returns an instruction's option as the gap gets it.
fn option_for_gap(instruction: &Instruction, option: &TableOption, gap: &Gap) -> TableOption {
    let mut option = option.clone();
    if instruction.may_be_untouched {
        // Untouched rows were skipped, so the reviewer typed this one.
        option.origin = Origin::Correction;
        option.confidence = 1.0;
    } else if option.origin == Origin::Keep && instruction.authority != Authority::EarlierRun {
        // A word is kept as the text spells it, even if the instruction spells it otherwise. A row of an
        // earlier run is used as it was written.
        option.target.clone_from(&gap.word);
    }
    option
}

/// Guesses whether the reviewer left a `row` of an old review sheet as lexfill wrote it. The row counts as
/// untouched if it is about a known word and its origin is not a term, or if the model or a lower instruction
/// offers its target too.
fn is_untouched_row(
    gap: &Gap,
    row: &Instruction,
    lower_instructions: &[&Instruction],
    model_candidates: &[Candidate],
    casing: Casing,
) -> bool {
    let is_term = row.options.iter().any(|option| option.origin == Origin::Term);
    if gap.kind == GapKind::Known && !is_term {
        return true;
    }

    // If the row shows the confidence of the likeliest translation that no guard objects to, then lexfill
    // wrote that one into it. Any other target is then an edit, even if it is among the model's candidates.
    let has_rows_confidence = |candidate: &Candidate| {
        row.options.iter().any(|option| (option.confidence - candidate.confidence).abs() <= ROUNDING_ERROR)
    };
    let likeliest =
        model_candidates.iter().find(|candidate| !candidate.is_copy() && candidate.objection.is_none());
    let possibly_written = match likeliest {
        Some(likeliest) if has_rows_confidence(likeliest) => std::slice::from_ref(likeliest),
        _ => model_candidates,
    };

    let is_rows_target = |target: &str| {
        row.options.iter().any(|option| loose_key(&option.target, casing) == loose_key(target, casing))
    };
    let mut lower_options = lower_instructions.iter().flat_map(|instruction| &instruction.options);
    possibly_written.iter().any(|candidate| is_rows_target(&candidate.target))
        || lower_options.any(|option| is_rows_target(&option.target))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::MatchRule;

    /// Builds an instruction about "Wort" from a shorthand: "term=a" is a term with the target "a",
    /// "lexicon=!a" withholds "a", and "round1=" is a correction that deletes the choice. "earlier" and
    /// "earlier-term" are a guess and a term in the lexicon of an earlier run.
    fn instruction(written: &str) -> Instruction {
        let (who, target) = written.split_once('=').unwrap();
        let (authority, origin) = match who {
            "earlier" => (Authority::EarlierRun, Origin::of_signal("neighbour")),
            "earlier-term" => (Authority::EarlierRun, Origin::Term),
            "lexicon" => (Authority::Lexicon, Origin::Lexicon),
            "term" => (Authority::Termbase, Origin::Term),
            "keep" => (Authority::KeepList, Origin::Keep),
            round => (Authority::Correction(round["round".len()..].parse().unwrap()), Origin::Correction),
        };
        let score = if target.starts_with('!') { 0.0 } else { 1.0 };
        let option = TableOption::new(target.trim_start_matches('!'), score, origin);
        let options = if target.is_empty() { Vec::new() } else { vec![option] };
        Instruction::new("Wort".into(), authority, MatchRule::Exact, options)
    }

    #[test]
    fn the_highest_authority_that_offers_a_target_wins() {
        use GapKind::{Known, Unknown};
        // Each row has the kind of gap, the instructions, and who wins with which target. The target
        // "blocked" is on the list to block. Where the model or the system decides, the ruling has no target.
        // A kept word gets the gap's spelling, "Wort".
        for (kind, stated, expected) in [
            (Known, "", "System:"),
            (Unknown, "", "Model:"),
            (Unknown, "earlier=a", "EarlierRun:a"),
            (Unknown, "earlier=blocked", "Model:"),
            (Unknown, "earlier=a lexicon=b", "Lexicon:b"),
            (Unknown, "earlier=a lexicon=!a", "Model:"),
            (Unknown, "lexicon=blocked", "Lexicon:blocked"),
            (Known, "lexicon=a", "System:"),
            (Known, "earlier-term=a", "EarlierRun:a"),
            (Known, "earlier-term=a term=b", "Termbase:b"),
            (Unknown, "lexicon=a term=b", "Termbase:b"),
            (Unknown, "lexicon=!b term=b", "Termbase:b"),
            (Unknown, "lexicon=a term=!a", "Model:"),
            (Unknown, "lexicon=a term=!b", "Lexicon:a"),
            (Known, "term=blocked", "Termbase:blocked"),
            (Known, "keep=wort", "KeepList:Wort"),
            (Known, "term=a keep=wort", "KeepList:Wort"),
            (Known, "term=a keep=wort round1=b", "Correction(1):b"),
            (Known, "term=!a round1=a", "Correction(1):a"),
            (Unknown, "round2=b round1=a", "Correction(2):b"),
            (Known, "term=a round1=", "Correction(1):"),
        ] {
            let instructions: Vec<Instruction> = stated.split_whitespace().map(instruction).collect();
            let blocked = BlockList::new(&["blocked".into()], false);
            let ruling = resolve(
                &Gap::listed("Wort", kind),
                instructions.iter().collect(),
                &[],
                &blocked,
                Casing::Usual,
            );
            let targets: String = ruling.options.iter().map(|option| option.target.as_str()).collect();
            assert_eq!(format!("{:?}:{targets}", ruling.authority), expected, "{stated}");
        }
    }

    #[test]
    fn the_users_rows_that_lose_are_named_with_the_reason() {
        let instructions = ["earlier=a", "lexicon=b", "term=c", "keep=wort"].map(instruction);
        let gap = Gap::listed("Wort", GapKind::Unknown);
        let ruling = resolve(&gap, instructions.iter().collect(), &[], &BlockList::default(), Casing::Usual);
        let overruled: Vec<_> =
            ruling.overruled.iter().map(|(option, reason)| (option.target.as_str(), *reason)).collect();
        // "a" loses too, but the user did not write it.
        assert_eq!(overruled, [("c", Reason::Kept), ("b", Reason::Kept)]);
    }

    #[test]
    fn a_row_of_an_old_review_sheet_is_a_correction_only_if_the_model_does_not_offer_it() {
        let row = Instruction { may_be_untouched: true, ..instruction("round1=a") };
        let gap = Gap::listed("Wort", GapKind::Unknown);
        for (guess, expected) in [("a", Authority::Model), ("b", Authority::Correction(1))] {
            let candidates = [Candidate::new(guess, 0.5, "neighbour")];
            let ruling = resolve(&gap, vec![&row], &candidates, &BlockList::default(), Casing::Usual);
            assert_eq!(ruling.authority, expected);
        }
    }
}
