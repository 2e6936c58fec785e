//! The translation of the word's base, with what its prefix or suffix usually adds.

use super::{RawCandidates, Source};
use crate::morphology::SLOT;
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::stored;

const PER_BASE: usize = 3;
/// An affix that shows in a word of the target is far likelier right than its share says.
const IF_ATTESTED: f32 = 4.0;
/// A marker with a smaller share is an accident.
const LEAST_SHARE: f32 = 0.01;

pub struct Affix;

stored!(Affix {});

impl Source for Affix {
    fn about() -> (&'static str, &'static str) {
        ("affix", "The translation of the word without its prefix or suffix, with what that adds")
    }

    fn learn(_: &Resources) -> Self {
        Self
    }

    fn lookups(&self, query: &Query<'_>, resources: &Resources) -> Vec<String> {
        let carried = resources
            .affixes
            .cuts(&query.folded)
            .filter(|cut| query.is_word && cut.is_carried() && resources.word_table.get(cut.base).is_none());
        carried
            .filter(|cut| resources.vector_rank(cut.base).is_some())
            .map(|cut| cut.base.to_owned())
            .collect()
    }

    fn propose(
        &self,
        query: &Query<'_>,
        resources: &Resources,
        found: &Neighbours,
        drafts: &mut RawCandidates,
    ) {
        let mut offers = Vec::new();
        for cut in resources
            .affixes
            .cuts(&query.folded)
            .filter(|cut| query.is_word && cut.outcomes().next().is_some())
        {
            // An ending's base must be known as it is, or two guesses would pile up.
            let mut meanings = if cut.is_prefix || resources.word_table.get(cut.base).is_some() {
                resources.meanings(cut.base)
            } else {
                Default::default()
            };
            found
                .of(cut.base)
                .filter(|_| cut.is_carried() && resources.word_table.get(cut.base).is_none())
                .inspect(|found| meanings.mix(found.iter(), 1.0));
            for (base, share) in meanings.best(PER_BASE).iter() {
                for (marker, usual) in cut
                    .outcomes()
                    .filter(|&(marker, usual)| usual >= LEAST_SHARE && (marker != SLOT || cut.is_neutral()))
                {
                    let target = marker.replace(SLOT, base);
                    let is_attested = marker != SLOT && resources.targets().score(&target).is_some();
                    if is_attested || marker == SLOT || marker.contains([' ', '-']) {
                        offers.push((
                            target,
                            (share * usual * if is_attested { IF_ATTESTED } else { 1.0 }).min(1.0),
                            usual,
                            is_attested,
                            cut,
                        ));
                    }
                }
            }
        }
        offers.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (target, prior, usual, is_attested, cut) in offers.into_iter().take(3 * PER_BASE) {
            if let Some(features) = drafts.add(&target, prior) {
                features
                    .set("affix.share", prior.sqrt())
                    .set("affix.usual", usual)
                    .flag("affix.attested", is_attested);
                features
                    .flag("affix.prefix", cut.is_prefix)
                    .set("affix.base", cut.base.len() as f32 / query.folded.len() as f32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    #[test]
    fn a_prefix_is_carried_over_where_the_target_has_the_result() {
        let pairs = "klar=clear unklar=unclear sicher=safe unsicher=unsafe geimpft=vaccinated giftig=toxic";
        assert_eq!(proposed("affix", pairs, "unvaccinated", "ungeimpft"), ["unvaccinated"]);
        assert!(proposed("affix", pairs, "", "ungiftig").is_empty());
    }
}
