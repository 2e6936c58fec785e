//! Refits the word penalty on a dev set.
//!
//! New options change how long translations are: one unknown compound may become three words. A system
//! that was tuned without them then writes too much. This module augments the system for the dev set, decodes
//! the dev set (`dev_decoder.rs`), and moves the word penalty's weight until the
//! output is about as long as the reference. Without a reference, it aims at the length of the output of the
//! *baseline*, which is the user's system without new options.

use std::path::Path;
use std::sync::Arc;

use super::dev_decoder::{DevDecoder, check_embedded_decoder};
use super::settings::{Augmentation, Augmenting};
use crate::error::{Error, Result};
use crate::io::ScratchFolder;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::moses::ini::Ini;
use crate::moses::system::System;
use crate::moses::write::Layout;
use crate::progress::Silent;

/// The weight is moved at most this many times.
const MOST_STEPS: usize = 4;
/// The *excess* is ln(output length / wanted length), so 0.01 means about 1% too long. An excess nearer to
/// zero than this needs no step.
const NEGLIGIBLE_EXCESS: f32 = 0.002;
/// The step that corrects an excess smaller than this is trusted without decoding again.
const SMALL_EXCESS: f32 = 0.01;
/// The excess usually falls by this much when the word penalty's weight rises by
/// [`System::table_weight`].
const USUAL_SLOPE: f32 = 0.15;
/// A measured slope, in the unit of [`USUAL_SLOPE`], is taken to be at least this, so that noise cannot cause
/// a huge step.
const LEAST_SLOPE: f32 = 0.03;

impl Augmentation<'_> {
    /// Returns the word penalty's old and new weight. It returns `None` without a dev set, and also, with a
    /// note, if [`Self::choose_decoder`] finds an obstacle.
    pub(super) fn refit_length(&self, vocabulary: &SystemVocabulary) -> Result<Option<[f32; 2]>> {
        // `system` is the opened system, and `job.system` holds the user's settings for it.
        let Self { job, ref system, progress, .. } = *self;
        let syntax = &system.syntax;
        let Some(dev) = job.dev.read(syntax, progress)? else { return Ok(None) };
        let (decoded_system, decoder) = match self.choose_decoder() {
            Ok(choice) => choice,
            Err(obstacle) => {
                progress.note(&format!("the weights stay as they are: {obstacle}"));
                return Ok(None);
            }
        };
        // The dev set must be tokenised, escaped and cased like the table, unless the user gave `--as-is`.
        let unknown = dev.source.tokens_outside(&vocabulary.sources, syntax);
        dev.check_preparation(&unknown, vocabulary, syntax, job.system.as_is, progress)?;

        let scratch = ScratchFolder::new()?;
        let source = &dev.source.path;
        let wanted_length = match (&dev.reference, &decoded_system.ini) {
            (Some(reference), _) => reference.length(syntax),
            // With a step of zero, this is the length of the baseline's own output.
            (None, Some(ini)) => {
                decoder.with_lengths(ini.clone(), &dev.source, progress, |length| length(0.0))?
            }
            (None, None) => 0,
        };
        if wanted_length == 0 {
            return Err(Error::in_file(
                source,
                "the dev set has no words to fit a length on",
                "give some hundred sentences",
            ));
        }

        let augmented = self.ini_augmented_for(decoded_system, source, &scratch)?;
        let distance = decoder.with_lengths(augmented, &dev.source, progress, |length_after| {
            let excess_after =
                |step: f32| Ok((length_after(step)?.max(1) as f32 / wanted_length as f32).ln());
            find_zero(excess_after, system.table_weight())
        })?;
        let old_weight = system.weight_of("WordPenalty");
        Ok(Some([old_weight, old_weight + distance]))
    }

    /// Returns the system to decode and the decoder for it, or why the length cannot be refitted. The
    /// embedded decoder is the first choice, and the user's Moses the second. The last is the embedded
    /// decoder on the text form of a binarised table, without any reordering table that has no such form,
    /// which hardly changes the length.
    fn choose_decoder(&self) -> std::result::Result<(Arc<System>, DevDecoder<'_>), String> {
        let system = &self.system;
        let ini = system.ini.as_ref().ok_or("there is no ini")?;
        let has_word_penalty = ini.features().iter().any(|feature| feature.kind == "WordPenalty");
        if system.table_weight() == 0.0 || !has_word_penalty {
            return Err("the ini has no word penalty, or no positive weight for its table".into());
        }

        let Err(obstacle) = check_embedded_decoder(system) else {
            return Ok((Arc::clone(system), DevDecoder::Embedded));
        };
        if let Some(moses) = &system.aids.moses {
            return Ok((Arc::clone(system), DevDecoder::Moses(moses)));
        }
        match with_readable_tables(system) {
            Ok(Some(readable)) => {
                check_embedded_decoder(&readable)?;
                Ok((Arc::new(readable), DevDecoder::Embedded))
            }
            Ok(None) => Err(format!("{obstacle}; with --moses, Moses decodes the dev set")),
            Err(error) => Err(error.to_string()),
        }
    }

    /// Augments a `system` for the dev set's source in a scratch folder, and returns the new ini.
    fn ini_augmented_for(
        &self,
        system: Arc<System>,
        dev_source: &Path,
        scratch: &ScratchFolder,
    ) -> Result<Ini> {
        self.progress.begin("augmenting for the dev set", 0);
        // `filter` keeps only the entries that the dev set can use. `dev` is cleared, so that this inner run
        // does not refit the length in its turn.
        let layout = Layout { filter: true, ..Layout::default() };
        let job = &Augmenting {
            layout,
            review: None,
            translation: None,
            dev: Default::default(),
            ..self.job.clone()
        };
        let folder = scratch.join("dev");
        Augmentation { job, system, domain_model: self.domain_model, seed: self.seed, progress: &Silent }
            .run(&[dev_source.to_owned()], &folder, Default::default())?;
        Ini::read(&folder.join("moses.ini"))
    }
}

/// Returns the system with the text form of its main table, and without the reordering tables that are only
/// binarised. Returns `None` if the user has named no text form.
fn with_readable_tables(system: &System) -> Result<Option<System>> {
    let Some(with_text) = system.with_text_tables()? else { return Ok(None) };
    let Some(mut ini) = with_text.ini.clone() else { return Ok(None) };
    for binarised in with_text.reorderings.iter().filter(|table| !table.is_text) {
        ini.remove_feature(&binarised.feature);
    }
    with_text.with_ini(ini).map(Some)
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
