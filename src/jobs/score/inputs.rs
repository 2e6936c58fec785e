//! Reads the references and translations of `score`, by the conventions of sacreBLEU or multi-bleu.perl.
//!
//! With sacreBLEU, one file may hold several references, and standard input several systems, with tabs
//! between them. With multi-bleu.perl, a reference's name may stand for a numbered series of files, and the
//! text is read as bytes unless the user has chosen a tokeniser (`is_bytewise`). A *blank* is what Python,
//! and so sacreBLEU, takes for white space.

use std::path::{Path, PathBuf};

use super::settings::{Measuring, Style};
use crate::error::{Error, Result};
use crate::io::{Blocks, Input};
use crate::metrics::{Text, Tokenizer, is_blank};
use crate::moses::input::InputSyntax;
use crate::moses::paths::with_suffix;
use crate::progress::{Progress, Silent};
use crate::text::counted;

/// As in sacreBLEU, a text looks tokenised if at least this many of its lines end in " .".
const TOKENISED_LINES: usize = 100;
/// The start of Unicode's private use area, whose characters have no case and are not blank.
const PRIVATE_USE_START: u32 = 0xe000;

/// Reads one text for each reference from the files that the user has `named`. With a `--num-refs` above 1,
/// there must be just one file, and each of its columns is a reference.
pub fn read_references(job: &Measuring, named: &[PathBuf]) -> Result<Vec<Text>> {
    let paths =
        if job.printing.format == Style::MultiBleu { with_numbered_files(named) } else { named.to_vec() };
    let references_per_line = job.num_refs.map_or(1, |count| count.get().into());
    if references_per_line == 1 {
        return paths.iter().map(|path| read_text(job, path)).collect();
    }
    let [path] = &paths[..] else {
        return Err(Error::call(
            "--num-refs needs all references in one file",
            "leave it out if each reference has a file of its own",
        ));
    };
    split_columns(read_text(job, path)?, Some(references_per_line))
}

/// Reads one text for each system, under the name that sacreBLEU would show. Without `paths`, the
/// translations come from standard input.
pub fn read_translations(job: &Measuring, paths: &[PathBuf]) -> Result<Vec<Text>> {
    if paths.is_empty() {
        return read_standard_input(job);
    }
    // A paired test compares each system with the first, which is the baseline.
    let is_paired = job.resampling.is_paired();

    let mut texts = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        // In `-i baseline *.out`, the pattern may name the baseline again.
        if is_paired && index > 0 && *path == paths[0] {
            continue;
        }
        if paths[..index].contains(path) {
            return Err(Error::call(format!("{} is named twice", path.display()), "name each system once"));
        }
        let mut text = read_text(job, path)?;
        if is_paired && index == 0 {
            text.name = format!("Baseline: {}", text.name);
        }
        texts.push(text);
    }
    Ok(texts)
}

/// Reads a system from each column. They are named "System 1" and so on, but in a paired test the first
/// column is "Baseline", and the numbers start at the second.
fn read_standard_input(job: &Measuring) -> Result<Vec<Text>> {
    // multi-bleu.perl scores one system, and takes a tab for a space.
    let columns = job.is_bytewise().then_some(1);
    let mut texts = split_columns(read_text(job, Path::new("-"))?, columns)?;

    let first_number = if job.resampling.is_paired() { 0 } else { 1 };
    for (text, number) in texts.iter_mut().zip(first_number..) {
        text.name = if number == 0 { "Baseline".into() } else { format!("System {number}") };
    }
    Ok(texts)
}

/// Warns of translations that look tokenised, if BLEU is about to tokenise them again and the user has not
/// given `--force`.
pub fn note_tokenised(job: &Measuring, translations: &[Text], progress: &dyn Progress) -> Result<()> {
    let should_warn = !job.bleu.force
        && job.bleu().is_ok_and(|bleu| bleu.tokenizer != Tokenizer::None)
        && job.metrics()?.iter().any(|metric| metric.name() == "BLEU");
    if !should_warn {
        return Ok(());
    }
    for text in translations {
        if text.lines.iter().filter(|line| line.ends_with(" .")).count() >= TOKENISED_LINES {
            progress.note(&format!(
                "{} looks tokenised, so its BLEU is not comparable to published ones; --force accepts that",
                text.name
            ));
        }
    }
    Ok(())
}

/// Reads a file's lines, either as multi-bleu.perl sees their bytes, or decoded and without trailing blanks.
/// The path "-" stands for standard input.
fn read_text(job: &Measuring, path: &Path) -> Result<Text> {
    let mut lines = Vec::new();
    if job.is_bytewise() {
        Blocks::new(Input::open_text(path)?).for_each(&Silent, |block| {
            for (_, line) in block.lines() {
                lines.push(line.iter().copied().map(as_perl_sees_it).collect::<String>());
            }
            Ok(())
        })?;
    } else {
        let syntax = InputSyntax { codec: job.encoding.unwrap_or_default(), ..InputSyntax::default() };
        syntax.for_each_line(path, &Silent, |line| lines.push(line.trim_end_matches(is_blank).to_owned()))?;
    }
    Ok(Text { name: path.display().to_string(), lines })
}

/// Turns a byte into a character that behaves as the byte does in multi-bleu.perl. There, bytes beyond
/// ASCII and the four ASCII separators (0x1c to 0x1f) have no case and are not white space. As characters
/// they might have a case or be blank, so they are moved into the private use area.
fn as_perl_sees_it(byte: u8) -> char {
    if matches!(byte, 0x1c..=0x1f | 0x80..) {
        char::from_u32(PRIVATE_USE_START + u32::from(byte)).unwrap_or_default()
    } else {
        byte.into()
    }
}

/// Splits a text at tabs into one text for each column. If the number of columns is `stated`, the last column
/// keeps any further tabs. If not, the first line gives the number, and cells lose trailing blanks. A line
/// with another number of columns is an error.
fn split_columns(text: Text, stated: Option<usize>) -> Result<Vec<Text>> {
    let count_cells = |line: &String| line.splitn(stated.unwrap_or(usize::MAX), '\t').count();
    let columns = stated.unwrap_or_else(|| text.lines.first().map_or(1, count_cells));
    if let Some(index) = text.lines.iter().position(|line| count_cells(line) != columns) {
        let found = counted(count_cells(&text.lines[index]), "text");
        return Err(Error::at_line(
            Path::new(&text.name),
            index + 1,
            format!("the line has {found} between tabs, but should have {columns}"),
            "give each system and each reference a file of its own",
        ));
    }
    if columns == 1 {
        return Ok(vec![text]);
    }

    let mut texts: Vec<Text> =
        (0..columns).map(|_| Text { name: text.name.clone(), lines: Vec::new() }).collect();
    for line in &text.lines {
        for (column, cell) in texts.iter_mut().zip(line.splitn(columns, '\t')) {
            let cell = if stated.is_some() { cell } else { cell.trim_end_matches(is_blank) };
            column.lines.push(cell.to_owned());
        }
    }
    Ok(texts)
}

/// Finds the references as multi-bleu.perl does. The first name `ref` stands for the files `ref0`, `ref1` and
/// so on, and for `ref` itself. If none of those exists, it stands for `ref.ref0`, `ref.ref1` and so on. Any
/// further names stand for themselves.
fn with_numbered_files(named: &[PathBuf]) -> Vec<PathBuf> {
    let Some((stem, others)) = named.split_first() else { return Vec::new() };
    let series = |infix: &str| -> Vec<PathBuf> {
        let numbered = (0..).map(|number| with_suffix(stem, &format!("{infix}{number}")));
        numbered.take_while(|path| path.exists()).collect()
    };

    let mut paths = series("");
    if paths.is_empty() && !stem.exists() {
        paths = series(".ref");
    }
    // If nothing was found, the stem stays, so that reading it gives the error.
    if stem.exists() || paths.is_empty() {
        paths.push(stem.clone());
    }
    paths.extend_from_slice(others);
    paths
}
