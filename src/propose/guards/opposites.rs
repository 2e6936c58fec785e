//! Vectors put a word beside its opposite, and a form of its base is no translation of it.

use super::Verdict;
use super::meaning::is_by_vector;
use crate::learn::spelling::{common_prefix, is_same_word};
use crate::lexicon::Reason;
use crate::propose::shared::{Charge, Query, SLOT, Shared};
use crate::propose::sources::Draft;
use crate::support::text::fold;

/// A word whose affix is translated by one this often needs one, and from the second share on, it may.
const CHARGED: (f32, f32) = (0.33, 0.15);
/// A word of the table is of the same family if it starts with so many of the same bytes.
const SAME_START: usize = 4;
/// Of two guesses that differ by an affix, the second casts doubt from this share of the first's belief.
const RIVAL: f32 = 0.04;
const LEADERS: usize = 6;
/// Of such an affix and of the rest, in letters.
const LONGEST_PREFIX: usize = 3;
const SHORTEST_REST: usize = 7;

pub fn object(query: &Query<'_>, drafts: &[Draft], shared: &Shared, verdicts: &mut [Verdict]) {
    let charge = if query.is_word { shared.marks.charge(&query.folded) } else { Charge::default() };
    let marked = drafts[1..].iter().filter(|_| charge.possible >= CHARGED.1);
    let bases: Vec<&str> =
        marked.flat_map(|draft| shared.marks.bases(&draft.target, shared.targets())).collect();
    let mut leaders: Vec<&Draft> = (drafts.iter().zip(&*verdicts).skip(1))
        .filter(|(draft, verdict)| verdict.objection.is_none() && draft.features.get("neighbour").is_some())
        .map(|(draft, _)| draft)
        .collect();
    leaders.sort_by(|a, b| b.belief.total_cmp(&a.belief));
    leaders.truncate(LEADERS);
    let is_derived = shared.affixes.cuts(&query.folded).any(|cut| {
        cut.is_prefix
            && (cut.is_opaque() || cut.is_carried())
            && cut.affix.chars().count() > 1
            && shared.vector_rank(cut.base).is_some()
    });
    let rivals = leaders.iter().filter(|_| is_derived);
    let marked_leaders: Vec<&str> =
        rivals.flat_map(|draft| shared.marks.bases(&draft.target, shared.targets())).collect();
    for (draft, verdict) in
        drafts.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_guess && verdict.objection.is_none())
    {
        let is_among = |bases: &[&str]| bases.iter().any(|base| is_same_word(base, &draft.target));
        let is_plain = || lacks_mark(query, &draft.target, shared);
        if (charge.likely >= CHARGED.0 || is_among(&bases)) && is_plain() {
            verdict.objection = Some(Reason::DropsAffix);
        } else if is_by_vector(draft)
            && has_opposite(draft, &leaders)
            && charge.likely < CHARGED.0
            && !is_explained(query, &draft.target, shared)
        {
            verdict.objection = Some(Reason::Opposite);
        } else {
            let may_be_marked =
                charge.possible >= CHARGED.1 || (is_by_vector(draft) && is_among(&marked_leaders));
            verdict.is_shaky |= may_be_marked && is_plain();
        }
    }
}

/// A plain word is right all the same if the table gives it to another form of the word.
fn lacks_mark(query: &Query<'_>, target: &str, shared: &Shared) -> bool {
    let is_other_form = |(source, _): (&str, _)| {
        source != query.folded
            && common_prefix(source, &query.folded) >= SAME_START
            && shared.marks.charge(source).possible >= CHARGED.1
    };
    target.chars().all(char::is_lowercase)
        && !shared.marks.is_marked(target, shared.targets())
        && !shared.kin.sources_of(target).any(is_other_form)
}

/// As "deforestation" has in "reforestation".
fn has_opposite(draft: &Draft, leaders: &[&Draft]) -> bool {
    let own = draft.target.as_str();
    let rests = own.char_indices().skip(1).take(LONGEST_PREFIX).map(|(at, _)| &own[at..]);
    let is_prefix =
        |start: &str| start.chars().count() <= LONGEST_PREFIX && start.chars().all(char::is_lowercase);
    let is_rival = |rest: &str, other: &Draft| {
        other.belief > RIVAL * draft.belief
            && other.target.strip_suffix(rest).is_some_and(is_prefix)
            && fold(&other.target) != fold(own)
    };
    let mut rests = rests.filter(|rest| rest.chars().count() >= SHORTEST_REST);
    rests.any(|rest| leaders.iter().any(|other| is_rival(rest, other)))
}

/// Whether the word has a prefix that the table translates by the target's.
fn is_explained(query: &Query<'_>, target: &str, shared: &Shared) -> bool {
    let cuts = shared.affixes.cuts(&query.folded).filter(|cut| cut.is_prefix && cut.is_carried());
    let mut prefixes = cuts.flat_map(|cut| cut.markers()).filter_map(|(marker, _)| marker.strip_suffix(SLOT));
    prefixes.any(|prefix| target.starts_with(prefix))
}
