//! All that the user states, and which of it is about each gap.
//!
//! Lexicons and corrections are looked up by their sources. Terms and words to keep are found in the
//! sentences by the [`Matcher`], so [`UserInstructions::find_in`] must see a text before its gaps are
//! decided. `precedence.rs` then says which instruction wins.

mod precedence;

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

pub(super) use self::precedence::resolve;
use self::precedence::rules_out;
use crate::language::Casing;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{
    Authority, CaseRule, Gap, GapKind, Instruction, Matching, Reason, Spans, TableOption, loose_key,
};
use crate::terms::{Likeness, Match, Matcher, SourceLanguage};

#[derive(Default)]
pub struct UserInstructions {
    /// From lexicons and review sheets.
    by_source: HashMap<String, Vec<Instruction>>,
    /// For each loose key, the first of those sources that has it.
    by_loose_key: HashMap<String, String>,
    /// Those sources whose instructions hold for known words and phrases too.
    overruling: Spans<()>,
    /// The rare words, frames and phrases of an earlier run.
    competing: HashMap<String, Vec<TableOption>>,
    /// For the terms and the list to keep. `None` if there are none.
    matcher: Option<Matcher>,
    /// The single words of phrases on the list to keep, by their loose keys.
    kept_if_unknown: HashMap<String, Instruction>,
    /// The terms that each span of the current text matches, the best fit first.
    matched: HashMap<String, Vec<(Likeness, usize)>>,
    casing: Casing,
}

/// What [`UserInstructions::find_in`] found in one sentence.
#[derive(Default)]
pub struct Found {
    /// The spans that some instruction is about. They may overlap.
    pub spans: Vec<Range<usize>>,
    /// The spans that nearly match a term.
    pub near: Vec<Match>,
}

impl UserInstructions {
    pub fn new(
        listed: Vec<Instruction>,
        mut terms: Vec<Instruction>,
        keep: Vec<String>,
        language: SourceLanguage,
    ) -> Self {
        let casing = language.casing();
        let mut user = Self { casing, ..Self::default() };
        for instruction in listed {
            user.add(instruction);
        }
        let overruling =
            user.by_source.iter().filter(|(_, own)| own.iter().any(Instruction::overrules_table));
        user.overruling = overruling.map(|(source, _)| (source.clone(), ())).collect();

        let to_keep =
            |source: &str| Instruction::to_keep(source.to_owned(), Authority::KeepList, CaseRule::Unstated);
        let single_words = keep.iter().filter(|entry| entry.contains(' ')).flat_map(|entry| entry.split(' '));
        user.kept_if_unknown = single_words.map(|word| (loose_key(word, casing), to_keep(word))).collect();
        terms.extend(keep.iter().map(|entry| to_keep(entry)));
        user.matcher = (!terms.is_empty()).then(|| Matcher::new(terms, language));
        user
    }

    fn add(&mut self, mut instruction: Instruction) {
        if instruction.authority == Authority::EarlierRun {
            let competing: Vec<TableOption> =
                instruction.options.extract_if(.., |option| option.competes()).collect();
            if !competing.is_empty() {
                self.competing.insert(instruction.source.clone(), competing);
            }
            if instruction.options.is_empty() {
                return;
            }
        }
        if instruction.matching == Matching::AnyCaseIfUnknown {
            let key = loose_key(&instruction.source, self.casing);
            self.by_loose_key.entry(key).or_insert_with(|| instruction.source.clone());
        }
        // Of two rows of one sheet for the same word, the later one wins.
        self.by_source.entry(instruction.source.clone()).or_default().insert(0, instruction);
    }

    pub fn casing(&self) -> Casing {
        self.casing
    }

    /// The termbases' entries, and after them those of the list to keep.
    pub fn terms(&self) -> &[Instruction] {
        self.matcher.as_ref().map_or(&[], Matcher::terms)
    }

    /// Whether any instruction may be about a known word or a phrase.
    pub fn has_spans(&self) -> bool {
        self.matcher.is_some() || !self.overruling.is_empty()
    }

    /// Whether a lexicon gives unknown words options that the decoder is free to choose among.
    pub fn has_free_options(&self) -> bool {
        let is_free = |option: &TableOption| option.is_usable() && !option.is_forced() && !option.is_copy();
        let listed = self
            .by_source
            .values()
            .flatten()
            .filter(|instruction| instruction.authority <= Authority::Lexicon);
        !self.competing.is_empty() || listed.flat_map(|instruction| &instruction.options).any(is_free)
    }

    /// Looks for the instructions' sources in a new text, whose words are plain.
    pub fn find_in(&mut self, sentences: &[Vec<String>], is_known: &dyn Fn(&str) -> bool) -> Vec<Found> {
        self.matched.clear();
        let mut matches = self
            .matcher
            .as_ref()
            .map(|matcher| matcher.find(sentences, is_known))
            .unwrap_or_default()
            .into_iter();
        let mut all = Vec::new();
        for words in sentences {
            let mut found = Found::default();
            found
                .spans
                .extend(self.overruling.occurrences(words).into_iter().map(|occurrence| occurrence.span));
            for one in matches.next().unwrap_or_default() {
                if !one.likeness.is_match() {
                    found.near.push(one);
                    continue;
                }
                let terms = self.matched.entry(words[one.span.clone()].join(" ")).or_default();
                if let Err(place) = terms.binary_search(&(one.likeness, one.term)) {
                    terms.insert(place, (one.likeness, one.term));
                }
                found.spans.push(one.span);
            }
            all.push(found);
        }
        all
    }

    /// All instructions about a word or a span of the current text.
    pub fn about(&self, source: &str, kind: GapKind) -> Vec<&Instruction> {
        let mut found: Vec<&Instruction> = self.by_source.get(source).into_iter().flatten().collect();
        found.extend(self.matched.get(source).into_iter().flatten().map(|&(_, term)| &self.terms()[term]));
        if kind == GapKind::Unknown && !(self.by_loose_key.is_empty() && self.kept_if_unknown.is_empty()) {
            let key = loose_key(source, self.casing);
            let exact: Vec<Authority> = found.iter().map(|instruction| instruction.authority).collect();
            let in_other_case =
                self.by_loose_key.get(&key).into_iter().flat_map(|typed| &self.by_source[typed]);
            found.extend(in_other_case.filter(|other| {
                other.matching == Matching::AnyCaseIfUnknown && !exact.contains(&other.authority)
            }));
            found.extend(self.kept_if_unknown.get(&key));
        }
        found
    }

    /// Whether a span of the current text is the plural of this term.
    pub(super) fn is_plural_of(&self, span: &str, term: &Instruction) -> bool {
        let mut terms = self.matched.get(span).into_iter().flatten();
        terms.any(|&(likeness, place)| {
            likeness == Likeness::Plural && std::ptr::eq(&self.terms()[place], term)
        })
    }

    pub fn withholds(&self, source: &str, target: &str) -> bool {
        if self.by_source.is_empty() && self.matched.is_empty() {
            return false;
        }
        let options =
            self.about(source, GapKind::Unknown).into_iter().flat_map(|instruction| &instruction.options);
        options
            .filter(|option| option.is_withheld() && !option.is_copy())
            .any(|veto| rules_out(veto, target, self.casing))
    }

    /// The options of an earlier run that compete with the table's own entries.
    pub fn competing(&self) -> &HashMap<String, Vec<TableOption>> {
        &self.competing
    }

    /// The `words` of a text that are on the list to keep only as parts of phrases which the text
    /// lacks. Such a line may have been meant as a list of words. `kept` are the spans that are kept.
    pub fn known_words_of_unused_phrases<'w>(
        &self,
        kept: &[&str],
        words: impl Iterator<Item = &'w str>,
    ) -> BTreeSet<&'w str> {
        if self.kept_if_unknown.is_empty() {
            return BTreeSet::new();
        }
        let key = |word: &str| loose_key(word, self.casing);
        let kept: HashSet<String> = kept.iter().flat_map(|span| span.split(' ')).map(key).collect();
        let distinct: BTreeSet<&str> = words.collect();
        distinct
            .into_iter()
            .filter(|word| self.kept_if_unknown.contains_key(&key(word)) && !kept.contains(&key(word)))
            .collect()
    }

    /// The source and the target of each row of a lexicon or a review sheet that is about none of the `gaps`.
    pub fn unmatched(&self, gaps: &[Gap], system: &SystemVocabulary) -> Vec<(Reason, &str, &str)> {
        let instructions = gaps.iter().flat_map(|gap| self.about(&gap.word, gap.kind));
        let used: HashSet<&String> = instructions.map(|instruction| &instruction.source).collect();
        let key = |word: &str| loose_key(word, self.casing);
        let unknown: HashSet<String> =
            gaps.iter().filter(|gap| gap.kind == GapKind::Unknown).map(|gap| key(&gap.word)).collect();
        let reason = |instruction: &Instruction, target: &str| {
            let source = &instruction.source;
            let is_known = source.contains(' ') || system.sources.exact(source).is_some();
            if used.is_empty() && unknown.contains(&key(target)) {
                Reason::Swapped
            } else if unknown.contains(&key(source)) {
                Reason::OtherSpelling
            } else if is_known && !instruction.overrules_table() {
                Reason::Known
            } else {
                Reason::NotInText
            }
        };

        let mut unused = Vec::new();
        for instruction in self.by_source.values().flatten() {
            if used.contains(&instruction.source) || instruction.may_be_untouched {
                continue;
            }
            for option in instruction.options.iter().filter(|option| !option.is_copy()) {
                unused.push((
                    reason(instruction, &option.target),
                    instruction.source.as_str(),
                    option.target.as_str(),
                ));
            }
        }
        unused.sort_by_key(|&(_, source, _)| source);
        unused
    }
}
