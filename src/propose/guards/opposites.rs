//! Vectors put a word beside its opposite, and a form of its base is no translation of it.

use super::Verdict;
use super::meaning::is_by_vector;
use crate::learn::spelling::{common_prefix, is_same_word};
use crate::lexicon::Reason;
use crate::morphology::{NegationRate, SLOT};
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::text::fold;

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

pub fn object(query: &Query<'_>, drafts: &[RawCandidate], resources: &Resources, verdicts: &mut [Verdict]) {
    let rate = if query.is_word { resources.negation.rate(&query.folded) } else { NegationRate::default() };
    let marked = drafts[1..].iter().filter(|_| rate.possible >= CHARGED.1);
    let bases: Vec<&str> =
        marked.flat_map(|draft| resources.negation.bases(&draft.target, resources.targets())).collect();
    let mut leaders: Vec<&RawCandidate> = (drafts.iter().zip(&*verdicts).skip(1))
        .filter(|(draft, verdict)| verdict.objection.is_none() && draft.features.get("neighbour").is_some())
        .map(|(draft, _)| draft)
        .collect();
    leaders.sort_by(|a, b| b.prior.total_cmp(&a.prior));
    leaders.truncate(LEADERS);
    let is_derived = resources.affixes.cuts(&query.folded).any(|cut| {
        cut.is_prefix
            && (cut.is_opaque() || cut.is_carried())
            && cut.affix.chars().count() > 1
            && resources.vector_rank(cut.base).is_some()
    });
    let rivals = leaders.iter().filter(|_| is_derived);
    let marked_leaders: Vec<&str> =
        rivals.flat_map(|draft| resources.negation.bases(&draft.target, resources.targets())).collect();
    for (draft, verdict) in
        drafts.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_guess && verdict.objection.is_none())
    {
        let is_among = |bases: &[&str]| bases.iter().any(|base| is_same_word(base, &draft.target));
        let is_plain = || lacks_mark(query, &draft.target, resources);
        if (rate.likely >= CHARGED.0 || is_among(&bases)) && is_plain() {
            verdict.objection = Some(Reason::DropsAffix);
        } else if is_by_vector(draft)
            && has_opposite(draft, &leaders)
            && rate.likely < CHARGED.0
            && !is_explained(query, &draft.target, resources)
        {
            verdict.objection = Some(Reason::Opposite);
        } else {
            let may_be_marked =
                rate.possible >= CHARGED.1 || (is_by_vector(draft) && is_among(&marked_leaders));
            verdict.is_shaky |= may_be_marked && is_plain();
        }
    }
}

/// A plain word is right all the same if the table gives it to another form of the word.
fn lacks_mark(query: &Query<'_>, target: &str, resources: &Resources) -> bool {
    let is_other_form = |(source, _): (&str, _)| {
        source != query.folded
            && common_prefix(source, &query.folded) >= SAME_START
            && resources.negation.rate(source).possible >= CHARGED.1
    };
    target.chars().all(char::is_lowercase)
        && !resources.negation.is_marked(target, resources.targets())
        && !resources.related_words.sources_of(target).any(is_other_form)
}

/// As "deforestation" has in "reforestation".
fn has_opposite(draft: &RawCandidate, leaders: &[&RawCandidate]) -> bool {
    let own = draft.target.as_str();
    let rests = own.char_indices().skip(1).take(LONGEST_PREFIX).map(|(at, _)| &own[at..]);
    let is_prefix =
        |start: &str| start.chars().count() <= LONGEST_PREFIX && start.chars().all(char::is_lowercase);
    let is_rival = |rest: &str, other: &RawCandidate| {
        other.prior > RIVAL * draft.prior
            && other.target.strip_suffix(rest).is_some_and(is_prefix)
            && fold(&other.target) != fold(own)
    };
    let mut rests = rests.filter(|rest| rest.chars().count() >= SHORTEST_REST);
    rests.any(|rest| leaders.iter().any(|other| is_rival(rest, other)))
}

/// Whether the word has a prefix that the table translates by the target's.
fn is_explained(query: &Query<'_>, target: &str, resources: &Resources) -> bool {
    let cuts = resources.affixes.cuts(&query.folded).filter(|cut| cut.is_prefix && cut.is_carried());
    let mut prefixes = cuts.flat_map(|cut| cut.markers()).filter_map(|(marker, _)| marker.strip_suffix(SLOT));
    prefixes.any(|prefix| target.starts_with(prefix))
}
