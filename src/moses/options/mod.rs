//! From a proposal to the options that one system is given: scored for its weights, and spelled
//! in its tokens.

mod forced;
mod scale;
mod tokens;

use self::scale::{prune, scale};
use self::tokens::tokenised;
use super::system::System;
use crate::language::Casing;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{
    Authority, Candidate, Class, Gap, GapKind, Origin, Proposal, Reason, Scores, TableOption, is_offered,
    loose_key, rank,
};
use crate::ngrams::TargetWords;

pub const DEFAULT_OPTIONS: usize = 10;
/// Beside translations that come with their scores, the copy is a last resort.
const COPY_SHARE: f32 = 0.01;

pub struct OptionScorer<'a> {
    pub system: &'a System,
    /// The system's [`System::language_model_ratio`].
    pub balance: Option<f32>,
    pub vocabulary: &'a SystemVocabulary,
    /// The target words as the ranker knew them.
    pub priors: &'a TargetWords,
    /// With it, improbable translations are kept too.
    pub most_options: Option<usize>,
    pub offers_copy: bool,
    /// Whether Moses drops or marks a word that it copies.
    pub drops_or_marks_copies: bool,
    pub casing: Casing,
    pub inflect: &'a Inflect<'a>,
}

/// Gives a term's target and its inflected forms, for a gap and its proposal.
pub type Inflect<'a> = dyn Fn(&Gap, &Proposal, &str) -> Vec<(String, Scores)> + 'a;

/// The targets that a system cannot be given.
pub type LeftOut = Vec<(Reason, String)>;

impl OptionScorer<'_> {
    /// A gap's options, with those that a termbase forbids. As a lexicon's rows, they give the same again.
    pub fn options(&self, gap: &Gap, proposal: &Proposal) -> (Vec<TableOption>, LeftOut) {
        let is_corrected = matches!(proposal.authority, Authority::Correction(_));
        let is_forced = proposal.candidates.iter().any(|candidate| candidate.unscaled().is_forced());
        let (mut options, left_out) = match gap.kind {
            _ if is_forced => self.forced(gap, proposal),
            GapKind::Unknown => self.for_unknown_word(gap, proposal),
            _ if is_corrected => self.forced(gap, proposal),
            _ => Default::default(),
        };
        if is_corrected {
            options
                .iter_mut()
                .filter(|option| option.origin == Origin::Lexicon)
                .for_each(|option| option.origin = Origin::Correction);
        }
        self.add_forbidden(gap, proposal, &mut options);
        (options, left_out)
    }

    /// The word's translations, and exactly one option for the copy.
    fn for_unknown_word(&self, gap: &Gap, proposal: &Proposal) -> (Vec<TableOption>, LeftOut) {
        let (mut options, mut copy, mut left_out) = (Vec::new(), None, Vec::new());
        for mut option in self.scored(proposal) {
            if !self.is_copy(gap, &option) && !option.is_withheld() {
                match self.spelled(gap, &option.target) {
                    Ok(target) => option.target = target,
                    Err(reason) => left_out.push((reason, std::mem::take(&mut option.target))),
                }
            }
            if self.is_copy(gap, &option) {
                copy.get_or_insert(option.scores);
            } else if !option.is_withheld() && !option.target.is_empty() {
                options.push(option);
            }
        }
        rank(&mut options);
        let limit = self.most_options.unwrap_or(if proposal.authority == Authority::Model {
            DEFAULT_OPTIONS
        } else {
            usize::MAX
        });
        left_out.extend(
            options.drain(limit.min(options.len())..).map(|option| (Reason::OverLimit, option.target)),
        );
        let scores = self.scores_of_copy(gap, options.first(), copy);
        let itself =
            proposal.candidates.iter().find(|candidate| candidate.is_copy() || candidate.target == gap.word);
        let confidence = itself.map_or(0.0, |copy| copy.confidence);
        options.push(TableOption { scores, confidence, ..TableOption::new(&gap.word, 0.0, Origin::Copy) });
        rank(&mut options);
        (options, left_out)
    }

    fn scored(&self, proposal: &Proposal) -> Vec<TableOption> {
        let (stated, mut ranked): (Vec<&Candidate>, Vec<&Candidate>) =
            proposal.candidates.iter().partition(|candidate| candidate.stated.is_some());
        if self.most_options.is_none() {
            prune(&mut ranked);
        }
        let mut options = scale(&ranked, self.balance, self.priors);
        // The copy can have no entry then, so a word that is best copied must have none at all.
        if self.drops_or_marks_copies
            && options
                .iter()
                .max_by(|a, b| a.scores.direct.total_cmp(&b.scores.direct))
                .is_some_and(TableOption::is_copy)
        {
            options.clear();
        }
        options.extend(stated.into_iter().map(Candidate::unscaled));
        options
    }

    /// Where Moses would drop or mark the word, a user's row for the word itself needs an entry.
    fn is_copy(&self, Gap { word, .. }: &Gap, option: &TableOption) -> bool {
        (option.target == *word && !(self.drops_or_marks_copies && option.origin == Origin::Lexicon))
            || (option.is_copy() && loose_key(&option.target, self.casing) == loose_key(word, self.casing))
    }

    fn spelled(&self, gap: &Gap, target: &str) -> Result<String, Reason> {
        let target = tokenised(&gap.word, target, self.vocabulary).ok_or(Reason::AttachedMark)?;
        self.checked(self.vocabulary.targets.known_spelling(&target))
    }

    fn checked(&self, target: String) -> Result<String, Reason> {
        match () {
            () if !is_offered(&target) => Err(Reason::Reserved),
            () if self.system.syntax.codec.encode(&target).is_none() => Err(Reason::Encoding),
            () => Ok(target),
        }
    }

    fn scores_of_copy(&self, gap: &Gap, best: Option<&TableOption>, proposed: Option<Scores>) -> Scores {
        match best.map(|best| best.scores) {
            None => Scores::both(1.0),
            _ if self.drops_or_marks_copies || (!self.offers_copy && gap.class != Class::Number) => {
                Scores::both(0.0)
            }
            Some(Scores { direct, inverse }) => {
                proposed.unwrap_or(Scores { direct: COPY_SHARE * direct, inverse: COPY_SHARE * inverse })
            }
        }
    }
}
