//! Lists what was offered for each word, which is what `jobs/review/` makes the review sheet from.

use super::built_lexicon::BuiltLexicon;
use crate::jobs::review::{Offer, Offers, WordOffers};
use crate::lexicon::entries::EntriesBySource;
use crate::lexicon::{Authority, GapKind, Origin, Proposal, Reason, TableOption};
use crate::sort;

/// A row shows at most this many rejected candidates.
const REJECTED_SHOWN: usize = 3;

impl BuiltLexicon {
    /// Lists the options of each unknown word, each rare word, and each word or span with a forced option.
    /// `entries` are the table's, and `round` is the number of this round of review.
    pub fn offers(&self, entries: &EntriesBySource, round: usize) -> Offers {
        let mut words = Vec::new();
        for ((gap, proposal), &uses) in self.proposed_gaps().zip(&self.uses) {
            let all_options = self.lexicon.options_of(&gap.word);
            let is_forced = all_options.iter().any(TableOption::is_forced);
            let is_unknown = gap.kind == GapKind::Unknown;
            let competes = gap.kind == GapKind::Rare && !is_forced;

            let (mut options, variants): (Vec<_>, Vec<_>) = all_options
                .iter()
                .filter(|option| !option.is_withheld())
                .filter(|option| !(is_forced && option.is_copy()))
                .partition(|option| !is_variant(option));
            // The copy is withheld if Moses is to drop or to mark the word, which then needs a row all the more.
            if options.is_empty() && is_unknown && !is_forced {
                options.extend(all_options.iter().filter(|option| option.is_copy()));
            }
            if options.is_empty() || !(is_unknown || is_forced || competes) {
                continue;
            }
            // A rare word's options are sorted by their scores, which also offset the language model's liking
            // for common words. The reviewer should see the likeliest first.
            if competes {
                sort::best_first(&mut options, |option| option.confidence);
            }

            let best_entry = entries.get(gap.word.as_str()).and_then(|entries| entries.options.first());
            words.push(WordOffers {
                word: gap.word.clone(),
                class: proposal.class,
                uses,
                is_unknown,
                is_forced,
                is_users: proposal.authority > Authority::EarlierRun || is_forced,
                is_expected: !competes || self.outranking_words.contains(&gap.word),
                options: options.into_iter().map(offer).collect(),
                variants: variants.into_iter().map(|option| option.target.clone()).collect(),
                best_of_table: best_entry.filter(|_| competes).map(|(target, _)| target.to_string()),
                rejected: rejected_candidates(proposal, |reason| reason != Reason::Doubtful),
                rejected_beside_copy: rejected_candidates(proposal, |_| true),
            });
        }
        let spans = self.lexicon.entries.keys().filter(|source| source.contains(' ')).cloned().collect();
        Offers { round, words, spans }
    }
}

/// Whether the option is a frame, or a form that lexfill has derived from a term. The termbase's own form has
/// a confidence of 1, and the derived ones have 0.
fn is_variant(option: &TableOption) -> bool {
    option.origin == Origin::Frame || (option.origin == Origin::Term && option.confidence == 0.0)
}

fn offer(option: &TableOption) -> Offer {
    Offer {
        target: option.target.clone(),
        confidence: option.confidence,
        signal: option.origin.signal().to_owned(),
    }
}

/// Lists the likeliest candidates that were rejected for a reason that `is_shown`.
fn rejected_candidates(proposal: &Proposal, is_shown: fn(Reason) -> bool) -> String {
    let mut rejected: Vec<_> = proposal.rejected.iter().filter(|(_, reason)| is_shown(*reason)).collect();
    sort::best_first(&mut rejected, |(candidate, _)| candidate.confidence);

    let mut shown = Vec::new();
    for (candidate, reason) in rejected.into_iter().take(REJECTED_SHOWN) {
        shown.push(format!("{} ({:.2}): {reason}", candidate.target, candidate.confidence));
    }
    shown.join("; ")
}
