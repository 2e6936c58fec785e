//! Gathers each source term's targets from all concepts, and makes one [`Instruction`] of them.
//!
//! A target's status becomes its option's score. A target that some concept prefers gets 1. Otherwise one
//! that some concept forbids gets 0. The rest are admitted, and get 1 too, unless the source also has a
//! preferred target: then they get [`UNUSED_SCORE`], which keeps them from the decoder without ruling them
//! out.

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::concept::Concept;
use crate::formats::sheet::TermStatus;
use crate::lexicon::{Authority, CaseRule, Instruction, MatchRule, Origin, TableOption, UNUSED_SCORE, rank};

/// What the concepts so far say about each source term, in the order in which the sources came.
#[derive(Default)]
pub(super) struct TargetsBySource(IndexMap<String, SourceTargets, RandomState>);

/// What all concepts say about one source term.
#[derive(Default)]
struct SourceTargets {
    /// A target is listed once for each concept that has it, perhaps with different statuses.
    targets: Vec<(String, TermStatus)>,
    /// Whether some concept leaves the source untranslated.
    is_never_translated: bool,
    /// Whether the term's case must match in a text.
    case: CaseRule,
}

impl TargetsBySource {
    /// Pairs every source term of the concept with every target term. If the concept says that its terms are
    /// never translated, only that is noted, and its targets are ignored.
    pub fn add(&mut self, concept: Concept) {
        let is_never_translated = concept.is_never_translated();
        for source in concept.sources {
            let gathered = self.0.entry(source.text).or_default();
            // A stated rule beats an unstated one, and "case-sensitive" beats "case-insensitive".
            gathered.case = gathered.case.max(source.flags.case);
            if is_never_translated {
                gathered.is_never_translated = true;
            } else {
                gathered
                    .targets
                    .extend(concept.targets.iter().map(|term| (term.text.clone(), term.flags.status)));
            }
        }
    }

    pub fn into_instructions(self) -> Vec<Instruction> {
        self.0.into_iter().map(|(source, gathered)| gathered.into_instruction(source)).collect()
    }
}

impl SourceTargets {
    fn with_status(&self, wanted: TermStatus) -> impl Iterator<Item = &String> {
        self.targets.iter().filter(move |(_, status)| *status == wanted).map(|(target, _)| target)
    }

    fn into_instruction(self, source: String) -> Instruction {
        // A concept leaves the source untranslated and none offers a translation, so the source becomes a
        // word to keep. Forbidden targets then need no options.
        if self.is_never_translated && self.targets.iter().all(|(_, status)| *status == TermStatus::Forbidden)
        {
            return Instruction::to_keep(source, Authority::Termbase, self.case);
        }

        let has_preferred = self.with_status(TermStatus::Preferred).next().is_some();
        let forbidden: HashSet<&String> = self.with_status(TermStatus::Forbidden).collect();
        let mut options = Vec::new();
        for (target, status) in &self.targets {
            // If one concept forbids a target, that overrules another that admits it, but not one that
            // prefers it.
            let score: f32 = if *status == TermStatus::Preferred {
                1.0
            } else if forbidden.contains(target) {
                0.0
            } else if has_preferred {
                UNUSED_SCORE
            } else {
                1.0
            };
            let confidence = f32::from(score > 0.0);
            options.push(TableOption { confidence, ..TableOption::new(target, score, Origin::Term) });
        }
        // One concept translates the source and another keeps it. So the source itself becomes an option with
        // a score and a confidence of 1, which is what `stated` gives, and the decoder may choose.
        if self.is_never_translated {
            options.push(TableOption::stated(&source, Origin::Term));
        }

        // This puts the best option first, and keeps only the best score of a repeated target.
        rank(&mut options);
        Instruction::new(source, Authority::Termbase, MatchRule::Term(self.case), options)
    }
}
