//! The model's translations of a word's vector, or of another form's if it has none.

use super::{RawCandidates, Source};
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::Form;
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::stored;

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

    fn learn(_: &Resources) -> Self {
        Self
    }

    fn lookups(&self, query: &Query<'_>, resources: &Resources) -> Vec<String> {
        [query.word.to_string()]
            .into_iter()
            .chain(stand_in(&query.folded, resources).map(|form| form.word.into()))
            .collect()
    }

    fn propose(
        &self,
        query: &Query<'_>,
        resources: &Resources,
        found: &Neighbours,
        drafts: &mut RawCandidates,
    ) {
        let borrowed = || {
            let form = stand_in(&query.folded, resources)?;
            let others = found.of(&form.word)?;
            let uninflected = others.iter().map(|(text, share)| (text.into(), UNINFLECTED * share));
            let shares: WeightedTexts =
                form.inflect(others.iter(), resources.targets()).0.into_iter().chain(uninflected).collect();
            Some((shares.normalised(DOUBT).best(others.0.len()), Some(form.trust())))
        };
        let own = found.of(&query.word).map(|own| (own.clone(), None));
        let Some((targets, trust)) = own.or_else(borrowed).filter(|_| query.is_word) else { return };
        let is_listed = resources
            .vector_model
            .as_ref()
            .is_some_and(|vector_model| vector_model.is_in_dictionary(&query.word));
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
fn stand_in<'a>(folded: &'a str, resources: &'a Resources) -> Option<Form<'a>> {
    if resources.vector_model.is_none() || resources.vector_rank(folded).is_some() {
        return None;
    }
    let forms = resources
        .inflections
        .forms(folded)
        .filter(|form| form.trust() > LEAST_TRUST && resources.vector_rank(&form.word).is_some());
    forms.max_by(|a, b| a.trust().total_cmp(&b.trust()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::{Gap, GapKind};
    use crate::propose::testing::vocabulary;

    #[test]
    fn neighbours_keep_their_shares_but_never_change_digits() {
        let (resources, gap) = (
            Resources::learn(vocabulary("Haus=house", ""), None).unwrap(),
            Gap::listed("Hütte", GapKind::Unknown),
        );
        let shares = WeightedTexts(vec![("hut".into(), 0.5), ("4x4".into(), 0.3), ("<unk>".into(), 0.1)]);
        let (found, mut drafts) =
            (Neighbours([("Hütte".into(), shares)].into_iter().collect()), RawCandidates::new("Hütte", 0.25));
        Neighbour.propose(
            &Query::new(&gap, &resources).unwrap(),
            &resources,
            &found,
            drafts.crediting("neighbour"),
        );
        let drafts = drafts.into_vec();
        assert_eq!(
            drafts.iter().map(|draft| (&*draft.target, draft.prior)).collect::<Vec<_>>(),
            [("Hütte", 0.25), ("hut", 0.5)]
        );
    }
}
