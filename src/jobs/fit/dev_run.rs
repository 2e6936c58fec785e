//! Augments and decodes one system's dev set, and turns the result into the fitter's training data.
//!
//! The fitter learns two sets of weights over the same features. The *score weights* give an option the score
//! that the decoder gets, and the *confidence weights* give a frame or a composed phrase its confidence.
//!
//! The decoder's n-best list tells which source words each stretch of a translation comes from. Looked up in
//! the lexicon, those pairs give the features of the new options that the translation uses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::expected_bleu::{BleuCounts, Hypothesis, NbestList};
use super::logistic::Example;
use crate::error::Result;
use crate::io::{ScratchFolder, read_lines};
use crate::jobs::augment::{Augmentation, Augmenting, Extras, QUICK_SEARCH};
use crate::jobs::decode::decode;
use crate::jobs::system_files::SystemFiles;
use crate::lexicon::entries::LONGEST_SPAN;
use crate::lexicon::{Lexicon, Origin};
use crate::metrics::{Bleu, Metric, Tokenizer};
use crate::moses::write::{Form, Layout};
use crate::parallel;
use crate::progress::Silent;
use crate::scoring::{Features, Weights};
use crate::text::escape::unescape;
use crate::text::tokens;

/// Moses' flags to print up to 100 different translations of each sentence, with their segmentation.
const NBEST_FLAGS: &str = "-n-best-list - 100 distinct -include-segmentation-in-n-best";
/// The confidence weights are fitted on only one sentence in this many, which still gives some ten thousand
/// examples for each system.
const CONFIDENCE_SAMPLING: usize = 3;

/// A system to fit on, with its model and its dev set. It must have a text table and no factors.
pub struct DevSystem {
    /// The system's moses.ini.
    pub ini: PathBuf,
    /// The model that `train` wrote for it.
    pub model: PathBuf,
    /// The dev set's source.
    pub source: PathBuf,
    /// The dev set's reference.
    pub reference: PathBuf,
}

/// The training data from one dev set, which was augmented with some weights and then decoded.
pub struct DevRun {
    /// The n-best list of each sentence, on which the score weights are fitted.
    pub lists: Vec<NbestList>,
    /// The options of frames and spans in a sample of the sentences, on which the confidence weights are
    /// fitted.
    pub composed_options: Vec<Example>,
}

impl DevRun {
    /// Augments the system for its dev set, with the options scored by `weights`, and decodes that set.
    pub fn of(dev: &DevSystem, weights: &Weights) -> Result<Self> {
        let job = Augmenting {
            model: Some(dev.model.clone()),
            system: SystemFiles { ini: Some(dev.ini.clone()), ..SystemFiles::default() },
            // `filter` keeps only those lines of the tables that the dev set can use.
            layout: Layout { form: Some(Form::Merged), filter: true, ..Layout::default() },
            ..Augmenting::default()
        };
        let augmentation = Augmentation {
            job: &job,
            system: Arc::new(job.system.require()?),
            domain_model: None,
            seed: 1,
            progress: &Silent,
        };
        let scratch = ScratchFolder::new()?;
        let folder = scratch.join("system");
        let texts = std::slice::from_ref(&dev.source);
        let (output, destination) = augmentation.claim_outputs(texts, &folder)?;
        let extras = Extras { trial_weights: Some(weights), ..Extras::default() };
        let lexicon = augmentation.run_into(texts, output, destination, extras)?.lexicon;
        let nbest_text = decode_nbest(&folder.join("moses.ini"), &dev.source)?;

        let sources = read_lines(&dev.source)?;
        let references = read_lines(&dev.reference)?;
        // Tuning scales a system's weights arbitrarily. Dividing scores by the sum of the main table's
        // positive weights makes them comparable between systems.
        let table_weight = augmentation.system.table_weight();
        let nbest_lines: Vec<&str> = nbest_text.lines().collect();
        // An n-best line starts with the number of its sentence.
        let lines_by_sentence = nbest_lines.chunk_by(|one, other| tokens(one).next() == tokens(other).next());
        let lists = parallel::map(
            lines_by_sentence.zip(sources.iter().zip(&references)),
            |(lines, (source, reference))| {
                lines
                    .iter()
                    .filter_map(|line| hypothesis(line, source, reference, &lexicon, table_weight))
                    .collect()
            },
        );

        let mut composed_options = Vec::new();
        for (source, reference) in sources.iter().zip(&references).step_by(CONFIDENCE_SAMPLING) {
            add_composed_options(source, reference, &lexicon, &mut composed_options);
        }
        Ok(Self { lists, composed_options })
    }
}

fn decode_nbest(ini: &Path, source: &Path) -> Result<String> {
    let mut arguments: Vec<String> = tokens(NBEST_FLAGS).map(str::to_owned).collect();
    for (name, value) in QUICK_SEARCH {
        arguments.extend([format!("-{name}"), value.to_owned()]);
    }
    arguments.extend([
        "-f".to_owned(),
        ini.display().to_string(),
        "-input-file".to_owned(),
        source.display().to_string(),
    ]);
    let mut output = Vec::new();
    decode(&arguments, &mut output, &Silent)?;
    Ok(String::from_utf8_lossy(&output).into_owned())
}

/// Reads an n-best line such as `0 ||| the house ||| LM0= -9 ... ||| -3.2 ||| 0=0 1-2=1`. The last field
/// pairs the positions of source words with those of their translations. The total score is divided by
/// `table_weight`. Returns `None` if the line is malformed, or names a position that its sentence lacks.
fn hypothesis(
    line: &str,
    source: &str,
    reference: &str,
    lexicon: &Lexicon,
    table_weight: f32,
) -> Option<Hypothesis> {
    let [_, translation, _, total, segmentation] = line.split("|||").collect::<Vec<_>>()[..] else {
        return None;
    };
    let source_words: Vec<&str> = tokens(source).collect();
    let target_words: Vec<&str> = tokens(translation).collect();

    let mut features = Features::default();
    for segment in tokens(segmentation) {
        let (source_range, target_range) = segment.split_once('=')?;
        let target = plain_phrase(&target_words, target_range)?;
        let options = lexicon.options_of(&plain_phrase(&source_words, source_range)?);
        if let Some(option_features) =
            options.iter().find(|option| option.target == target).and_then(|option| option.features.as_ref())
        {
            features.add_all(option_features);
        }
    }

    let mut counts = BleuCounts::default().map(f64::from);
    Bleu { tokenizer: Tokenizer::None, ..Bleu::default() }.count(
        translation.trim(),
        &[reference],
        &mut counts,
    );
    Some(Hypothesis {
        score: total.trim().parse::<f32>().ok()? / table_weight,
        features: features.values,
        counts: counts.map(|count| count as f32),
    })
}

/// Returns the plain text of the `words` at the positions that a `range` such as "3" or "3-5" names.
fn plain_phrase(words: &[&str], range: &str) -> Option<String> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let positions = first.parse::<usize>().ok()?..=last.parse::<usize>().ok()?;
    Some(unescape(&words.get(positions)?.join(" ")).into_owned())
}

/// Adds an example for each frame and each composed phrase that the lexicon offers somewhere in a sentence.
/// An example counts as right if the reference has the option's target anywhere, as whole words.
fn add_composed_options(source: &str, reference: &str, lexicon: &Lexicon, examples: &mut Vec<Example>) {
    let source = unescape(source);
    let words: Vec<&str> = tokens(&source).collect();
    let padded_reference = format!(" {} ", unescape(reference));
    for span in (1..=LONGEST_SPAN).flat_map(|length| words.windows(length)) {
        for option in lexicon.options_of(&span.join(" ")) {
            if matches!(option.origin, Origin::Frame | Origin::Phrase)
                && let Some(features) = &option.features
            {
                let is_right = padded_reference.contains(&format!(" {} ", option.target));
                examples.push(Example { features: features.values, is_right });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::TableOption;
    use crate::scoring::Feature;

    #[test]
    fn a_translation_has_the_features_of_the_new_options_that_it_uses() {
        let option = |target, feature| TableOption {
            features: Some(Box::new(Features::of(&[(feature, 1.0)]))),
            ..TableOption::new(target, 1.0, Origin::Phrase)
        };
        let mut lexicon = Lexicon::default();
        lexicon.entries.insert(
            "red wine".into(),
            vec![option("tinto vino", Feature::JoinBias), option("vino tinto", Feature::JoinSwapped)],
        );

        let line = "0 ||| el vino tinto  ||| LM0= -9 ||| -3 ||| 0=0 1-2=1-2";
        let found = hypothesis(line, "the red wine", "un vino tinto", &lexicon, 0.5).unwrap();
        // The total of -3 is divided by the table's weight of 0.5.
        assert_eq!(found.score, -6.0);
        assert_eq!(found.features, Features::of(&[(Feature::JoinSwapped, 1.0)]).values);
        // BLEU's counts: the matching 1- to 4-grams, all 1- to 4-grams, and the reference's length.
        assert_eq!(found.counts, [2.0, 1.0, 0.0, 0.0, 3.0, 2.0, 1.0, 0.0, 3.0]);
    }
}
