//! Counts, for the summary, what became of the gaps, and which rows of the user's lexicons, terms and
//! corrections had no effect.
//!
//! A *guess* is here any candidate from the model, and not only one from the vectors.

use std::collections::BTreeMap;

use crate::error::quoted;
use crate::lexicon::{Authority, Class, Origin, Proposal, Reason, TableOption};
use crate::text::counted;

/// A translation counts as confident if its chance of being right is above this.
const CONFIDENT: f32 = 1.0 / 3.0;

/// The groups of a word's possible outcomes, in the order in which the summary prints them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    /// It must be translated as a term or a correction says.
    Forced,
    /// It has translations from the user's files that the decoder is free to choose among.
    FromLexicon,
    /// It has translations from the model.
    FromModel,
    /// It is on the list of words to keep.
    Kept,
    /// A reviewer or a lexicon leaves it untranslated.
    LeftByUser,
    /// It is untranslated, and is no content word.
    LeftByClass,
    /// It is an untranslated content word, and no rejected guess was likelier than its copy.
    NotFound,
    /// It is an untranslated content word, and a rejected guess was likelier than its copy.
    Rejected,
}

/// The counts that the summary of `augment` shows.
#[derive(Debug, Default)]
pub struct Tally {
    /// Whether the job has a model. Without one, the summary says nothing of confidences.
    pub has_model: bool,
    /// How many words had each outcome, by its section and its text.
    outcomes: BTreeMap<(Section, String), usize>,
    /// How many unknown words have a translation from this run's model as their first option. The copy is no
    /// translation.
    pub first_guesses: usize,
    /// The sum of those guesses' confidences.
    pub confidence_of_first_guesses: f32,
    /// How many unknown words have a usable translation, and a best candidate that is confident and not the
    /// copy. That candidate may come from the model or from the user's files.
    pub confident_words: usize,
    /// How many rare words have new options.
    pub rare_words: usize,
    /// How many words have options with a frame.
    pub framed_words: usize,
    /// How many spans have composed options.
    pub spans: usize,
    /// How many candidates for frames and spans were rejected for each reason.
    pub rejected_composed: BTreeMap<Reason, usize>,
}

impl Tally {
    /// Returns each outcome's text, and how many words had it.
    pub fn outcomes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.outcomes.iter().map(|((_, outcome), &words)| (outcome.as_str(), words))
    }

    /// Counts one word or span by its competing `options`, once for each kind that they include: a rare
    /// word's, a frame's or a span's.
    pub fn add_competing(&mut self, options: &[TableOption]) {
        let has = |origin: Origin| usize::from(options.iter().any(|option| option.origin == origin));
        self.rare_words += has(Origin::Rare).max(has(Origin::Rescored));
        self.framed_words += has(Origin::Frame);
        self.spans += has(Origin::Phrase);
    }

    /// Counts what became of one word. `has_targets_left_out` tells that some of its targets got no option,
    /// because the system cannot hold them or because they exceeded the limit on options.
    pub fn add_outcome(&mut self, proposal: &Proposal, options: &[TableOption], has_targets_left_out: bool) {
        let outcome = match outcome_by_options(proposal, options, has_targets_left_out) {
            Some((section, text)) => (section, text.to_owned()),
            None => outcome_of_untranslated(proposal),
        };
        *self.outcomes.entry(outcome).or_default() += 1;
    }

    /// Adds one unknown word to the counts of first guesses and of confident words.
    pub fn add_confidence(&mut self, proposal: &Proposal, options: &[TableOption]) {
        // The authority says who decided the candidates.
        if proposal.authority == Authority::Model
            && let Some(first) = options.first().filter(|first| !first.is_copy())
        {
            self.first_guesses += 1;
            self.confidence_of_first_guesses += first.confidence;
        }
        let is_confident =
            proposal.candidates.first().is_some_and(|best| !best.is_copy() && best.confidence > CONFIDENT);
        self.confident_words += usize::from(is_confident && is_translated(options));
    }
}

/// Returns the outcome of a word that has a forced option or a translation, or that a reviewer or a lexicon
/// leaves alone. Gives `None` if [`outcome_of_untranslated`] is to explain the word.
fn outcome_by_options(
    proposal: &Proposal,
    options: &[TableOption],
    has_targets_left_out: bool,
) -> Option<(Section, &'static str)> {
    let Proposal { authority, class, .. } = *proposal;
    // A forced option is a usable one that comes from a term, a word to keep or a correction.
    if let Some(forced) = options.iter().find(|option| option.is_forced()) {
        return Some(match forced.origin {
            Origin::Correction => (Section::Forced, "given their corrections"),
            // A termbase can also say not to translate a word. Such a word has the origin `Keep` too, but is
            // counted with the terms below.
            Origin::Keep if authority != Authority::Termbase => {
                (Section::Kept, "left alone: on the list to keep")
            }
            _ => (Section::Forced, "given their terms"),
        });
    }
    match authority {
        Authority::Model if is_translated(options) => {
            Some((Section::FromModel, "given options from the model"))
        }
        _ if is_translated(options) => Some((Section::FromLexicon, "given options from the lexicon")),
        // The word had a translation that got no option, so nobody asked to leave it alone.
        _ if has_targets_left_out => None,
        Authority::Correction(_) => Some((Section::LeftByUser, "left alone: as the reviewer says")),
        // `EarlierRun` stands for the rows that lexfill wrote into a lexicon, and `Lexicon` for the user's
        // own. Only content words are counted here, as any other word is better explained by its class.
        Authority::EarlierRun | Authority::Lexicon if class == Class::Content => {
            Some((Section::LeftByUser, "left alone: as the lexicon says"))
        }
        _ => None,
    }
}

/// Says why a word has no translation: by its class or, for a content word, by what became of its guesses.
fn outcome_of_untranslated(proposal: &Proposal) -> (Section, String) {
    let by_class = |plural: &str| (Section::LeftByClass, format!("left alone: {plural}"));
    match proposal.class {
        Class::Name => by_class("names"),
        Class::Number => by_class("numbers"),
        Class::Function => by_class("function words"),
        Class::Other => by_class("symbols and addresses"),
        Class::Content => match reason_against_best_guess(proposal) {
            Some(reason) => (Section::Rejected, format!("left alone, the best guess rejected: {reason}")),
            None => (Section::NotFound, "left alone: no translation found".to_owned()),
        },
    }
}

/// Returns the reason against the likeliest rejected candidate, if that is likelier than the copy. A copy
/// that is not offered counts with a confidence of zero.
fn reason_against_best_guess(proposal: &Proposal) -> Option<Reason> {
    let copy = proposal.candidates.iter().find(|candidate| candidate.is_copy());
    let copy_confidence = copy.map_or(0.0, |copy| copy.confidence);
    let likelier = proposal.rejected.iter().filter(|(candidate, _)| candidate.confidence > copy_confidence);
    let best = likelier.max_by(|(one, _), (other, _)| one.confidence.total_cmp(&other.confidence));
    best.map(|&(_, reason)| reason)
}

/// Whether the decoder may use some option other than the word's copy or that of a word to keep. It may
/// not use a withheld option, nor a term that is merely admitted where another is preferred.
fn is_translated(options: &[TableOption]) -> bool {
    options.iter().any(|option| option.is_usable() && !matches!(option.origin, Origin::Copy | Origin::Keep))
}

/// The user's rows that have no effect. For each reason, it has their number and the first as an example.
#[derive(Default)]
pub struct UnusedRows(BTreeMap<Reason, (usize, String)>);

impl UnusedRows {
    pub fn add(&mut self, reason: Reason, source: &str, target: &str) {
        let (count, _) =
            self.0.entry(reason).or_insert_with(|| (0, format!("{} = {}", quoted(source), quoted(target))));
        *count += 1;
    }

    /// Returns one note for each reason.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(reason, (count, example))| {
            let rows = counted(*count, "row");
            format!("left out {rows} of the lexicons, terms or corrections, such as {example}: {reason}")
        })
    }
}
