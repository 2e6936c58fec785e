//! What became of the unknown words, and of the user's rows.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::builder::BuiltLexicon;
use crate::error::quoted;
use crate::jobs::find::Extent;
use crate::lexicon::{Authority, Class, GapKind, Origin, Proposal, Reason, TableOption};
use crate::text::{counted, percent};

/// A translation is confident if it is right more often than this.
const CONFIDENT: f32 = 1.0 / 3.0;
/// Confident translations for fewer tokens than this hardly move BLEU.
const WORTHWHILE_PER_MILLE: f64 = 10.0;
/// Most options for rare words and phrases lose to the table's own, so far more of them are needed.
const WORTHWHILE_COMPETING_PER_MILLE: f64 = 200.0;

const COMPETING: [(Origin, &str); 3] = [
    (Origin::Rare, "rare words"),
    (Origin::Frame, "words with implied function words"),
    (Origin::Phrase, "phrases"),
];

/// What [`augment`](crate::augment) did. It prints as a summary for the user.
#[derive(Debug, Serialize)]
pub struct Augmented {
    /// How much of the texts is unknown.
    pub extent: Extent,
    /// How many entries the system has gained.
    pub entries: usize,
    /// The word penalty's old and new weight, if it was refitted.
    pub word_penalty: Option<[f32; 2]>,
    /// All that were written.
    pub files: Vec<PathBuf>,
    /// In markup form, what Moses is to be given in place of each text.
    pub marked: Vec<PathBuf>,
    #[serde(skip)]
    pub(super) tally: Tally,
}

#[derive(Debug, Default)]
pub(super) struct Tally {
    /// How many words met each outcome, by its place in the summary and its name.
    outcomes: BTreeMap<(u8, String), usize>,
    /// How many words have a model's guess for their first option, and the sum of those confidences.
    guesses: (usize, f32),
    /// How many words a model has a confident translation for; `None` without a model.
    confident: Option<usize>,
    /// How many sources have options of each kind that competes with the table.
    competing: [usize; 3],
}

impl BuiltLexicon {
    /// Tallies the unknown words, and the other gaps whose translation is forced.
    pub(super) fn count_outcomes(&mut self, has_model: bool) {
        self.tally.confident = has_model.then_some(0);
        for (gap, proposal) in self.gaps.iter().zip(&self.proposals) {
            let Some(options) = self.lexicon.entries.get(&gap.word) else { continue };
            if gap.kind == GapKind::Unknown {
                self.tally.add_confidence(proposal, options);
            }
            if gap.kind == GapKind::Unknown || options.iter().any(TableOption::is_forced) {
                self.tally.add_outcome(proposal, options, self.with_targets_left_out.contains(&gap.word));
            }
        }
    }
}

impl Tally {
    pub fn add_competing(&mut self, options: &[TableOption]) {
        for (count, (origin, _)) in self.competing.iter_mut().zip(COMPETING) {
            *count += usize::from(options.iter().any(|option| option.origin == origin));
        }
    }

    fn add_outcome(
        &mut self,
        Proposal { authority, class, candidates, rejected, .. }: &Proposal,
        options: &[TableOption],
        has_left_out: bool,
    ) {
        let is_translated = is_translated(options);
        let forced = options.iter().find(|option| option.is_forced()).map(|option| &option.origin);
        let copy =
            candidates.iter().find(|candidate| candidate.is_copy()).map_or(0.0, |copy| copy.confidence);
        let best_rejected = rejected
            .iter()
            .filter(|(candidate, _)| candidate.confidence > copy)
            .max_by(|a, b| a.0.confidence.total_cmp(&b.0.confidence));
        let left = |place, why: &str| (place, format!("left alone: {why}"));
        let outcome = match (authority, class, best_rejected) {
            _ if forced == Some(&Origin::Correction) => (0, "given their corrections".to_owned()),
            (Authority::Termbase, ..) if forced.is_some() => (0, "given their terms".to_owned()),
            _ if forced == Some(&Origin::Term) => (0, "given their terms".to_owned()),
            _ if forced == Some(&Origin::Keep) => left(3, "on the list to keep"),
            (Authority::Model, ..) if is_translated => (2, "given options from the model".to_owned()),
            _ if is_translated => (1, "given options from the lexicon".to_owned()),
            (Authority::Correction(_), ..) if !has_left_out => left(4, "as the reviewer says"),
            (Authority::EarlierRun | Authority::Lexicon, Class::Content, _) if !has_left_out => {
                left(4, "as the lexicon says")
            }
            (_, Class::Name, _) => left(5, "names"),
            (_, Class::Number, _) => left(5, "numbers"),
            (_, Class::Function, _) => left(5, "function words"),
            (_, Class::Other, _) => left(5, "symbols and addresses"),
            (_, Class::Content, None) => left(6, "no translation found"),
            (_, Class::Content, Some((_, reason))) => {
                (7, format!("left alone, the best guess rejected: {reason}"))
            }
        };
        *self.outcomes.entry(outcome).or_default() += 1;
    }

    /// For an unknown word.
    fn add_confidence(&mut self, proposal: &Proposal, options: &[TableOption]) {
        if let Some(best) =
            options.first().filter(|best| proposal.authority == Authority::Model && !best.is_copy())
        {
            self.guesses = (self.guesses.0 + 1, self.guesses.1 + best.confidence);
        }
        let is_confident = is_translated(options)
            && proposal.candidates.first().is_some_and(|best| !best.is_copy() && best.confidence > CONFIDENT);
        self.confident = self.confident.map(|words| words + usize::from(is_confident));
    }
}

fn is_translated(options: &[TableOption]) -> bool {
    options.iter().any(|option| option.is_usable() && !matches!(option.origin, Origin::Copy | Origin::Keep))
}

impl fmt::Display for Augmented {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Extent { words, unknown_tokens, tokens, .. } = self.extent;
        writeln!(f, "{}", self.extent)?;
        self.tally
            .outcomes
            .iter()
            .try_for_each(|((_, outcome), words)| writeln!(f, "{words:>8} {outcome}"))?;
        let confident = self.tally.confident.map(|confident| percent(confident, words));
        let per_mille = confident.map_or(0.0, |share| percent(unknown_tokens, tokens) * share / 10.0);
        if let Some(share) = confident.filter(|_| unknown_tokens > 0) {
            writeln!(
                f,
                "{share:.0}% of the words have a confident translation, about {per_mille:.0} in 1000 tokens"
            )?;
        }
        if let (count @ 1.., sum) = self.tally.guesses {
            writeln!(f, "the {count} first choices have a mean confidence of {:.2}", sum / count as f32)?;
        }
        let competing = self.tally.competing.iter().zip(COMPETING).filter(|(count, _)| **count > 0);
        let competing: Vec<String> = competing.map(|(count, (_, what))| format!("{count} {what}")).collect();
        if !competing.is_empty() {
            writeln!(f, "also served: {}", competing.join(", "))?;
        }
        if confident.is_some() {
            let competing_per_mille = 10.0 * percent(self.tally.competing.iter().sum(), tokens);
            writeln!(f, "{}", forecast(per_mille, competing_per_mille))?;
        }
        if let Some([old, new]) = self.word_penalty {
            writeln!(f, "the word penalty is refitted on the dev set, from {old:.4} to {new:.4}")?;
        }
        write!(f, "new entries: {}", self.entries)
    }
}

/// Both figures are for 1000 tokens of the text.
fn forecast(confident_tokens: f64, rare_words_and_phrases: f64) -> &'static str {
    match (confident_tokens >= WORTHWHILE_PER_MILLE, rare_words_and_phrases >= WORTHWHILE_COMPETING_PER_MILLE)
    {
        (true, true) => "expect a gain in BLEU, from unknown words and from rare words and phrases",
        (true, false) => "expect a gain in BLEU, from unknown words",
        (false, true) => "expect a small gain in BLEU, from rare words and phrases",
        (false, false) => "expect little change in BLEU",
    }
}

/// For each reason why a lexicon's rows have no effect: how many, and the first.
#[derive(Default)]
pub(super) struct Unused(BTreeMap<Reason, (usize, String)>);

impl Unused {
    pub fn add(&mut self, reason: Reason, source: &str, target: &str) {
        self.0.entry(reason).or_insert_with(|| (0, format!("{} = {}", quoted(source), quoted(target)))).0 +=
            1;
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(reason, (count, first))| {
            format!(
                "left out {} of the lexicons, terms or corrections, such as {first}: {reason}",
                counted(*count, "row")
            )
        })
    }
}
