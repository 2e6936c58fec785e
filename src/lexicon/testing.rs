//! Small values of the plain types, for unit tests.

use std::sync::Arc;

use super::vocabulary::{PairStatistics, SystemVocabulary, VocabularyBuilder};
use super::{Authority, CaseRule, Instruction, MatchRule, Origin, TableOption};
use crate::language::Languages;
use crate::ngrams::TargetWords;
use crate::text::tokens;

/// Makes a system's vocabulary from `pairs` such as `Haus=house Haustür=house_door`, where `_` in a target is
/// a space. Each pair has the probability 1 and was seen nine times. The language model knows their targets,
/// and the words of `more_targets`.
pub fn vocabulary(pairs: &str, more_targets: &str) -> Arc<SystemVocabulary> {
    // The builder keeps at most this many source words.
    let mut builder = VocabularyBuilder::new(1000);
    for (source, target) in pairs.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        let statistics = PairStatistics { probability: 1.0, inverse: 1.0, lexical: 1.0, count: 9.0 };
        builder.add(source, 9.0, [(&*target.replace('_', " "), statistics)]);
    }
    let targets =
        TargetWords::from_counts(builder.target_counts().chain(tokens(more_targets).map(|word| (word, 1.0))));
    Arc::new(builder.finish(targets))
}

/// Makes a pair of languages from their codes. An empty code leaves that language unknown.
pub fn languages(source: &str, target: &str) -> Languages {
    Languages { source_lang: source.parse().ok(), target_lang: target.parse().ok() }
}

/// Makes a termbase's instruction to translate `source` as `target`, without a flag on whether case matters.
pub fn term(source: &str, target: &str) -> Instruction {
    let options = vec![TableOption::stated(target, Origin::Term)];
    Instruction::new(source.into(), Authority::Termbase, MatchRule::Term(CaseRule::Unstated), options)
}
