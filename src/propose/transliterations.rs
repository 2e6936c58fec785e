//! The word in the target's script, for names that no language model has seen.

use super::drafts::{Drafts, Source};
use super::{Knowledge, Query};
use crate::support::text::capitalise;

const OFFERED: usize = 4;

impl Knowledge<'_> {
    pub(super) fn add_transliterations(&self, query: &Query<'_>, drafts: &mut Drafts) {
        if !self.respeller.needs_other_script(query.word) {
            return;
        }
        let total: f32 = query.respellings.iter().map(|(_, share)| share).sum();
        // A script without case does not show that this is a name, but little else is transliterated.
        let is_lower_case = query.word.starts_with(char::is_lowercase);
        for (rank, (spelling, share)) in query.respellings.iter().take(OFFERED).enumerate() {
            let target = self.targets().known_spelling(&if is_lower_case {
                spelling.clone()
            } else {
                capitalise(spelling)
            });
            if let Some(features) = drafts.add(Source::Transliteration, &target, 0.5 * share / total) {
                features.set("transliteration.share", share / total).set("transliteration.rank", rank as f32);
            }
        }
    }
}
