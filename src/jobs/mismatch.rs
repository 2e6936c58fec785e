//! Noticing a model that was trained for another system.

use crate::error::{Error, Result};
use crate::language::Languages;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::progress::Progress;
use crate::propose::Model;
use crate::store::words::Words;
use crate::text::{percent, tokens};

const ADVICE: &str = "train a model with this system's --ini";
/// So many of the table's frequent words are looked up; fewer than the least prove nothing.
const SAMPLE: usize = 500;
const LEAST_SAMPLE: usize = 50;
/// In percent. Two systems for one pair share most frequent words, and two languages only names and loans.
const SAME_LANGUAGE: f64 = 15.0;
const SAME_SYSTEM: f64 = 60.0;

pub fn check_model(
    model: &Model,
    stated: &Languages,
    table: &SystemVocabulary,
    progress: &dyn Progress,
) -> Result<()> {
    for (side, (own, stated)) in
        ["source", "target"].into_iter().zip(model.languages.sides().into_iter().zip(stated.sides()))
    {
        if let Some((own, stated)) = own.zip(stated).filter(|(own, stated)| !own.is_like(stated)) {
            return Err(Error::job(format!("the model's {side} language is {own}, not {stated}"), ADVICE));
        }
    }
    let is_word = |word: &&str| word.chars().count() > 2 && word.chars().all(char::is_alphabetic);
    let translated = (0..table.sources.len())
        .filter_map(|row| Some((table.sources.get(row), table.translations(row).next()?.0)));
    let pairs: Vec<(&str, &str)> =
        translated.filter(|(word, target)| is_word(word) && word != target).take(SAMPLE).collect();
    let (sources, targets) = match (
        model.candidate_model.as_ref().map(|candidate_model| candidate_model.vocabulary()),
        &model.vector_model,
    ) {
        (Some(vocabulary), _) => (&vocabulary.sources, vocabulary.targets.words()),
        (None, Some(vector_model)) => {
            (&vector_model.space().source.words, &vector_model.space().target.words)
        }
        (None, None) => return Ok(()),
    };
    let share = |known: &Words, words: Vec<&str>| {
        let found = words.iter().filter(|word| known.find(word).is_some()).count();
        if words.len() < LEAST_SAMPLE { 100.0 } else { percent(found, words.len()) }
    };
    let source_share = share(sources, pairs.iter().map(|pair| pair.0).collect());
    let target_share = share(targets, pairs.iter().flat_map(|pair| tokens(pair.1)).filter(is_word).collect());
    let (share, side) =
        if source_share <= target_share { (source_share, "source") } else { (target_share, "target") };
    let problem = format!(
        "the model knows only {share:.0}% of the table's frequent {side} words, so it seems to be for another system"
    );
    // A model that knows few words at all is small, not wrong.
    if share < SAME_LANGUAGE && sources.len().min(targets.len()) >= SAMPLE {
        return Err(Error::job(problem, ADVICE));
    }
    if share < SAME_SYSTEM {
        progress.note(&format!("{problem}; {ADVICE}"));
    }
    Ok(())
}
