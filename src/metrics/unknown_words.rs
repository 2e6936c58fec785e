//! What became of the unknown words themselves, which BLEU hides among all the others.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{Bleu, Counts, Metric, Text};
use crate::language::StopWords;
use crate::lexicon::{Lexicon, TableOption};
use crate::text::escape::unescape;
use crate::text::{percent, tokens};

/// One occurrence of an unknown word.
pub struct Occurrence {
    pub line: usize,
    pub word: String,
    /// The lexicon's options, each with whether a reference has it.
    pub options: Vec<(TableOption, bool)>,
    /// The option that the translation shows; `None` if a longer phrase covered the word.
    pub chosen: Option<usize>,
    pub is_copy_right: bool,
}

impl Occurrence {
    pub fn is_broken(&self) -> bool {
        self.is_copy_right && self.chosen.is_some() && !self.is_right()
    }

    pub fn is_right(&self) -> bool {
        self.chosen.is_some_and(|chosen| self.options[chosen].1)
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct WordScores {
    pub tokens: usize,
    /// In percent of the tokens: some option is in a reference.
    pub reachable: f64,
    /// In percent of the tokens: the chosen option is in a reference.
    pub right: f64,
    pub copies_broken: usize,
    pub copies_fixed: usize,
    /// How many sentences have an unknown word, and BLEU on just those.
    pub sentences: usize,
    pub baseline_bleu: f64,
    pub bleu: f64,
}

impl WordScores {
    /// The counts are BLEU's.
    pub fn of(occurrences: &[Occurrence], baseline: &Counts, system: &Counts) -> Self {
        let count =
            |test: fn(&Occurrence) -> bool| occurrences.iter().filter(|occurrence| test(occurrence)).count();
        let lines: Vec<usize> =
            occurrences.chunk_by(|a, b| a.line == b.line).map(|same| same[0].line).collect();
        let bleu = |counts: &Counts| Bleu::default().score(&counts.sum(lines.iter().copied()));
        Self {
            tokens: occurrences.len(),
            reachable: percent(
                count(|word| word.options.iter().any(|&(_, is_right)| is_right)),
                occurrences.len(),
            ),
            right: percent(count(Occurrence::is_right), occurrences.len()),
            copies_broken: count(Occurrence::is_broken),
            copies_fixed: count(|word| !word.is_copy_right && word.is_right()),
            sentences: lines.len(),
            baseline_bleu: bleu(baseline),
            bleu: bleu(system),
        }
    }
}

pub struct Judge<'a> {
    pub source: &'a Text,
    pub references: &'a [Text],
    /// Whether the source, the references and the translations have their punctuation attached.
    pub is_raw: [bool; 3],
    pub stop_words: &'a StopWords,
}

impl Judge<'_> {
    /// The source's tokens that the lexicon lists, in order.
    pub fn occurrences(&self, lexicon: &Lexicon, system: &Text) -> Vec<Occurrence> {
        let [is_source_raw, is_reference_raw, is_system_raw] = self.is_raw;
        let targets: HashSet<&str> =
            lexicon.entries.values().flatten().flat_map(|option| tokens(&option.target)).collect();
        let mut occurrences = Vec::new();
        for (line, sentence) in self.source.lines.iter().enumerate() {
            let target_words =
                |text: &Text, is_raw| words(&text.lines[line], is_raw, |word| targets.contains(word));
            let references: Vec<HashSet<String>> = self
                .references
                .iter()
                .map(|text| target_words(text, is_reference_raw).into_iter().collect())
                .collect();
            let translation = target_words(system, is_system_raw);
            let mut unclaimed = Unclaimed { words: &translation, by_length: HashMap::default() };
            for word in words(sentence, is_source_raw, |word| lexicon.entries.contains_key(word)) {
                let Some(candidates) = lexicon.entries.get(&word) else { continue };
                let mut options: Vec<TableOption> =
                    candidates.iter().filter(|option| !option.is_withheld()).cloned().collect();
                if !options.iter().any(|option| option.target == word) {
                    options.push(TableOption::new(&word, 0.0, crate::lexicon::Origin::Copy));
                }
                let is_right =
                    |target: &str| references.iter().any(|reference| self.has_words(reference, target));
                let judged = |option: TableOption| {
                    let is_right = is_right(&option.target);
                    (option, is_right)
                };
                let chosen = unclaimed.claim(&options);
                occurrences.push(Occurrence {
                    line,
                    chosen,
                    is_copy_right: is_right(&word),
                    options: options.into_iter().map(judged).collect(),
                    word,
                });
            }
        }
        occurrences
    }

    /// Function words aside, unless the phrase has no others.
    fn has_words(&self, reference: &HashSet<String>, phrase: &str) -> bool {
        let has_content = tokens(phrase).any(|word| !self.stop_words.contains(word));
        tokens(phrase).any(|word| reference.contains(word))
            && tokens(phrase)
                .all(|word| reference.contains(word) || (has_content && self.stop_words.contains(word)))
    }
}

/// A line's plain words, without factors. A raw line's are cut and cased so that they are listed, if they can be.
fn words(line: &str, is_raw: bool, is_listed: impl Fn(&str) -> bool) -> Vec<String> {
    let mut words = Vec::new();
    for token in tokens(line) {
        let word = unescape(
            token.split('|').next().filter(|first| !first.is_empty() && !is_listed(token)).unwrap_or(token),
        );
        if !is_raw {
            words.push(word.into_owned());
            continue;
        }
        let is_mark = |letter: char| !letter.is_alphanumeric();
        let bare = word.trim_matches(is_mark);
        let abbreviation =
            word.trim_start_matches(is_mark).trim_end_matches(|letter| letter != '.' && is_mark(letter));
        let stem = bare.split(['\'', '’']).max_by_key(|part| part.len()).unwrap_or(bare);
        let uncapitalised = if words.is_empty() { bare.to_lowercase() } else { String::new() };
        let forms = [&*word, abbreviation, bare, stem, &uncapitalised];
        let marks = word.matches(is_mark);
        let listed = forms.into_iter().find(|form| is_listed(form)).unwrap_or(bare);
        words.push(listed.to_owned());
        words.extend(marks.filter(|mark| !listed.contains(mark) && is_listed(mark)).map(str::to_owned));
    }
    words
}

/// A translation's phrases that no unknown word has been credited with.
struct Unclaimed<'a> {
    words: &'a [String],
    by_length: HashMap<usize, HashMap<String, usize>>,
}

impl Unclaimed<'_> {
    /// Plain output does not say which option was used. This takes the copy if it is there, and
    /// otherwise the longest option that is; of those, the first.
    fn claim(&mut self, options: &[TableOption]) -> Option<usize> {
        let length = |option: &TableOption| tokens(&option.target).count();
        let shown = options
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, option)| self.count(&option.target).is_some_and(|count| *count > 0));
        let (at, option) =
            shown.max_by_key(|(_, option)| (option.is_copy() && length(option) == 1, length(option)))?;
        *self.count(&option.target)? -= 1;
        Some(at)
    }

    fn count(&mut self, phrase: &str) -> Option<&mut usize> {
        let length = tokens(phrase).count().max(1);
        let counts = self.by_length.entry(length).or_insert_with(|| {
            let mut counts = HashMap::default();
            self.words.windows(length).for_each(|words| *counts.entry(words.join(" ")).or_default() += 1);
            counts
        });
        counts.get_mut(phrase)
    }
}
