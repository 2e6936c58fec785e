//! Notices when a model was trained for another system than the one that it is used with.
//!
//! The check compares the languages that the user states with the model's. Then it looks up the table's
//! frequent words, and their best translations, in the model. Two systems for one language pair share most
//! frequent words, while two languages share only names and loanwords. So a very low overlap on either side
//! is an error, and a middling one gets a note. A model with very few words gets the note in place of the
//! error.

use crate::error::{Error, Result};
use crate::language::Languages;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::progress::Progress;
use crate::propose::Model;
use crate::store::words::Words;
use crate::text::{percent, tokens};

const ADVICE: &str = "train a model with this system's --ini";
/// Up to this many of the table's most frequent words are looked up in the model. A model with fewer source
/// words or fewer target words than this is tiny.
const SAMPLE_SIZE: usize = 500;
/// A sample with fewer words than this proves nothing, and passes the check.
const MIN_SAMPLE_SIZE: usize = 50;
/// Words with fewer letters than this are left out of the sample, since many languages share them by chance.
const MIN_LETTERS: usize = 3;
/// A model that knows less than this percentage of the sample is for another language, unless it is tiny.
const SAME_LANGUAGE_PERCENT: f64 = 15.0;
/// A model that knows less than this percentage of the sample is probably for another system.
const SAME_SYSTEM_PERCENT: f64 = 60.0;

/// Fails if the model is for other languages than the user has `stated` or the `table`'s words show, and
/// leaves a note if it seems to be for another system.
pub fn check_model(
    model: &Model,
    stated: &Languages,
    table: &SystemVocabulary,
    progress: &dyn Progress,
) -> Result<()> {
    check_languages(&model.languages, stated)?;

    let (model_sources, model_targets) = if let Some(candidate_model) = &model.candidate_model {
        let vocabulary = candidate_model.vocabulary();
        (&vocabulary.sources, vocabulary.targets.words())
    } else if let Some(vector_model) = &model.vector_model {
        (&vector_model.space().source.words, &vector_model.space().target.words)
    } else {
        return Ok(());
    };

    let pairs = frequent_pairs(table);
    let sources: Vec<&str> = pairs.iter().map(|&(source, _)| source).collect();
    let targets: Vec<&str> =
        pairs.iter().flat_map(|&(_, target)| tokens(target)).filter(|word| is_distinctive(word)).collect();
    let source_percent = percent_known(&sources, model_sources);
    let target_percent = percent_known(&targets, model_targets);

    let known_percent = source_percent.min(target_percent);
    let side = if source_percent <= target_percent { "source" } else { "target" };
    let problem = format!(
        "the model knows only {known_percent:.0}% of the table's frequent {side} words, so it seems to be for another system"
    );
    // A model with few words has a low overlap even if it is for the right language.
    let is_tiny = model_sources.len().min(model_targets.len()) < SAMPLE_SIZE;
    if known_percent < SAME_LANGUAGE_PERCENT && !is_tiny {
        return Err(Error::job(problem, ADVICE));
    }
    if known_percent < SAME_SYSTEM_PERCENT {
        progress.note(&format!("{problem}; {ADVICE}"));
    }
    Ok(())
}

/// Fails if the model and the user name different languages for one side. Codes that may stand for one
/// language, such as "nb" and "no", are not different.
fn check_languages(of_model: &Languages, stated: &Languages) -> Result<()> {
    for (side, trained, stated) in [
        ("source", &of_model.source_lang, &stated.source_lang),
        ("target", &of_model.target_lang, &stated.target_lang),
    ] {
        if let (Some(trained), Some(stated)) = (trained, stated)
            && !trained.is_like(stated)
        {
            return Err(Error::job(
                format!("the model's {side} language is {trained}, not {stated}"),
                ADVICE,
            ));
        }
    }
    Ok(())
}

/// Samples the table's most frequent words with their best translations. It skips words that are not
/// distinctive, and those whose best translation is the word itself.
fn frequent_pairs(table: &SystemVocabulary) -> Vec<(&str, &str)> {
    let pairs = (0..table.sources.len())
        .filter_map(|row| Some((table.sources.get(row), table.translations(row).next()?.0)));
    pairs.filter(|(source, target)| is_distinctive(source) && source != target).take(SAMPLE_SIZE).collect()
}

/// Whether a word says something about its language, unlike numbers, punctuation and very short words.
fn is_distinctive(word: &str) -> bool {
    word.chars().count() >= MIN_LETTERS && word.chars().all(char::is_alphabetic)
}

/// Returns the percentage of the `sample` that is `known`, ignoring case. A sample that is too small to judge
/// gives 100.
fn percent_known(sample: &[&str], known: &Words) -> f64 {
    if sample.len() < MIN_SAMPLE_SIZE {
        return 100.0;
    }
    percent(sample.iter().filter(|word| known.find(word).is_some()).count(), sample.len())
}
