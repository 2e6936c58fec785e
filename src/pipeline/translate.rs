//! From a list of words to a lexicon, a batch at a time.

use std::io::Write;
use std::path::Path;

use super::model::Model;
use crate::error::{Error, Result};
use crate::io::{Blocks, Input};
use crate::lexicon::write_entry;
use crate::moses::escape::unescape;
use crate::progress::Progress;
use crate::propose::is_offered;
use crate::text::tokens;

const BATCH: usize = 3072;

#[derive(Default)]
pub struct Tally {
    pub words: usize,
    pub untranslated: usize,
}

/// Translates the first column of each line. Whatever has arrived is answered before more is
/// waited for, so a script can hold a dialogue with it.
pub fn translate(
    model: &Model,
    words: &Path,
    k: usize,
    out: &mut impl Write,
    progress: &dyn Progress,
) -> Result<Tally> {
    let mut blocks = Blocks::new(Input::open_text(words)?);
    blocks.input().announce(progress);
    let mut tally = Tally::default();
    while let Some(block) = blocks.next_available()? {
        let first_columns = block.text_lines(words)?.filter_map(|(_, line)| tokens(line).next());
        let plain: Vec<_> = first_columns.map(unescape).collect();
        for batch in plain.chunks(BATCH) {
            let batch: Vec<&str> = batch.iter().map(AsRef::as_ref).collect();
            let translations = model.space.translate(&batch, k, is_offered)?;
            tally.words += batch.len();
            tally.untranslated += translations.iter().filter(|candidates| candidates.is_empty()).count();
            let written = batch
                .iter()
                .zip(&translations)
                .try_for_each(|(word, candidates)| write_entry(out, word, candidates));
            written.and_then(|()| out.flush()).map_err(Error::standard_output)?;
        }
        blocks.input().report(progress);
    }
    Ok(tally)
}
