//! The `export` command: writes a model's bilingual vectors as two word2vec files.
//!
//! `source.vec` and `target.vec` (or `.bin`) hold the words of the two languages in one space, where
//! a word lies near its translations. Other tools can then use what `train` learned.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::formats::vectors::{Format, push_row, write_header};
use crate::induction::EmbeddedWords;
use crate::io::{Output, OutputFolder};
use crate::parallel;
use crate::progress::Progress;
use crate::propose::Model;

/// One parallel task formats this many rows.
const ROWS_PER_TASK: usize = 256;
/// This many tasks are done before their bytes are written, which limits the memory.
const TASKS_PER_BATCH: usize = 32;

/// Writes a model's bilingual vectors to `folder`. Returns the paths of the source's and the target's file.
/// Fails if the model was trained without vectors.
pub fn export(
    model_path: &Path,
    format: Format,
    folder: &Path,
    progress: &dyn Progress,
) -> Result<[PathBuf; 2]> {
    let model = Model::open(model_path)?;
    let space = model.require_vector_model()?.space();
    let extension = if format == Format::Text { "vec" } else { "bin" };

    // An output folder keeps a ledger for each kind of result, and publishing replaces the earlier files of
    // the same kind. The extension serves as the kind, so a text export does not remove a binary one. The
    // last argument lists the inputs, which no output may replace.
    let folder = OutputFolder::open(folder, extension, &[model_path.to_owned()])?;
    let paths = ["source", "target"].map(|side| folder.join(format!("{side}.{extension}")));

    let mut outputs = Vec::new();
    for (side, path) in [&space.source, &space.target].into_iter().zip(&paths) {
        // This fails early if the file would replace the model or a file of the user's.
        folder.claim(path)?;
        outputs.push(write_side(side, format, path, progress)?);
    }
    folder.publish(outputs)?;
    Ok(paths)
}

/// Writes the vectors of one language. The file appears only when the caller publishes it.
fn write_side(side: &EmbeddedWords, format: Format, path: &Path, progress: &dyn Progress) -> Result<Output> {
    progress.begin(&format!("writing {}", path.display()), side.words.len() as u64);
    let mut output = Output::create(path)?;
    // `fill` runs the closure, and adds the file's path to any error.
    output.fill(|output| write_header(output, side.words.len(), side.dimension()))?;
    let row_count = side.words.len();
    let tasks: Vec<Range<usize>> = (0..row_count)
        .step_by(ROWS_PER_TASK)
        .map(|start| start..row_count.min(start + ROWS_PER_TASK))
        .collect();
    for batch in tasks.chunks(TASKS_PER_BATCH) {
        for (rows, bytes) in batch.iter().zip(parallel::map(batch, |rows| format_rows(side, format, rows))) {
            let bytes = bytes?;
            output.fill(|output| output.write_all(&bytes))?;
            progress.advance(rows.len() as u64);
        }
    }
    Ok(output)
}

fn format_rows(side: &EmbeddedWords, format: Format, rows: &Range<usize>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for row in rows.clone() {
        push_row(&mut bytes, format, side.words.get(row), &side.vector(row)?);
    }
    Ok(bytes)
}
