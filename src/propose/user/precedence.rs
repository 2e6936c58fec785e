//! The one rule for who decides a translation.
//!
//! Of all [`Instruction`]s about a gap, the one with the highest [`Authority`] that offers a target
//! wins. Each also rules its withheld targets out for everything below it. If none offers a target,
//! the model decides, and where it has nothing to say the system's own entries stand.
//! docs/trust.md has the same table as the test below.

use std::cmp::Reverse;

use crate::language::Casing;
use crate::lexicon::{
    Authority, Candidate, Gap, GapKind, Instruction, Origin, Reason, TableOption, loose_key,
};
use crate::propose::Blocked;

/// A review sheet shows two decimals of a confidence.
const ROUNDING: f32 = 0.005;

pub struct Ruling<'a> {
    pub authority: Authority,
    /// `None` if it is left to the model or the system.
    pub winner: Option<&'a Instruction>,
    /// The winner's options that nothing rules out.
    pub options: Vec<TableOption>,
    /// The withheld targets of the winner and of all above it.
    pub vetoes: Vec<&'a TableOption>,
    /// The user's own rows that have no effect.
    pub overruled: Vec<(&'a TableOption, Reason)>,
}

/// `guesses` are all that the model has for the gap. Of two instructions with the same authority, the first wins.
pub fn resolve<'a>(
    gap: &Gap,
    mut instructions: Vec<&'a Instruction>,
    guesses: &[Candidate],
    blocked: &Blocked,
    casing: Casing,
) -> Ruling<'a> {
    instructions.sort_by_key(|instruction| Reverse(instruction.authority));
    let by_default =
        if gap.kind == GapKind::Known && guesses.is_empty() { Authority::System } else { Authority::Model };
    let mut ruling = Ruling {
        authority: by_default,
        winner: None,
        options: Vec::new(),
        vetoes: Vec::new(),
        overruled: Vec::new(),
    };

    for (place, &instruction) in instructions.iter().enumerate() {
        if instruction.may_be_untouched
            && is_untouched(gap, instruction, &instructions[place + 1..], guesses, casing)
        {
            continue;
        }
        let is_users_own = instruction.authority >= Authority::Lexicon && !instruction.may_be_untouched;
        let mut options = Vec::new();
        for option in instruction.options.iter().filter(|option| !is_veto(option)) {
            let objection = match ruling.winner {
                Some(winner) if winner.authority == instruction.authority => continue,
                Some(winner) => Some(reason_given_by(winner)),
                None if gap.kind != GapKind::Unknown && !instruction.overrules_table() => Some(Reason::Known),
                None if ruling.vetoes.iter().any(|veto| rules_out(veto, &option.target, casing)) => {
                    Some(Reason::Withheld)
                }
                None if !is_users_own
                    && option.origin.is_guess()
                    && !instruction.may_be_untouched
                    && blocked.lists(&option.target) =>
                {
                    Some(Reason::Blocked)
                }
                None => None,
            };
            match objection {
                None => options.push(as_it_applies(option, instruction, gap)),
                Some(reason) if is_users_own && !option.is_copy() => ruling.overruled.push((option, reason)),
                Some(_) => {}
            }
        }

        if ruling.winner.is_none() {
            ruling.vetoes.extend(instruction.options.iter().filter(|option| is_veto(option)));
            let withdraws_all = instruction.options.is_empty();
            if withdraws_all || options.iter().any(TableOption::is_usable) {
                ruling.authority = instruction.authority;
                ruling.winner = Some(instruction);
                ruling.options = options;
            }
        }
    }
    ruling
}

/// A withheld copy only says that its own instruction offers none.
fn is_veto(option: &TableOption) -> bool {
    option.is_withheld() && !option.is_copy()
}

/// A termbase's forbidden target is also ruled out inside a longer one.
pub fn rules_out(veto: &TableOption, target: &str, casing: Casing) -> bool {
    let vetoed = loose_key(&veto.target, casing);
    let target = loose_key(target, casing);
    vetoed == target || (veto.is_forbidden() && format!(" {target} ").contains(&format!(" {vetoed} ")))
}

fn reason_given_by(winner: &Instruction) -> Reason {
    match winner.authority {
        Authority::Correction(_) => Reason::Corrected,
        Authority::KeepList => Reason::Kept,
        _ => Reason::HasTerm,
    }
}

fn as_it_applies(option: &TableOption, instruction: &Instruction, gap: &Gap) -> TableOption {
    match option.origin {
        _ if instruction.may_be_untouched => {
            TableOption { origin: Origin::Correction, confidence: 1.0, ..option.clone() }
        }
        // A word is kept as the text spells it.
        Origin::Keep if instruction.authority != Authority::EarlierRun => {
            TableOption { target: gap.word.clone(), ..option.clone() }
        }
        _ => option.clone(),
    }
}

/// The choice in a review sheet without checks was not typed over if anyone else offers it now.
fn is_untouched(
    gap: &Gap,
    shown: &Instruction,
    others: &[&Instruction],
    guesses: &[Candidate],
    casing: Casing,
) -> bool {
    let is_shown = |target: &str| {
        shown.options.iter().any(|option| loose_key(&option.target, casing) == loose_key(target, casing))
    };
    let is_term = shown.options.iter().any(|option| option.origin == Origin::Term);
    // If the likeliest translation has the confidence that the row shows, the row showed that one.
    let has_confidence = |guess: &&Candidate| {
        shown.options.iter().any(|option| (option.confidence - guess.confidence).abs() <= ROUNDING)
    };
    let likeliest = guesses.iter().find(|guess| !guess.is_copy() && guess.objection.is_none());
    let guesses = likeliest.filter(has_confidence).map_or(guesses, std::slice::from_ref);
    let mut stated = others.iter().flat_map(|other| &other.options);
    (gap.kind == GapKind::Known && !is_term)
        || guesses.iter().any(|guess| is_shown(&guess.target))
        || stated.any(|option| is_shown(&option.target))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::Matching;

    /// Reads "term=a", "lexicon=!a" for a withheld target, and "round1=" for a deleted choice.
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
        let option =
            TableOption::new(target.trim_start_matches('!'), f32::from(!target.starts_with('!')), origin);
        let options = if target.is_empty() { Vec::new() } else { vec![option] };
        Instruction::new("Wort".into(), authority, Matching::Exact, options)
    }

    #[test]
    fn the_highest_authority_that_offers_a_target_wins() {
        use GapKind::{Known, Unknown};
        // The word's status, what the user states, and who wins with what. "blocked" is on the list to block.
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
            let blocked = Blocked::new(&["blocked".into()], false);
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
        let ruling = resolve(&gap, instructions.iter().collect(), &[], &Blocked::default(), Casing::Usual);
        let overruled: Vec<_> =
            ruling.overruled.iter().map(|(option, reason)| (option.target.as_str(), *reason)).collect();
        assert_eq!(overruled, [("c", Reason::Kept), ("b", Reason::Kept)]);
    }
}
