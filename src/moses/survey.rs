//! One pass over a system's tables: which words it knows, and what its lines look like.

use foldhash::HashSet;

use super::escape::unescape;
use super::input::Syntax;
use super::shape::Shape;
use super::system::{System, Table};
use super::table::{Entry, Order};
use super::{arpa, programs};
use crate::error::{Error, Result};
use crate::io::sheet::{Row, Sheet, number};
use crate::io::{Blocks, Input};
use crate::progress::Progress;
use crate::text::tokens;
use crate::vocabulary::{SystemVocabulary, TargetWords, VocabularyBuilder};

pub struct Survey {
    /// Of the text tables; a binary one gives none.
    pub vocabulary: SystemVocabulary,
    /// Of the main table.
    pub shape: Shape,
    pub is_sorted: bool,
}

/// How much of a system is kept. Both are bounded, so memory does not grow with the tables.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Enough to class and to case words.
    Words,
    /// Enough to learn from.
    Model,
}

impl Survey {
    /// Removes from `unknown` each word that has an entry of its own.
    pub fn of(
        system: &System,
        unknown: &mut HashSet<String>,
        depth: Depth,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (most_words, most_pairs) =
            if depth == Depth::Model { (400_000, 3_000_000) } else { (100_000, 0) };
        ask_about_binary_tables(system, unknown, progress)?;
        let mut scanner = Scanner {
            syntax: &system.syntax,
            unknown,
            builder: VocabularyBuilder::new(most_words),
            scores: Vec::new(),
        };
        let main = system.main_table();
        let mut scan = || -> Result<_> {
            let mut others =
                system.used_tables().filter(|table| table.is_text && !std::ptr::eq(*table, main));
            others.try_for_each(|table| scanner.scan(table, progress).map(drop))?;
            if main.is_text { scanner.scan(main, progress) } else { Ok((Shape::standard(main), false)) }
        };
        let (layout, from_model) =
            rayon::join(&mut scan, || language_model_words(system, most_pairs, progress));
        let (mut shape, is_sorted) = layout?;
        // A binarised rule table shows no labels, and these are the usual ones.
        shape.labels =
            shape.labels.or_else(|| system.is_chart().then(|| ["[X]".to_owned(), "[X]".to_owned()]));
        let targets = from_model?.map_or_else(|| listed_words(system, &scanner.builder), Ok)?;
        Ok(Self { vocabulary: scanner.builder.finish(targets), shape, is_sorted })
    }
}

fn ask_about_binary_tables(
    system: &System,
    unknown: &mut HashSet<String>,
    progress: &dyn Progress,
) -> Result<()> {
    let binary = system.used_tables().find(|table| !table.is_text).filter(|_| !unknown.is_empty());
    let listed: HashSet<String> = match (&system.help.unknowns, &system.help.moses, binary) {
        (Some(list), ..) => {
            let lines = system.syntax.read_lines(list, progress)?;
            lines
                .iter()
                .flat_map(|line| tokens(line.split('\t').next().unwrap_or_default()))
                .map(str::to_owned)
                .collect()
        }
        (None, _, None) => return Ok(()),
        (None, Some(moses), Some(_)) if !system.is_chart() => {
            progress.begin("asking Moses for the unknown words", 0);
            programs::unknown_to_binary_tables(moses, system, unknown)?
        }
        (None, _, Some(table)) => {
            let help = "name your decoder with --moses (phrase-based systems), or give what its -output-unknowns wrote with --unknowns";
            return Err(Error::in_file(
                &table.path,
                "only Moses can tell which words this binarised table knows",
                help,
            ));
        }
    };
    unknown.retain(|word| listed.contains(word));
    Ok(())
}

struct Scanner<'a> {
    syntax: &'a Syntax,
    unknown: &'a mut HashSet<String>,
    builder: VocabularyBuilder,
    scores: Vec<f32>,
}

impl Scanner<'_> {
    /// Returns the table's shape, and whether it is sorted.
    fn scan(&mut self, table: &Table, progress: &dyn Progress) -> Result<(Shape, bool)> {
        let (path, declared) = (&table.path, table.weights.as_ref().map(Vec::len));
        let (mut shape, mut order) = (None, Order::default());
        let (mut positive, mut negative) = (0_usize, 0_usize);
        Blocks::new(Input::open(path)?).for_each(progress, |block| {
            if block.first_line == 1 && block.bytes[..block.bytes.len().min(256)].contains(&0) {
                return Err(Error::in_file(
                    path,
                    "this is not a text table",
                    "give a binarised system by its ini, with --moses or --unknowns",
                ));
            }
            self.syntax.codec.check(block, path)?;
            for (number, line) in block.lines() {
                let entry = Entry::parse(path, number, line)?;
                let shape = match &mut shape {
                    Some(shape) => shape,
                    None => shape.insert(self.first_shape(table, &entry)?),
                };
                entry.check_score_count(path, number, declared.unwrap_or(shape.columns.len()))?;
                order.see(line);
                let entry = if shape.labels.is_some() { entry.without_labels() } else { entry };
                if entry.is_one_word() {
                    entry.read_scores(path, number, &mut self.scores)?;
                    // Moses loads an entry with a negative score, but never uses it.
                    if self.scores.iter().any(|&score| score < 0.0) {
                        negative += 1;
                    } else {
                        positive += usize::from(self.scores[0] > 0.0);
                        self.add(&entry, shape);
                    }
                }
            }
            shape.iter_mut().for_each(|shape| shape.see_text(&block.bytes));
            Ok(())
        })?;
        if negative > positive {
            let help =
                "Moses ignores every line with a negative score; turn the log scores into probabilities";
            return Err(Error::in_file(path, "the table's scores are logarithms", help));
        }
        // An ini's table may have been filtered down to nothing, and the ini still gives its layout.
        if shape.is_none() && declared.is_none() {
            return Err(Error::in_file(path, "the table is empty", "give the system's phrase table"));
        }
        Ok((shape.unwrap_or_else(|| Shape::standard(table)), order.is_sorted()))
    }

    fn first_shape(&mut self, table: &Table, entry: &Entry<'_>) -> Result<Shape> {
        let factors = |side: &[u8]| {
            crate::text::byte_tokens(side).next().map_or(1, |word| {
                word.split(|&byte| byte == b'|').filter(|factor| !factor.is_empty()).count().max(1)
            })
        };
        let refused = match entry {
            _ if entry.source == b"[X]" => Some("this is a grammar in cdec's or Joshua's layout"),
            _ if entry.scores.starts_with(b"(") => {
                Some("this is a table in Phrasal's layout, with alignments before the scores")
            }
            _ if entry.scores.is_empty() => Some("the line has no scores"),
            _ if table.feature.is_none() && factors(entry.source) > 1 => {
                Some("the table's sources are factored, which only its ini explains")
            }
            _ => None,
        };
        if let Some(problem) = refused {
            return Err(Error::at_line(
                &table.path,
                1,
                problem,
                "lexfill needs a Moses table, source ||| target ||| scores, or the --ini that names it",
            ));
        }
        entry.read_scores(&table.path, 1, &mut self.scores)?;
        let target_factors = table
            .feature
            .as_ref()
            .map_or_else(|| factors(entry.target), |feature| feature.factor_counts()[1]);
        Ok(Shape::of(entry, &self.scores, target_factors))
    }

    fn add(&mut self, entry: &Entry<'_>, shape: &mut Shape) {
        let syntax = self.syntax;
        let (source, mut target) = (syntax.codec.decode(entry.source), syntax.codec.decode(entry.target));
        self.unknown.remove(syntax.factors(&source, syntax.source_factors));
        if shape.target_factors > 1 {
            target = tokens(&target).map(|word| syntax.factors(word, 1)).collect::<Vec<_>>().join(" ").into();
        }
        shape.see_scores(&self.scores);
        let (evidence, source_count) = shape.evidence(entry, &self.scores);
        self.builder.add(&unescape(syntax.factors(&source, 1)), source_count, &unescape(&target), evidence);
    }
}

/// Of the first language model that can be read, unless the user lists the words.
fn language_model_words(
    system: &System,
    most_pairs: usize,
    progress: &dyn Progress,
) -> Result<Option<TargetWords>> {
    for path in system.language_models.iter().filter(|_| system.help.target_vocabulary.is_none()) {
        if path.is_file() && arpa::is_arpa(path)? {
            return arpa::target_words(path, system.syntax.codec, most_pairs).map(Some);
        }
        let what = if path.exists() { "is binary" } else { "is missing" };
        progress.note(&format!(
            "the language model {} {what}, so its words are guessed; --target-vocabulary can list them",
            path.display()
        ));
    }
    Ok(None)
}

/// The table's target words, with those of the user's list.
fn listed_words(system: &System, table: &VocabularyBuilder) -> Result<TargetWords> {
    let rows = system
        .help
        .target_vocabulary
        .as_deref()
        .map(Sheet::open)
        .transpose()?
        .map(|sheet| sheet.rows)
        .unwrap_or_default();
    let counted = |row: &Row| match &row.cells[..] {
        [word, count] | [count, word] if number(count).is_some() => {
            vec![(unescape(word).into_owned(), number(count).unwrap_or(1.0))]
        }
        words => words.iter().map(|word| (unescape(word).into_owned(), 1.0)).collect(),
    };
    let listed: Vec<(String, f32)> = rows.iter().flat_map(counted).collect();
    Ok(table.target_words(listed.iter().map(|(word, count)| (word.as_str(), *count))))
}
