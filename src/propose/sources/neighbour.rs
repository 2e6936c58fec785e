//! The model's translations of a word's vector, or of another form's if it has none.

use super::{Drafts, Source};
use crate::learn::shares::Shares;
use crate::propose::shared::{Form, Neighbours, Query, Shared};
use crate::support::store::stored;

/// A form that is trusted less is more often another word.
const LEAST_TRUST: f32 = 0.15;
/// The weight of another form's translations as they are, beside their inflected forms.
const UNINFLECTED: f32 = 0.3;
/// What another form's translations leave over for all else.
const DOUBT: f32 = 0.1;

pub struct Neighbour;

stored!(Neighbour {});

impl Source for Neighbour {
    fn about() -> (&'static str, &'static str) {
        ("neighbour", "The model's translations of the word's vector")
    }

    fn learn(_: &Shared) -> Self {
        Self
    }

    fn lookups(&self, query: &Query<'_>, shared: &Shared) -> Vec<String> {
        [query.word.to_string()]
            .into_iter()
            .chain(stand_in(&query.folded, shared).map(|form| form.word.into()))
            .collect()
    }

    fn propose(&self, query: &Query<'_>, shared: &Shared, found: &Neighbours, drafts: &mut Drafts) {
        let borrowed = || {
            let form = stand_in(&query.folded, shared)?;
            let others = found.of(&form.word)?;
            let uninflected = others.iter().map(|(text, share)| (text.into(), UNINFLECTED * share));
            let shares: Shares =
                form.inflect(others.iter(), shared.targets()).0.into_iter().chain(uninflected).collect();
            Some((shares.normalised(DOUBT).best(others.0.len()), Some(form.trust())))
        };
        let own = found.of(&query.word).map(|own| (own.clone(), None));
        let Some((targets, trust)) = own.or_else(borrowed).filter(|_| query.is_word) else { return };
        let is_listed = shared.inducer.as_ref().is_some_and(|inducer| inducer.is_in_dictionary(&query.word));
        for (rank, (target, share)) in targets.iter().enumerate() {
            if let Some(features) = drafts.add(target, share * trust.unwrap_or(1.0)) {
                features
                    .set_logarithm("neighbour.log_share", share)
                    .set("neighbour.share", share)
                    .set_rank("neighbour.rank", rank);
                features.flag("neighbour.dictionary", is_listed).flag("neighbour.borrowed", trust.is_some());
                features.set("neighbour.trust", trust.unwrap_or(f32::NAN));
            }
        }
    }
}

/// For a word without a vector, its most trusted form that has one.
fn stand_in<'a>(folded: &'a str, shared: &'a Shared) -> Option<Form<'a>> {
    if shared.inducer.is_none() || shared.vector_rank(folded).is_some() {
        return None;
    }
    let forms = shared
        .inflections
        .forms(folded)
        .filter(|form| form.trust() > LEAST_TRUST && shared.vector_rank(&form.word).is_some());
    forms.max_by(|a, b| a.trust().total_cmp(&b.trust()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::{Gap, Status};
    use crate::propose::testing::vocabulary;

    #[test]
    fn neighbours_keep_their_shares_but_never_change_digits() {
        let (shared, gap) = (
            Shared::learn(vocabulary("Haus=house", ""), None).unwrap(),
            Gap::listed("Hütte", Status::Unknown),
        );
        let shares = Shares(vec![("hut".into(), 0.5), ("4x4".into(), 0.3), ("<unk>".into(), 0.1)]);
        let (found, mut drafts) =
            (Neighbours([("Hütte".into(), shares)].into_iter().collect()), Drafts::new("Hütte", 0.25));
        Neighbour.propose(
            &Query::new(&gap, &shared).unwrap(),
            &shared,
            &found,
            drafts.crediting("neighbour"),
        );
        let drafts = drafts.into_vec();
        assert_eq!(
            drafts.iter().map(|draft| (&*draft.target, draft.belief)).collect::<Vec<_>>(),
            [("Hütte", 0.25), ("hut", 0.5)]
        );
    }
}
