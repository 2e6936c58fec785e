//! The rows of a review sheet, with those first where a mistake would do most harm.

use foldhash::HashMap;

use super::supplier::Supplied;
use crate::formats::review::ReviewRow;
use crate::lexicon::{Basis, FRAME, Gap, Reason, Status, TableOption};
use crate::moses::input::Syntax;

/// A word that is left shows that it is untranslated, so it misleads less than a wrong one.
const HARM_IF_LEFT: f32 = 0.25;
const OTHERS_SHOWN: usize = 3;
/// A sentence is cut to so many words on each side of the gap.
const CONTEXT: usize = 20;

/// Of the rare words, only those have a row that the model would translate otherwise than the table.
pub fn rows(
    Supplied { gaps, proposals, lexicon, overturned, .. }: &Supplied,
    lines: &[&str],
    syntax: &Syntax,
) -> Vec<ReviewRow> {
    let mut sentences = sentences(gaps, lines, syntax);
    let mut rows: Vec<(f32, ReviewRow)> = Vec::new();
    for (gap, proposal) in gaps
        .iter()
        .zip(proposals)
        .filter(|(gap, _)| gap.status != Status::Rare || overturned.contains_key(&gap.word))
    {
        let mut offered: Vec<&TableOption> = lexicon.entries[&gap.word]
            .iter()
            .filter(|option| !option.is_withheld() && option.signal != FRAME)
            .collect();
        if offered.is_empty() {
            continue;
        }
        if gap.status == Status::Rare {
            offered.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        }
        let choice = offered.remove(0);
        let doubt = if proposal.basis == Basis::Model { 1.0 - choice.confidence } else { 0.0 };
        let runners_up = offered
            .iter()
            .take(OTHERS_SHOWN)
            .map(|option| format!("{} ({:.2})", option.target, option.confidence));
        let runners_up =
            overturned.get(&gap.word).map(|usual| format!("{usual} (table)")).into_iter().chain(runners_up);
        // Beside a translation, the less likely ones explain nothing.
        let is_telling = |(_, reason): &&(_, Reason)| choice.is_copy() || *reason != Reason::Doubtful;
        let mut rejected: Vec<_> = proposal.rejected.iter().filter(is_telling).collect();
        rejected.sort_by(|a, b| b.0.confidence.total_cmp(&a.0.confidence));
        let rejected = rejected.iter().take(OTHERS_SHOWN).map(|(candidate, reason)| {
            format!("{} ({:.2}): {reason}", candidate.target, candidate.confidence)
        });
        let row = [
            gap.word.clone(),
            gap.usage.count.to_string(),
            sentences.remove(gap.token.as_str()).flatten().unwrap_or_default(),
            choice.target.clone(),
            format!("{:.2}", choice.confidence),
            choice.signal.clone(),
            runners_up.collect::<Vec<_>>().join("; "),
            rejected.collect::<Vec<_>>().join("; "),
        ];
        rows.push((gap.usage.count as f32 * doubt * if choice.is_copy() { HARM_IF_LEFT } else { 1.0 }, row));
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    rows.into_iter().map(|(_, row)| row).collect()
}

/// For each gap's token, the first sentence that has it.
fn sentences<'g>(gaps: &'g [Gap], lines: &[&str], syntax: &Syntax) -> HashMap<&'g str, Option<String>> {
    let mut sentences: HashMap<&str, Option<String>> =
        gaps.iter().map(|gap| (gap.token.as_str(), None)).collect();
    let lengths: std::collections::BTreeSet<usize> =
        gaps.iter().map(|gap| gap.token.split(' ').count()).collect();
    for words in lines.iter().map(|line| syntax.words(line)) {
        for (at, span) in lengths.iter().flat_map(|&length| words.windows(length).enumerate()) {
            let around = || {
                syntax.plain(
                    &words[at.saturating_sub(CONTEXT)..words.len().min(at + span.len() + CONTEXT)].join(" "),
                )
            };
            sentences.get_mut(span.join(" ").as_str()).map(|sentence| sentence.get_or_insert_with(around));
        }
    }
    sentences
}
