//! Refitting the word penalty, since new options change how long translations are.

use std::path::Path;

use super::{Augmentation, Augmenting};
use crate::error::{Error, Result};
use crate::io::Scratch;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::moses::decoder::{Config, Decoder};
use crate::moses::ini::Ini;
use crate::moses::write::{Form, Layout};
use crate::progress::{Progress, Silent};

/// A length is as good as found by a search that is far quicker than most inis ask for.
const SEARCH: [(&str, &str); 3] =
    [("search-algorithm", "1"), ("cube-pruning-pop-limit", "100"), ("stack", "100")];
const MOST_STEPS: usize = 4;
/// In logarithms of a ratio of lengths: what needs no step, and what needs just one more.
const CLOSE: (f32, f32) = (0.002, 0.01);
/// How that logarithm falls with the weight, in units of the table's weight: as a rule, and at least.
const SLOPES: (f32, f32) = (0.15, 0.03);

impl Augmentation<'_> {
    /// The word penalty's old and new weight, if there is a dev set and the embedded decoder can run the system.
    pub(super) fn refit_length(&self, vocabulary: &SystemVocabulary) -> Result<Option<[f32; 2]>> {
        let Self { job, ref system, progress, .. } = *self;
        let syntax = &system.syntax;
        let Some(dev) = job.dev.read(syntax, progress)? else { return Ok(None) };
        let (baseline, table_weight) = match self.decodable() {
            Ok(decodable) => decodable,
            Err(why) => {
                return Ok(None).inspect(|_| progress.note(&format!("the weights stay as they are: {why}")));
            }
        };
        let unknown = dev.source.tokens_outside(&vocabulary.sources, syntax);
        dev.check_preparation(&unknown, vocabulary, syntax, job.system.as_is, progress)?;

        let (source, lines) = (&dev.source.path, &dev.source.lines);
        let wanted = match &dev.reference {
            Some(reference) => reference.length(syntax),
            None => Decoder::load(&baseline, source, lines, progress)?.length_after(0.0, progress)?,
        };
        if wanted == 0 {
            return Err(Error::in_file(
                source,
                "the dev set has no words to fit a length on",
                "give some hundred sentences",
            ));
        }
        let scratch = Scratch::new()?;
        let config = self.augmented_for(source, &scratch)?;
        let mut decoder = Decoder::load(&config, source, lines, progress)?;
        let excess =
            |step: f32| Ok((decoder.length_after(-step, progress)?.max(1) as f32 / wanted as f32).ln());
        let old = system.weight_of("WordPenalty");
        Ok(Some([old, old + find_zero(excess, table_weight)?]))
    }

    /// The baseline, and the sum of its table's weights.
    fn decodable(&self) -> std::result::Result<(Config, f32), String> {
        let ini = self.system.ini.as_ref().ok_or("there is no ini")?;
        let table_weight: f32 =
            self.system.main_table().weights.iter().flatten().map(|weight| weight.max(0.0)).sum();
        if table_weight == 0.0 || ini.features().iter().all(|feature| feature.kind != "WordPenalty") {
            return Err("the ini has no word penalty, or no positive weight for its table".into());
        }
        if self.system.syntax.codec != Default::default() {
            return Err("the embedded decoder reads only UTF-8".into());
        }
        Ok((quick(ini.clone()).map_err(|error| error.to_string())?, table_weight))
    }

    fn augmented_for(&self, source: &Path, scratch: &Scratch) -> Result<Config> {
        self.progress.begin("augmenting for the dev set", 0);
        let layout = Layout { form: Some(Form::Merged), filter: true, ..Layout::default() };
        let job = &Augmenting { layout, review: None, dev: Default::default(), ..self.job.clone() };
        let quiet: &dyn Progress = &Silent;
        Augmentation { job, system: self.system.clone(), progress: quiet, ..*self }
            .run(&[source.to_owned()], &scratch.join("dev"))?;
        quick(Ini::read(&scratch.join("dev").join("moses.ini"))?)
    }
}

fn quick(mut ini: Ini) -> Result<Config> {
    SEARCH.iter().for_each(|(section, value)| ini.replace(section, &[value.to_string()]));
    ini.replace("n-best-list", &[]);
    ini.replace("input-file", &[]);
    Config::new(&ini)
}

/// By the secant method. `after` takes a step, and returns the value there, which falls with the step.
fn find_zero(mut after: impl FnMut(f32) -> Result<f32>, unit: f32) -> Result<f32> {
    let (mut total, mut value, mut slope) = (0.0, after(0.0)?, SLOPES.0 / unit);
    for nth in 1..=MOST_STEPS {
        if value.abs() < CLOSE.0 {
            break;
        }
        let step = (value / slope).clamp(-unit, unit);
        total += step;
        if value.abs() < CLOSE.1 || nth == MOST_STEPS {
            break;
        }
        let next = after(step)?;
        (slope, value) = (((value - next) / step).max(SLOPES.1 / unit), next);
    }
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zero_of_a_line_is_found() {
        let mut at = 0.0;
        let after = |step| {
            at += step;
            Ok(0.06 - 0.4 * at)
        };
        assert!((find_zero(after, 0.2).unwrap() - 0.15).abs() < 1e-5);
    }
}
