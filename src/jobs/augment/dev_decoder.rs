//! Measures how long a dev set's translation is under various word penalties, with the embedded decoder or
//! with the user's Moses.

use std::fs;
use std::path::Path;

use crate::error::{Error, Result};
use crate::io::ScratchFolder;
use crate::jobs::dev::DevFile;
use crate::moses::decoder::{Decoder, DecoderConfig};
use crate::moses::flags::Flags;
use crate::moses::ini::Ini;
use crate::moses::programs::{decode, read_for_moses};
use crate::moses::system::System;
use crate::progress::Progress;
use crate::text::byte_tokens;

/// Moses' settings for cube pruning with small stacks. That is far quicker than the search that most inis ask
/// for, and its output has nearly the same length.
pub const QUICK_SEARCH: [(&str, &str); 3] =
    [("search-algorithm", "1"), ("cube-pruning-pop-limit", "100"), ("stack", "100")];
/// These settings would make a decoder read another text, write files of the user's, or print more than
/// words.
const UNWANTED_SETTINGS: &str = "input-file n-best-list output-unknowns alignment-output-file output-search-graph \
    translation-details report-segmentation report-segmentation-enriched print-alignment-info output-hypo-score print-id";

/// The decoder that translates the dev set.
#[derive(Clone, Copy)]
pub enum DevDecoder<'a> {
    Embedded,
    Moses(&'a Path),
}

/// Raises the word penalty's weight by a further step, and returns the number of words in the translation.
pub type LengthAfter<'a> = &'a mut dyn FnMut(f32) -> Result<usize>;

impl DevDecoder<'_> {
    /// Loads the system of the `ini`, and lets `search` measure the lengths of its translations of `source`.
    pub fn with_lengths<T>(
        self,
        ini: Ini,
        source: &DevFile,
        progress: &dyn Progress,
        search: impl FnOnce(LengthAfter<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut ini = with_quick_search(ini)?;
        let Self::Moses(moses) = self else {
            let config = DecoderConfig::new(&ini)?;
            let mut decoder = Decoder::load(&config, &source.path, &source.lines, progress)?;
            // The word penalty's feature is minus the number of words, so raising its weight by `step` is a
            // bonus of `-step` for each word. The decoder adds it to the bonuses of earlier calls.
            return search(&mut |step| decoder.length_after_word_bonus(-step, progress));
        };

        ini.make_paths_absolute()?;
        let scratch = ScratchFolder::new()?;
        let ini_path = scratch.join("moses.ini");
        let text = read_for_moses(&source.path)?;
        let mut weight = System::from_ini(ini.clone())?.weight_of("WordPenalty");
        search(&mut |step| {
            weight += step;
            ini.set_word_penalty(weight);
            fs::write(&ini_path, ini.to_string()).map_err(Error::io(&ini_path))?;
            progress.begin("decoding the dev set with Moses", 0);
            let translations = decode(moses, &ini_path, &Flags::default(), &text)?;

            // A line that is empty in the dev set, for want of its reference, does not count.
            let pairs = translations.split(|&byte| byte == b'\n').zip(&source.lines);
            Ok(pairs
                .filter(|(_, source)| !source.is_empty())
                .map(|(line, _)| byte_tokens(line).count())
                .sum())
        })
    }
}

/// Fails with the reason if the embedded decoder cannot run the system.
pub fn check_embedded_decoder(system: &System) -> std::result::Result<(), String> {
    if system.syntax.codec != Default::default() {
        return Err("the embedded decoder reads only UTF-8".into());
    }
    let ini = system.ini.clone().ok_or("there is no ini")?;
    with_quick_search(ini)
        .and_then(|ini| DecoderConfig::new(&ini))
        .map(drop)
        .map_err(|error| error.to_string())
}

/// Gives a phrase-based system the quick search, and removes the [`UNWANTED_SETTINGS`].
fn with_quick_search(mut ini: Ini) -> Result<Ini> {
    if !System::from_ini(ini.clone())?.is_chart() {
        for (section, value) in QUICK_SEARCH {
            ini.replace(section, &[value.to_owned()]);
        }
    }
    for section in UNWANTED_SETTINGS.split_whitespace() {
        ini.replace(section, &[]);
    }
    Ok(ini)
}
