//! The user's terms as gaps of the texts.

use std::collections::BTreeMap;

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Class, Gap, Lexicon, Status, Usage};
use crate::moses::input::Syntax;
use crate::propose::{Terms, UserRows};
use crate::support::error::quoted;
use crate::support::progress::Progress;
use crate::support::text::counted;

/// A note lists so many inflected forms.
const FORMS_SHOWN: usize = 30;

/// Adds a gap for each span that is a term and is none yet, and tells the user what matched.
pub fn add_gaps<'a>(
    termbase: &Lexicon,
    lines: impl Iterator<Item = &'a String>,
    (syntax, system): (&Syntax, &SystemVocabulary),
    gaps: &mut Vec<Gap>,
    user: &mut UserRows,
    progress: &dyn Progress,
) {
    if termbase.entries.is_empty() {
        return;
    }
    let mut terms = Terms::new(termbase, system, user.casing());
    let mut spans = BTreeMap::<String, (&str, usize)>::new();
    for tokens in lines.map(|line| syntax.words(line)) {
        for (span, source) in terms.find(&tokens.iter().map(|token| syntax.plain(token)).collect::<Vec<_>>())
        {
            spans.entry(tokens[span].join(" ")).or_insert((source, 0)).1 += 1;
        }
    }
    report(termbase, &spans, &terms, progress);
    spans.iter().for_each(|(token, (source, _))| user.add_term(&syntax.plain(token), terms.options(source)));
    gaps.iter().for_each(|gap| _ = spans.remove(&gap.token));
    for (token, (_, count)) in spans {
        let usage = Usage { count, ..Usage::default() };
        gaps.push(Gap {
            word: syntax.plain(&token),
            token,
            status: Status::Known,
            class: Class::Content,
            usage,
        });
    }
}

fn report(
    termbase: &Lexicon,
    spans: &BTreeMap<String, (&str, usize)>,
    terms: &Terms<'_>,
    progress: &dyn Progress,
) {
    let mut matched = BTreeMap::<&str, usize>::new();
    spans.values().for_each(|&(source, count)| *matched.entry(source).or_default() += count);
    let listed = |items: Vec<String>| {
        let more = items
            .len()
            .checked_sub(FORMS_SHOWN)
            .filter(|&more| more > 0)
            .map(|more| format!(" and {more} more"));
        items[..items.len().min(FORMS_SHOWN)].join(", ") + &more.unwrap_or_default()
    };
    let (all, times) = (counted(termbase.entries.len(), "term"), counted(matched.values().sum(), "time"));
    let names = listed(matched.keys().map(quoted).collect());
    progress.note(&format!(
        "{} of {all} matched, {times} in all{}{names}",
        matched.len(),
        if names.is_empty() { "" } else { ": " }
    ));
    if !terms.inflected.is_empty() {
        let forms = listed(
            terms
                .inflected
                .iter()
                .map(|(form, source)| format!("{} for {}", quoted(form), quoted(source)))
                .collect(),
        );
        progress.note(&format!("inflected forms nearly matched, and need terms of their own: {forms}"));
    }
}
