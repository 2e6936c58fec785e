//! Checking every line of a text table, and gathering its one-word entries. Three blocks are in
//! hand at once: one is unpacked, one is parsed on all cores, and one joins the vocabulary.

use std::path::Path;

use compact_str::CompactString;
use foldhash::HashSet;
use rayon::prelude::*;

use super::gather::{Gathered, Gathering, HeldLine, WholeLine, is_sampled, links};
use super::input::Syntax;
use super::shape::Shape;
use super::system::{System, Table};
use super::table::{Entry, Order};
use super::weighing::Weighing;
use crate::error::{Error, Result};
use crate::io::{Block, Blocks, Input};
use crate::lexicon::entries::{AlignedPair, LONGEST_SPAN};
use crate::lexicon::vocabulary::{PairStatistics, Translations, VocabularyBuilder};
use crate::progress::Progress;
use crate::text::escape::unescape;
use crate::text::{byte_tokens, tokens};

pub struct Scanner<'a> {
    pub system: &'a System,
    /// Each word with an entry of its own is removed.
    pub unknown: &'a mut HashSet<String>,
    pub builder: VocabularyBuilder,
    pub gathered: Gathered,
}

#[derive(Default)]
struct Kept {
    words: Vec<Word>,
    held: Vec<HeldLine>,
    sightings: Vec<AlignedPair>,
    /// Each source with its lines.
    whole: Vec<(CompactString, Vec<WholeLine>)>,
}

/// What is gathered of one source's lines.
#[derive(Clone, Copy, Default)]
struct Uses {
    is_held: bool,
    is_sampled: bool,
    is_kept_whole: bool,
}

/// The entries of one word that follow each other.
struct Word {
    /// As a text spells it.
    token: CompactString,
    count: f32,
    /// Plain, and without factors.
    translations: Translations,
}

/// What a run of lines holds.
struct Parsed<'a> {
    kept: Kept,
    shape: Shape,
    /// The first and the last line, if those between are in order.
    sorted_ends: Option<[&'a [u8]; 2]>,
    /// How many more one-word entries have a negative score than a positive one.
    negative_lead: isize,
}

impl Scanner<'_> {
    /// Returns the table's shape, and whether it is sorted.
    pub fn scan(
        &mut self,
        table: &Table,
        gathering: Gathering<'_>,
        progress: &dyn Progress,
    ) -> Result<(Shape, bool)> {
        let system = self.system;
        let (syntax, path, declared) = (&system.syntax, &table.path, table.weights.as_ref().map(Vec::len));
        let (mut shape, mut order, mut negative_lead) = (None, Order::default(), 0);
        let mut pending = Vec::new();
        Blocks::new(Input::open(path)?).for_each(progress, |block| {
            let shape = match &mut shape {
                Some(shape) => shape,
                None => shape.insert(first_shape(table, block)?),
            };
            let parser = Parser {
                syntax,
                path,
                shape,
                gathering,
                weighing: Weighing::of(system, shape),
                zeros: self.gathered.zeros,
                scores: declared.unwrap_or(shape.columns.len()),
            };
            let (encoded, runs): (_, Vec<_>) = rayon::join(
                || {
                    self.add(std::mem::take(&mut pending), gathering);
                    syntax.codec.check(block, path)
                },
                || block.runs().into_par_iter().map(|lines| parser.parse(lines)).collect(),
            );
            encoded?;
            for run in runs {
                let run = run?;
                order.see_run(run.sorted_ends);
                shape.see_columns(&run.shape);
                negative_lead += run.negative_lead;
                pending.push(run.kept);
            }
            shape.see_text(&block.bytes);
            Ok(())
        })?;
        self.add(pending, gathering);
        if negative_lead > 0 {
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

    fn add(&mut self, mut runs: Vec<Kept>, gathering: Gathering<'_>) {
        for run in &mut runs {
            self.gathered.hold(&run.held);
            run.whole.drain(..).for_each(|(source, lines)| self.gathered.keep_whole(source, lines));
            self.gathered.sample(std::mem::take(&mut run.sightings));
        }
        for Word { token, count, translations } in runs.iter().flat_map(|run| &run.words) {
            self.unknown.remove(token.as_str());
            self.gathered.words.extend(gathering.lists_words.then(|| token.clone()));
            self.builder.add(&unescape(self.system.syntax.factors(token, 1)), *count, translations.iter());
        }
    }
}

struct Parser<'a> {
    syntax: &'a Syntax,
    path: &'a Path,
    shape: &'a Shape,
    gathering: Gathering<'a>,
    weighing: Weighing,
    zeros: u32,
    /// How many each line must have.
    scores: usize,
}

impl Parser<'_> {
    fn parse<'a>(&self, lines: impl Iterator<Item = (usize, &'a [u8])>) -> Result<Parsed<'a>> {
        let (mut shape, mut kept, mut scores) = (self.shape.clone(), Kept::default(), Vec::new());
        let (mut last_source, mut uses, mut last_word) = (&[][..], Uses::default(), &[][..]);
        let gathers =
            self.gathering.wanted.is_some() || self.gathering.kept_whole.is_some() || self.gathering.samples;
        let (mut first, mut last, mut is_sorted, mut negative_lead) = (None, &[][..], true, 0);
        for (number, line) in lines {
            let entry = Entry::parse(self.path, number, line)?;
            entry.check_score_count(self.path, number, self.scores)?;
            is_sorted = is_sorted && last <= line;
            (first, last) = (first.or(Some(line)), line);
            let entry = if shape.labels.is_some() { entry.without_labels() } else { entry };
            if entry.is_one_word() {
                entry.read_scores(self.path, number, &mut scores)?;
                // Moses loads an entry with a negative score, but never uses it.
                if scores.iter().any(|&score| score < 0.0) {
                    negative_lead += 1;
                } else {
                    negative_lead -= isize::from(scores[0] > 0.0);
                    shape.see_scores(&scores);
                    let is_new = std::mem::replace(&mut last_word, entry.source) != entry.source;
                    self.keep_word(&entry, &scores, is_new, &mut kept.words);
                }
            }
            if gathers && entry.source != last_source {
                last_source = entry.source;
                uses = self.uses(entry.source);
                if uses.is_kept_whole {
                    kept.whole.push((self.syntax.codec.decode(entry.source).into(), Vec::new()));
                }
            }
            if uses.is_held || uses.is_sampled || uses.is_kept_whole {
                if !entry.is_one_word() {
                    entry.read_scores(self.path, number, &mut scores)?;
                }
                self.gather(line, &entry, &scores, uses, &mut kept);
            }
        }
        let sorted_ends = is_sorted.then_some([first.unwrap_or(last), last]);
        Ok(Parsed { kept, shape, sorted_ends, negative_lead })
    }

    fn uses(&self, source: &[u8]) -> Uses {
        let (words, source) =
            (1 + memchr::memchr_iter(b' ', source).count(), self.syntax.codec.decode(source));
        let is_teacher = || {
            is_sampled(&unescape(&source), self.zeros)
                && tokens(&source).all(|word| word.contains(char::is_alphanumeric))
        };
        Uses {
            is_held: words <= LONGEST_SPAN
                && self.gathering.wanted.is_some_and(|is_wanted| is_wanted(&source)),
            is_sampled: words <= 2 && self.gathering.samples && is_teacher(),
            is_kept_whole: self.gathering.kept_whole.is_some_and(|is_wanted| is_wanted(&source)),
        }
    }

    fn gather(&self, line: &[u8], entry: &Entry<'_>, scores: &[f32], uses: Uses, kept: &mut Kept) {
        if scores.iter().any(|&score| score < 0.0) {
            return;
        }
        if let Some((_, lines)) = kept.whole.last_mut().filter(|_| uses.is_kept_whole) {
            lines.push(WholeLine { bytes: line.into(), score: self.weighing.sum(scores) });
        }
        if !uses.is_held && !uses.is_sampled {
            return;
        }
        let plain = |side| CompactString::from(&*unescape(&self.syntax.codec.decode(side)));
        let (PairStatistics { probability, .. }, count) = self.shape.evidence(entry, scores);
        let (source, target) = (plain(entry.source), plain(entry.target));
        if uses.is_sampled {
            kept.sightings.push(AlignedPair {
                source: source.clone(),
                target: target.clone(),
                links: links(entry),
                probability,
                count,
            });
        }
        kept.held.extend(uses.is_held.then(|| HeldLine {
            source,
            target,
            score: self.weighing.score(scores),
            probability,
            count,
        }));
    }

    fn keep_word(&self, entry: &Entry<'_>, scores: &[f32], is_new: bool, words: &mut Vec<Word>) {
        let (syntax, (evidence, count)) = (self.syntax, self.shape.evidence(entry, scores));
        if is_new {
            let token = syntax.factors(&syntax.codec.decode(entry.source), syntax.source_factors).into();
            words.push(Word { token, count, translations: Translations::default() });
        }
        let target = || {
            let mut target = syntax.codec.decode(entry.target);
            if self.shape.target_factors > 1 {
                target =
                    tokens(&target).map(|word| syntax.factors(word, 1)).collect::<Vec<_>>().join(" ").into();
            }
            unescape(&target).into()
        };
        if let Some(word) = words.last_mut() {
            word.translations.offer(evidence, target);
        }
    }
}

fn first_shape(table: &Table, block: &Block) -> Result<Shape> {
    if block.bytes[..block.bytes.len().min(256)].contains(&0) {
        let help = "give a binarised system by its ini, with --moses or --unknowns";
        return Err(Error::in_file(&table.path, "this is not a text table", help));
    }
    let entry = &Entry::parse(&table.path, 1, block.lines().next().unwrap_or_default().1)?;
    let factors = |side: &[u8]| {
        byte_tokens(side).next().map_or(1, |word| {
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
    let mut scores = Vec::new();
    entry.read_scores(&table.path, 1, &mut scores)?;
    let target_factors =
        table.feature.as_ref().map_or_else(|| factors(entry.target), |feature| feature.factor_counts()[1]);
    Ok(Shape::of(entry, &scores, target_factors))
}
