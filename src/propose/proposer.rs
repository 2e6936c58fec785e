//! Leads each gap through the candidate sources, the ranker, the user's instructions and the guards.
//!
//! [`Proposer::propose`] takes the gaps of a text or a word list, and gives one [`Proposal`] for each.
//! Candidates normally come from the candidate model, which is learned from a system. A model without
//! one, or a job with `--raw`, uses the vector model's guesses in their place.

use std::sync::{Arc, OnceLock};

use super::candidate_model::CandidateModel;
use super::guards::Amounts;
use super::model::Model;
use super::names::NameClassifier;
use super::policy::Policy;
use super::user::{UserInstructions, resolve};
use crate::error::Result;
use crate::induction::Guess;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Authority, Candidate, Class, Gap, GapKind, Instruction, Proposal, Scores};
use crate::parallel;

/// This many more guesses are fetched from the vector model, since the guards reject a few.
const SPARE_GUESSES: usize = 3;

/// Answers gaps with proposals, from a model and from the user's instructions.
pub struct Proposer {
    pub(super) model: Option<Model>,
    /// The vocabulary of the system that the options are for. It is `None` for the command `translate`, whose
    /// gaps come from a word list and not from a text.
    pub(super) system: Option<Arc<SystemVocabulary>>,
    /// Tells names from content words if there is no candidate model, which has its own classifier. It is
    /// learned from the system when first needed.
    names: OnceLock<NameClassifier>,
    /// The guard for tokens with a digit, which knows how the system writes numbers and their units. It is
    /// learned when the first such token needs it.
    pub(super) amounts: OnceLock<Amounts>,
    pub(super) user: UserInstructions,
    pub(super) policy: Policy,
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

    /// Returns a proposal for each gap, in the same order.
    pub fn propose(&self, gaps: &[Gap]) -> Result<Vec<Proposal>> {
        let mut candidates = self.ranked_candidates(gaps)?;
        let classes = self.classes(gaps, &candidates);
        self.use_vector_model_where_needed(gaps, &mut candidates)?;

        let described_gaps = gaps.iter().zip(classes).zip(candidates);
        Ok(parallel::map(described_gaps, |((gap, class), candidates)| self.decide(gap, class, candidates)))
    }

    pub(super) fn candidate_model(&self) -> Option<&CandidateModel> {
        self.model.as_ref()?.candidate_model.as_deref()
    }

    /// Returns the candidate model's candidates for each gap, if there is such a model. A gap of the kind
    /// `Known` gets none. That is a span with an instruction, or a word that the table or a dictionary has,
    /// and that only the user's word list or instructions have made a gap.
    fn ranked_candidates(&self, gaps: &[Gap]) -> Result<Vec<Vec<Candidate>>> {
        let mut candidates = vec![Vec::new(); gaps.len()];
        // `--raw` does not offer these candidates. With a system, `classes` still needs them to find names.
        if self.policy.is_raw && self.system.is_none() {
            return Ok(candidates);
        }
        let Some(candidate_model) = self.candidate_model() else { return Ok(candidates) };

        let (asked, lists): (Vec<&Gap>, Vec<&mut Vec<Candidate>>) =
            gaps.iter().zip(&mut candidates).filter(|(gap, _)| gap.kind != GapKind::Known).unzip();
        for (list, ranked) in lists.into_iter().zip(candidate_model.rank(&asked, &self.policy)?) {
            *list = ranked;
        }
        Ok(candidates)
    }

    /// Returns each gap's class, with names told from content words. A gap's candidates, if it has any, are
    /// evidence for that. Without a system, each gap keeps the class that it has.
    fn classes(&self, gaps: &[Gap], candidates: &[Vec<Candidate>]) -> Vec<Class> {
        let Some(system) = &self.system else { return gaps.iter().map(|gap| gap.class).collect() };
        let (names, vocabulary) = match self.candidate_model() {
            Some(model) => (&model.resources().names, &*model.resources().vocabulary),
            None => (self.names.get_or_init(|| NameClassifier::learn(system)), &**system),
        };

        let class = |(gap, candidates): (&Gap, &Vec<Candidate>)| {
            let is_name = gap.class == Class::Content && names.is_name(gap, candidates, vocabulary);
            if is_name { Class::Name } else { gap.class }
        };
        gaps.iter().zip(candidates).map(class).collect()
    }

    /// Puts the vector model's guesses in place of the candidates of the gaps that the candidate model does
    /// not serve. Those are the `Known` gaps of a word list, and, without a candidate model or with `--raw`,
    /// also all gaps of the other kinds. If a candidate model is in use, a word for which there are no
    /// guesses gets the table's own entries.
    fn use_vector_model_where_needed(&self, gaps: &[Gap], candidates: &mut [Vec<Candidate>]) -> Result<()> {
        let Some(model) = &self.model else { return Ok(()) };
        let candidate_model = if self.policy.is_raw { None } else { self.candidate_model() };
        let is_unserved = |gap: &Gap| match gap.kind {
            // In a text, a known word is a gap only for the sake of the user's instructions.
            GapKind::Known => self.system.is_none(),
            _ => candidate_model.is_none(),
        };
        let unserved = gaps.iter().zip(candidates).filter(|(gap, _)| is_unserved(gap));
        let (words, lists): (Vec<&str>, Vec<&mut Vec<Candidate>>) =
            unserved.map(|(gap, list)| (gap.word.as_str(), list)).unzip();

        let has_only_table = candidate_model.is_some() && model.vector_model.is_none();
        let guesses = if words.is_empty() || has_only_table {
            vec![Vec::new(); words.len()]
        } else {
            self.vector_guesses(model, &words)?
        };
        for ((word, list), guesses) in words.into_iter().zip(lists).zip(guesses) {
            *list = match candidate_model {
                Some(candidate_model) if guesses.is_empty() => candidate_model.entries(word),
                _ => guesses,
            };
        }
        Ok(())
    }

    /// Returns the vector model's guesses for each word, as candidates whose decoder scores (`stated`) are
    /// p(target | word) and p(word | target). Where a missing vector leaves the second unknown, the first
    /// stands in for it.
    fn vector_guesses(&self, model: &Model, words: &[&str]) -> Result<Vec<Vec<Candidate>>> {
        // `policy.options` is the number of translations that the user wants. Guesses that differ only in
        // case become one in a system's casing, so with a system twice as many are fetched.
        let wanted = self.policy.options.saturating_mul(if self.system.is_some() { 2 } else { 1 });
        let vector_model = model.require_vector_model()?;
        let guesses =
            vector_model.guess(words, wanted.saturating_add(SPARE_GUESSES), self.policy.is_explained)?;

        let mut targets_by_word = Vec::new();
        for (&word, guesses) in words.iter().zip(&guesses) {
            targets_by_word.push((word, guesses.iter().map(|guess| guess.target.as_str()).collect()));
        }
        let inverse_probabilities = vector_model.inverse_probabilities(&targets_by_word)?;

        let mut candidates = Vec::new();
        for (guesses, inverses) in guesses.into_iter().zip(inverse_probabilities) {
            let pairs = guesses.into_iter().zip(inverses);
            candidates.push(pairs.map(|(guess, inverse)| self.candidate_of_guess(guess, inverse)).collect());
        }
        Ok(candidates)
    }

    fn candidate_of_guess(&self, guess: Guess, inverse_probability: Option<f32>) -> Candidate {
        let target = match &self.system {
            Some(system) => system.targets.spelling_of_guess(&guess.target),
            None => guess.target,
        };
        let scores =
            Scores { direct: guess.probability, inverse: inverse_probability.unwrap_or(guess.probability) };
        Candidate {
            stated: Some(scores),
            contributions: guess.contributions,
            ..Candidate::new(target, guess.probability, &guess.signal)
        }
    }

    /// Makes a gap's proposal. The user's instructions decide if they can. Otherwise the model's
    /// candidates are offered, as far as they pass the guards.
    fn decide(&self, gap: &Gap, class: Class, model_candidates: Vec<Candidate>) -> Proposal {
        let instructions = self.user.about(&gap.word, gap.kind);
        let ruling =
            resolve(gap, instructions.clone(), &model_candidates, &self.policy.blocked, self.user.casing());

        // The gap's term is the winning instruction, if that is a term. If nothing wins, it is the first term
        // that matched: one that only forbids targets is no winner, but the report on terms must count it.
        let is_term = |instruction: &&Instruction| instruction.authority == Authority::Termbase;
        let term = ruling.winner.or(instructions.into_iter().find(is_term)).filter(is_term);
        // A veto is "forbidden" if it comes from a termbase, and then it rules out the table's entries too.
        let forbidden = ruling.vetoes.iter().filter(|veto| veto.is_forbidden());
        let overruled = ruling.overruled.iter().map(|(option, reason)| (option.target.clone(), *reason));
        let mut proposal = Proposal {
            authority: ruling.authority,
            class,
            candidates: ruling.options.iter().map(Candidate::of_stated_option).collect(),
            rejected: Vec::new(),
            forbidden: forbidden.map(|veto| veto.target.clone()).collect(),
            term: term.map(|term| term.source.clone()),
            is_plural: term.is_some_and(|term| self.user.is_plural_of(&gap.word, term)),
            overruled: overruled.collect(),
        };
        if ruling.winner.is_none() {
            proposal.candidates = model_candidates;
            self.apply_guards(gap, &mut proposal);
        }

        // An unknown word gets its copy as an option when the proposal is scored. To prevent that, a veto on
        // the word's own spelling is passed on as a candidate with a score of zero.
        if let Some(withheld_copy) = ruling.vetoes.iter().find(|veto| veto.target == gap.word) {
            proposal.candidates.push(Candidate::of_stated_option(withheld_copy));
        }
        proposal
    }
}
