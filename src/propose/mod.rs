//! The one way from a gap to its candidates: the user's rows, the sources, the ranker, the guards.

mod candidate_model;
mod filter;
mod guards;
mod model;
mod names;
mod phrases;
mod policy;
mod query;
mod rank;
pub mod resources;
mod sources;
#[cfg(test)]
pub mod testing;
mod user;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use self::candidate_model::CandidateModel;
use self::guards::Amounts;
pub use self::guards::Blocked;
pub use self::model::Model;
pub use self::phrases::{Composer, Known, RARE_COUNT};
pub use self::policy::Policy;
pub use self::rank::DevSet;
pub use self::sources::source_names;
pub use self::user::UserInstructions;
use self::user::resolve;
use crate::error::Result;
use crate::induction::Guess;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Authority, Candidate, Class, Gap, GapKind, Proposal, Scores};
use crate::propose::names::NameClassifier;

pub struct Proposer {
    model: Option<Model>,
    /// The system at hand, whose casing the vectors' guesses get and whose gaps are classed.
    system: Option<Arc<SystemVocabulary>>,
    /// What it shows of names, for want of a model that knows.
    names: OnceLock<NameClassifier>,
    /// Learned when the first token with a digit needs it.
    amounts: OnceLock<Amounts>,
    user: UserInstructions,
    policy: Policy,
}

impl Proposer {
    pub fn new(
        model: Option<Model>,
        system: Option<Arc<SystemVocabulary>>,
        user: UserInstructions,
        policy: Policy,
    ) -> Self {
        Self { model, system, names: OnceLock::new(), amounts: OnceLock::new(), user, policy }
    }

    pub fn user(&self) -> &UserInstructions {
        &self.user
    }

    pub fn user_mut(&mut self) -> &mut UserInstructions {
        &mut self.user
    }

    pub fn propose(&self, gaps: &[Gap]) -> Result<Vec<Proposal>> {
        let mut candidates = self.by_sources(gaps)?;
        let classes = self.classes(gaps, &candidates);
        self.by_vectors(gaps, &mut candidates)?;
        let decided = |((gap, class), candidates)| self.decide(gap, class, candidates);
        Ok(gaps.par_iter().zip(classes).zip(candidates).map(decided).collect())
    }

    fn candidate_model(&self) -> Option<&CandidateModel> {
        self.model.as_ref()?.candidate_model.as_deref()
    }

    /// The ranked candidates of each unknown gap, unless nothing needs them.
    fn by_sources(&self, gaps: &[Gap]) -> Result<Vec<Vec<Candidate>>> {
        let candidate_model = self.candidate_model().filter(|_| !self.policy.is_raw || self.system.is_some());
        let unknown: Vec<&Gap> = gaps.iter().filter(|gap| gap.kind != GapKind::Known).collect();
        let ranked = candidate_model
            .map(|candidate_model| candidate_model.rank(&unknown, &self.policy))
            .transpose()?;
        let mut ranked = ranked.unwrap_or_default().into_iter();
        Ok(gaps
            .iter()
            .map(|gap| if gap.kind == GapKind::Known { None } else { ranked.next() }.unwrap_or_default())
            .collect())
    }

    /// Tells names from content words, by their candidates if they have any.
    fn classes(&self, gaps: &[Gap], candidates: &[Vec<Candidate>]) -> Vec<Class> {
        let Some(system) = &self.system else { return gaps.iter().map(|gap| gap.class).collect() };

        let (names, vocabulary) = match self.candidate_model() {
            Some(candidate_model) => {
                (&candidate_model.resources().names, &*candidate_model.resources().vocabulary)
            }
            None => (self.names.get_or_init(|| NameClassifier::learn(system)), &**system),
        };
        let class = |(gap, candidates): (&Gap, &Vec<Candidate>)| {
            if gap.class == Class::Content && names.is_name(gap, candidates, vocabulary) {
                Class::Name
            } else {
                gap.class
            }
        };
        gaps.iter().zip(candidates).map(class).collect()
    }

    /// Replaces the candidates of the gaps that the sources do not serve: by the vectors' own
    /// guesses or, failing these, the table's entries.
    fn by_vectors(&self, gaps: &[Gap], candidates: &mut [Vec<Candidate>]) -> Result<()> {
        let Some(model) = &self.model else { return Ok(()) };
        let candidate_model = self.candidate_model().filter(|_| !self.policy.is_raw);
        let is_due = |(gap, _): &(&Gap, _)| {
            // In a text, a known word is a gap only for the sake of the user's instructions.
            if gap.kind == GapKind::Known { self.system.is_none() } else { candidate_model.is_none() }
        };
        let (due, slots): (Vec<&Gap>, Vec<&mut Vec<Candidate>>) =
            gaps.iter().zip(candidates).filter(is_due).unzip();
        let words: Vec<&str> = due.iter().map(|gap| gap.word.as_str()).collect();
        let has_work = !words.is_empty() && (candidate_model.is_none() || model.vector_model.is_some());
        let mut guessed = if has_work { self.guesses(model, &words)? } else { Vec::new() }.into_iter();
        for (word, slot) in words.into_iter().zip(slots) {
            let from_table = || candidate_model.map(|candidate_model| candidate_model.entries(word));
            *slot = guessed.next().filter(|found| !found.is_empty()).or_else(from_table).unwrap_or_default();
        }
        Ok(())
    }

    fn guesses(&self, model: &Model, words: &[&str]) -> Result<Vec<Vec<Candidate>>> {
        /// A few guesses are labels or ruled out.
        const SPARE: usize = 3;
        // Recasing joins some guesses, so more are fetched for a system.
        let count = self.policy.options.saturating_mul(if self.system.is_some() { 2 } else { 1 });
        let vector_model = model.require_vector_model()?;
        let guesses = vector_model.guess(words, count.saturating_add(SPARE), self.policy.is_explained)?;
        let targets =
            guesses.iter().map(|guesses| guesses.iter().map(|guess| guess.target.as_str()).collect());
        let inverses = vector_model.inverses(&words.iter().copied().zip(targets).collect::<Vec<_>>())?;
        let candidate = |(guess, inverse): (Guess, Option<f32>)| {
            let spelled = self.system.as_ref().map(|system| system.targets.spelling_of_guess(&guess.target));
            Candidate {
                stated: Some(Scores {
                    direct: guess.probability,
                    inverse: inverse.unwrap_or(guess.probability),
                }),
                contributions: guess.contributions,
                ..Candidate::new(spelled.unwrap_or(guess.target), guess.probability, &guess.signal)
            }
        };
        let of_word =
            |(guesses, inverses): (Vec<Guess>, _)| guesses.into_iter().zip(inverses).map(candidate).collect();
        Ok(guesses.into_iter().zip(inverses).map(of_word).collect())
    }

    /// The user's instructions decide if they can. Otherwise the model's guesses must pass the guards.
    fn decide(&self, gap: &Gap, class: Class, guesses: Vec<Candidate>) -> Proposal {
        let instructions = self.user.about(&gap.word, gap.kind);
        let ruling = resolve(gap, instructions.clone(), &guesses, &self.policy.blocked, self.user.casing());
        let forbidden = ruling.vetoes.iter().filter(|veto| veto.is_forbidden());
        // A term that only forbids decides nothing, but it has matched.
        let term = ruling
            .winner
            .or(instructions.into_iter().find(|instruction| instruction.authority == Authority::Termbase));
        let term = term.filter(|instruction| instruction.authority == Authority::Termbase);
        let mut proposal = Proposal {
            authority: ruling.authority,
            class,
            candidates: ruling.options.iter().map(Candidate::of_row).collect(),
            rejected: Vec::new(),
            forbidden: forbidden.map(|veto| veto.target.clone()).collect(),
            term: term.map(|term| term.source.clone()),
            is_plural: term.is_some_and(|term| self.user.is_plural_of(&gap.word, term)),
            overruled: ruling
                .overruled
                .iter()
                .map(|(option, reason)| (option.target.clone(), *reason))
                .collect(),
        };
        if ruling.winner.is_none() {
            proposal.candidates = guesses;
            self.guard(gap, &mut proposal);
        }
        // A withheld copy must be stated, or the word would get one.
        let withheld_copy = ruling.vetoes.iter().find(|veto| veto.target == gap.word);
        proposal.candidates.extend(withheld_copy.map(|veto| Candidate::of_row(veto)));
        proposal
    }
}
