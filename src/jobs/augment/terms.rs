//! The user's terms as gaps of the texts.

use std::collections::BTreeMap;

use crate::lexicon::{Class, Gap, Status, Usage};
use crate::moses::input::Syntax;
use crate::propose::{TermId, Terms, UserRows};
use crate::support::error::quoted;
use crate::support::progress::Progress;
use crate::support::text::counted;

/// A note lists so many inflected forms.
const FORMS_SHOWN: usize = 30;

/// Adds a gap for each span that is a term and is none yet, and tells the user what matched.
pub fn add_gaps(
    terms: &mut Terms,
    sentences: &[Vec<&str>],
    syntax: &Syntax,
    gaps: &mut Vec<Gap>,
    user: &mut UserRows,
    progress: &dyn Progress,
) {
    if terms.count() == 0 {
        return;
    }
    user.forget_terms();
    terms.inflected.clear();
    let mut spans = BTreeMap::<String, (TermId, usize)>::new();
    for tokens in sentences {
        for (span, source) in terms.find(&tokens.iter().map(|token| syntax.plain(token)).collect::<Vec<_>>())
        {
            spans.entry(tokens[span].join(" ")).or_insert((source, 0)).1 += 1;
        }
    }
    report(&spans, terms, progress);
    spans.iter().for_each(|(token, (source, _))| user.add_term(&syntax.plain(token), terms.options(*source)));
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

fn report(spans: &BTreeMap<String, (TermId, usize)>, terms: &Terms, progress: &dyn Progress) {
    let mut matched = BTreeMap::<&str, usize>::new();
    spans.values().for_each(|&(source, count)| *matched.entry(terms.source(source)).or_default() += count);
    let listed = |items: Vec<String>| {
        let more = items
            .len()
            .checked_sub(FORMS_SHOWN)
            .filter(|&more| more > 0)
            .map(|more| format!(" and {more} more"));
        items[..items.len().min(FORMS_SHOWN)].join(", ") + &more.unwrap_or_default()
    };
    let (all, times) = (counted(terms.count(), "term"), counted(matched.values().sum(), "time"));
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
                .map(|(form, source)| format!("{} for {}", quoted(form), quoted(terms.source(*source))))
                .collect(),
        );
        progress.note(&format!("inflected forms nearly matched, and need terms of their own: {forms}"));
    }
}
