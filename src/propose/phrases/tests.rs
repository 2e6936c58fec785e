//! Tests the composer as a whole, on a made-up table. Its adjectives `red..` follow their nouns `wine..` in
//! the target, its nouns in "-ssa" imply the preposition "in", and two of its nouns form a closed compound.

use std::sync::Arc;

use super::{Composer, WordTranslations};
use crate::language::{Languages, StopWords};
use crate::lexicon::entries::{EntriesBySource, RelativeWeights, TableEntries};
use crate::lexicon::{GapKind, PhraseMap};
use crate::progress::Silent;
use crate::propose::testing::{aligned_pair, vocabulary};
use crate::propose::{CandidateModel, Model, Policy, Proposer, UserInstructions};
use crate::scoring::Weights;
use crate::text::tokens;

/// Returns a proposer whose model has learned from the made-up table.
fn proposer() -> Proposer {
    let mut words = String::new();
    let mut pairs = Vec::new();
    let suffixes: Vec<String> =
        ('a'..='j').flat_map(|one| ('a'..='j').map(move |other| format!("{one}{other}"))).collect();
    for suffix in &suffixes {
        words += &format!("red{suffix}=tint{suffix} wine{suffix}=vin{suffix} cup{suffix}=cop{suffix} ");
        let [adjective, noun, head] = ["red", "wine", "cup"].map(|stem| format!("{stem}{suffix}"));
        pairs.push(aligned_pair(
            &format!("{adjective} {noun}"),
            &format!("vin{suffix} tint{suffix}"),
            [0b10, 0b01],
        ));
        pairs.push(aligned_pair(&format!("{noun} {head}"), &format!("vin{suffix}scop{suffix}"), [0b1, 0b1]));
        pairs.push(aligned_pair(&noun, &format!("vin{suffix}"), [0b1, 0]));
        pairs.push(aligned_pair(&format!("{noun}ssa"), &format!("in vin{suffix}"), [0b11, 0]));
    }
    // The commonest target words count as function words.
    let vocabulary = vocabulary(&words, &("in de la ".repeat(100) + "vinbbscopcc"));
    let candidate_model = CandidateModel::learn(vocabulary, None, Some(&pairs), None, 1, &Silent).unwrap();
    let model = Model {
        languages: Languages::default(),
        vector_model: None,
        candidate_model: Some(Arc::new(candidate_model)),
        forbidden: Arc::default(),
        excerpt: None,
        language_models: None,
        is_format_1: false,
    };
    Proposer::new(Some(model), None, UserInstructions::default(), Policy::default())
}

/// Returns the targets of this `kind` that are composed for the whole `sentence`, the likeliest first.
/// `table` has the entries that the survey would have kept, and `forced` a word with a term.
fn composed(sentence: &str, kind: GapKind, table: &[(&str, &str)], forced: &str) -> Vec<String> {
    let entry = |&(source, target): &(&str, &str)| {
        (
            source.into(),
            TableEntries { count: 5.0, options: vec![(target.into(), -1.0)], ..TableEntries::default() },
        )
    };
    let entries: EntriesBySource = table.iter().map(entry).collect();
    let word =
        |source| WordTranslations { source, entries: &entries[source], options: Vec::new(), rejected: &[] };
    let words: Vec<WordTranslations<'_>> = tokens(sentence).map(word).collect();

    let proposer = proposer();
    let forced: PhraseMap<()> = tokens(forced).map(|word| (word.to_owned(), ())).collect();
    let stop_words = StopWords::default();
    let relative_weights = RelativeWeights { language_model: 0.5, word: 1.0, phrase: 0.1 };
    let composer =
        Composer::new(&proposer, &entries, &forced, &stop_words, Weights::fitted(), relative_weights)
            .unwrap();
    let proposals =
        composer.compose(&words, &[tokens(sentence).collect()], 4, |gap, proposal| (gap, proposal));

    let of_sentence = proposals.into_iter().filter(|(gap, _)| gap.word == sentence && gap.kind == kind);
    of_sentence.flat_map(|(_, proposal)| proposal.candidates).map(|candidate| candidate.target).collect()
}

const RED_WINE: [(&str, &str); 2] = [("redaa", "tintaa"), ("winebb", "vinbb")];

#[test]
fn a_span_takes_the_order_of_the_tables_own() {
    assert_eq!(composed("redaa winebb", GapKind::Span, &RED_WINE, "")[0], "vinbb tintaa");
}

#[test]
fn a_span_with_an_entry_or_with_a_forced_word_is_no_gap() {
    let with_entry = [RED_WINE[0], RED_WINE[1], ("redaa winebb", "rioja")];
    assert!(composed("redaa winebb", GapKind::Span, &with_entry, "").is_empty());
    assert!(composed("redaa winebb", GapKind::Span, &RED_WINE, "winebb").is_empty());
}

#[test]
fn an_ending_brings_its_frame() {
    assert_eq!(composed("cupccssa", GapKind::Frame, &[("cupccssa", "copcc")], ""), ["in copcc"]);
}

#[test]
fn a_compound_is_offered_only_if_the_target_language_has_it() {
    let table = [("winebb", "vinbb"), ("cupcc", "copcc"), ("cupdd", "copdd")];
    assert!(composed("winebb cupcc", GapKind::Span, &table, "").contains(&"vinbbscopcc".to_owned()));
    assert!(composed("winebb cupdd", GapKind::Span, &table, "").iter().all(|target| target.contains(' ')));
}
