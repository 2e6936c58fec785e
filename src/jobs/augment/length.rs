//! Refits the word penalty on a dev set.
//!
//! New options change how long translations are: one unknown compound may become three words. A system
//! that was tuned without them then writes too much. This module augments the system for the dev set, decodes
//! the dev set with the embedded decoder (`moses/decoder/`), and moves the word penalty's weight until the
//! output is about as long as the reference. Without a reference, it aims at the length of the output of the
//! *baseline*, which is the user's system without new options.

use std::path::Path;

use super::settings::{Augmentation, Augmenting};
use crate::error::{Error, Result};
use crate::io::ScratchFolder;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::moses::decoder::{Decoder, DecoderConfig};
use crate::moses::ini::Ini;
use crate::moses::write::{Form, Layout};
use crate::progress::Silent;

/// Moses' settings for cube pruning with small stacks. That is far quicker than the search that most inis ask
/// for, and its output has nearly the same length.
pub const QUICK_SEARCH: [(&str, &str); 3] =
    [("search-algorithm", "1"), ("cube-pruning-pop-limit", "100"), ("stack", "100")];
/// The weight is moved at most this many times.
const MOST_STEPS: usize = 4;
/// The *excess* is ln(output length / wanted length), so 0.01 means about 1% too long. An excess nearer to
/// zero than this needs no step.
const NEGLIGIBLE_EXCESS: f32 = 0.002;
/// The step that corrects an excess smaller than this is trusted without decoding again.
const SMALL_EXCESS: f32 = 0.01;
/// The excess usually falls by this much when the word penalty's weight rises by
/// [`Augmentation::table_weight`].
const USUAL_SLOPE: f32 = 0.15;
/// A measured slope, in the unit of [`USUAL_SLOPE`], is taken to be at least this, so that noise cannot cause
/// a huge step.
const LEAST_SLOPE: f32 = 0.03;

impl Augmentation<'_> {
    /// Returns the word penalty's old and new weight. It returns `None` without a dev set, and also, with a
    /// note, if [`Self::baseline_config`] finds an obstacle.
    pub(super) fn refit_length(&self, vocabulary: &SystemVocabulary) -> Result<Option<[f32; 2]>> {
        // `system` is the opened system, and `job.system` holds the user's settings for it.
        let Self { job, ref system, progress, .. } = *self;
        let syntax = &system.syntax;
        let Some(dev) = job.dev.read(syntax, progress)? else { return Ok(None) };
        let baseline = match self.baseline_config() {
            Ok(baseline) => baseline,
            Err(obstacle) => {
                progress.note(&format!("the weights stay as they are: {obstacle}"));
                return Ok(None);
            }
        };
        // The dev set must be tokenised, escaped and cased like the table, unless the user gave `--as-is`.
        let unknown = dev.source.tokens_outside(&vocabulary.sources, syntax);
        dev.check_preparation(&unknown, vocabulary, syntax, job.system.as_is, progress)?;

        let source = &dev.source.path;
        let lines = &dev.source.lines;
        let wanted_length = match &dev.reference {
            Some(reference) => reference.length(syntax),
            None => {
                // With a bonus of zero, this is the length of the baseline's own output.
                Decoder::load(&baseline, source, lines, progress)?.length_after_word_bonus(0.0, progress)?
            }
        };
        if wanted_length == 0 {
            return Err(Error::in_file(
                source,
                "the dev set has no words to fit a length on",
                "give some hundred sentences",
            ));
        }

        let scratch = ScratchFolder::new()?;
        let augmented = self.config_augmented_for(source, &scratch)?;
        let mut decoder = Decoder::load(&augmented, source, lines, progress)?;
        let excess_after = |step: f32| {
            // The word penalty's feature is minus the number of words, so raising its weight by `step` is a
            // bonus of `-step` for each word. The decoder adds it to the bonuses of earlier calls.
            let length = decoder.length_after_word_bonus(-step, progress)?;
            Ok((length.max(1) as f32 / wanted_length as f32).ln())
        };
        let old_weight = system.weight_of("WordPenalty");
        Ok(Some([old_weight, old_weight + find_zero(excess_after, self.system.table_weight())?]))
    }

    /// Returns the decoder's configuration for the user's system, or why the length cannot be refitted on it.
    fn baseline_config(&self) -> std::result::Result<DecoderConfig, String> {
        let ini = self.system.ini.as_ref().ok_or("there is no ini")?;
        let has_word_penalty = ini.features().iter().any(|feature| feature.kind == "WordPenalty");
        if self.system.table_weight() == 0.0 || !has_word_penalty {
            return Err("the ini has no word penalty, or no positive weight for its table".into());
        }
        if self.system.syntax.codec != Default::default() {
            return Err("the embedded decoder reads only UTF-8".into());
        }
        quick_config(ini.clone()).map_err(|error| error.to_string())
    }

    /// Augments the system for the dev set's source in a scratch folder, and returns the decoder's
    /// configuration for that.
    fn config_augmented_for(&self, dev_source: &Path, scratch: &ScratchFolder) -> Result<DecoderConfig> {
        self.progress.begin("augmenting for the dev set", 0);
        // `filter` keeps only the entries that the dev set can use. `dev` is cleared, so that this inner run
        // does not refit the length in its turn.
        let layout = Layout { form: Some(Form::Merged), filter: true, ..Layout::default() };
        let job = &Augmenting { layout, review: None, dev: Default::default(), ..self.job.clone() };
        let folder = scratch.join("dev");
        Augmentation { job, system: self.system.clone(), seed: self.seed, progress: &Silent }
            .run(&[dev_source.to_owned()], &folder)?;
        quick_config(Ini::read(&folder.join("moses.ini"))?)
    }
}

/// Returns the configuration for an ini with the quick search, and without its n-best list or input file.
fn quick_config(mut ini: Ini) -> Result<DecoderConfig> {
    for (section, value) in QUICK_SEARCH {
        ini.replace(section, &[value.to_owned()]);
    }
    ini.replace("n-best-list", &[]);
    ini.replace("input-file", &[]);
    DecoderConfig::new(&ini)
}

/// Finds by the secant method how far the weight must move for the excess to be zero. `excess_after` moves
/// the weight by a further step, and returns the excess there. No step is longer than `table_weight`. The
/// result is an estimate, since the excess after the last step need not have been measured.
fn find_zero(mut excess_after: impl FnMut(f32) -> Result<f32>, table_weight: f32) -> Result<f32> {
    let mut distance = 0.0;
    let mut excess = excess_after(0.0)?;
    let mut slope = USUAL_SLOPE / table_weight;
    for steps_taken in 1..=MOST_STEPS {
        if excess.abs() < NEGLIGIBLE_EXCESS {
            break;
        }
        let step = (excess / slope).clamp(-table_weight, table_weight);
        distance += step;
        if excess.abs() < SMALL_EXCESS || steps_taken == MOST_STEPS {
            break;
        }

        let new_excess = excess_after(step)?;
        slope = ((excess - new_excess) / step).max(LEAST_SLOPE / table_weight);
        excess = new_excess;
    }
    Ok(distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zero_of_a_line_is_found() {
        let mut distance = 0.0;
        let excess_after = |step| {
            distance += step;
            Ok(0.06 - 0.4 * distance)
        };
        // The line is zero at 0.06 / 0.4 = 0.15.
        assert!((find_zero(excess_after, 0.2).unwrap() - 0.15).abs() < 1e-5);
    }
}
