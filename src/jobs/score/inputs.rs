//! The files of `score`, read as sacreBLEU or multi-bleu.perl would.

use std::path::{Path, PathBuf};

use super::{Measuring, Style};
use crate::error::{Error, Result};
use crate::io::{Blocks, Input};
use crate::metrics::{Text, Tokenizer, is_blank};
use crate::moses::input::Syntax;
use crate::moses::paths::with_suffix;
use crate::progress::{Progress, Silent};
use crate::text::counted;

/// From so many lines that end in " .", a text is taken to be tokenised.
const TOKENISED_LINES: usize = 100;

/// The references, and the translations under the names to show.
pub fn read(
    job: &Measuring,
    references: &[PathBuf],
    translations: &[PathBuf],
    progress: &dyn Progress,
) -> Result<(Vec<Text>, Vec<Text>)> {
    let references =
        if job.printing.format == Style::MultiBleu { numbered(references) } else { references.to_vec() };
    let references = match (&references[..], job.num_refs.map_or(1, |count| count.get().into())) {
        (paths, 1) => paths.iter().map(|path| text(job, path)).collect::<Result<_>>()?,
        ([path], count) => columns(text(job, path)?, Some(count))?,
        _ => {
            return Err(Error::call(
                "--num-refs needs all references in one file",
                "leave it out for a file each",
            ));
        }
    };
    let is_paired = job.resampling.paired_bs || job.resampling.paired_ar;
    let mut texts = Vec::new();
    if translations.is_empty() {
        texts = columns(text(job, Path::new("-"))?, job.is_bytewise().then_some(1))?;
        texts.iter_mut().zip(usize::from(!is_paired)..).for_each(|(text, nth)| {
            text.name = if nth == 0 { "Baseline".into() } else { format!("System {nth}") }
        });
    }
    for (at, path) in translations
        .iter()
        .enumerate()
        .filter(|&(at, path)| at == 0 || !is_paired || *path != translations[0])
    {
        if translations[..at].contains(path) {
            return Err(Error::call(format!("{} is named twice", path.display()), "name each system once"));
        }
        let read = text(job, path)?;
        texts.push(Text {
            name: if is_paired && at == 0 { format!("Baseline: {}", read.name) } else { read.name },
            lines: read.lines,
        });
    }
    let minds = !job.bleu.force
        && job.bleu().is_ok_and(|bleu| bleu.tokenizer != Tokenizer::None)
        && job.metrics()?.iter().any(|metric| metric.name() == "BLEU");
    for text in texts.iter().filter(|text| {
        minds && text.lines.iter().filter(|line| line.ends_with(" .")).nth(TOKENISED_LINES - 1).is_some()
    }) {
        progress.note(&format!(
            "{} looks tokenised, so its BLEU is not comparable to published ones; --force accepts that",
            text.name
        ));
    }
    Ok((references, texts))
}

fn text(job: &Measuring, path: &Path) -> Result<Text> {
    let mut lines = Vec::new();
    if job.is_bytewise() {
        // Each byte that Perl sees no case or blank in becomes a character that has none.
        let character = |&byte: &u8| {
            if matches!(byte, 0x1c..=0x1f | 0x80..) {
                char::from_u32(0xe000 + u32::from(byte)).unwrap_or_default()
            } else {
                byte.into()
            }
        };
        Blocks::new(Input::open_text(path)?).for_each(&Silent, |block| {
            lines.extend(block.lines().map(|(_, line)| line.iter().map(character).collect::<String>()));
            Ok(())
        })?;
    } else {
        let syntax = Syntax { codec: job.encoding.unwrap_or_default(), ..Syntax::default() };
        syntax.for_each_line(path, &Silent, |line| lines.push(line.trim_end_matches(is_blank).to_owned()))?;
    }
    Ok(Text { name: path.display().to_string(), lines })
}

/// With a `count`, the last column takes any further tabs. Without, the first line gives it.
fn columns(text: Text, count: Option<usize>) -> Result<Vec<Text>> {
    let wanted = count.unwrap_or_else(|| text.lines.first().map_or(1, |line| line.split('\t').count()));
    let cells = |line: &str| line.matches('\t').count().min(count.map_or(usize::MAX, |count| count - 1)) + 1;
    if let Some(at) = text.lines.iter().position(|line| cells(line) != wanted) {
        let problem = format!(
            "the line has {} between tabs, but should have {wanted}",
            counted(cells(&text.lines[at]), "text")
        );
        return Err(Error::at_line(
            Path::new(&text.name),
            at + 1,
            problem,
            "give each system and each reference a file of its own",
        ));
    }
    let cell = |line: &String, at| {
        line.splitn(wanted, '\t')
            .nth(at)
            .map(|cell| if count.is_some() { cell } else { cell.trim_end_matches(is_blank) })
            .unwrap_or_default()
            .to_owned()
    };
    let column =
        |at| Text { name: text.name.clone(), lines: text.lines.iter().map(|line| cell(line, at)).collect() };
    Ok(if wanted == 1 { vec![text] } else { (0..wanted).map(column).collect() })
}

/// For multi-bleu.perl, the first name is also the stem of `name0`, `name1` and so on, or of `name.ref0`.
fn numbered(references: &[PathBuf]) -> Vec<PathBuf> {
    let Some((stem, others)) = references.split_first() else { return Vec::new() };
    let series = |start: &str| {
        (0..)
            .map(|nth| with_suffix(stem, &format!("{start}{nth}")))
            .take_while(|path| path.exists())
            .collect::<Vec<_>>()
    };
    let mut found =
        Some(series("")).filter(|found| !found.is_empty() || stem.exists()).unwrap_or_else(|| series(".ref"));
    found.extend((stem.exists() || found.is_empty()).then(|| stem.clone()));
    [&found, others].concat()
}
