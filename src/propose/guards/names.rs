//! A name stays, whatever it would mean as a word.

use crate::learn::spelling::{common_prefix, plain, similarity};
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::text::{is_capitalised, tokens};

/// After a title or a first name, more words than this are names.
const LEADS_TO_NAME: f32 = 0.55;
/// A name in another script keeps about this much of its letters.
const TRANSLITERATED: f32 = 0.55;

pub fn is_named_by_context(query: &Query<'_>, resources: &Resources) -> bool {
    // In "Thomas Mann-Preis", the word is more than the name.
    let is_plain = is_capitalised(&query.word)
        && query
            .word
            .rsplit_once('-')
            .is_none_or(|(_, last)| resources.names.copy_probability(last, resources.targets()) > 0.5);
    is_plain
        && query.usage.neighbours.iter().any(|[before, _]| {
            before.contains(char::is_alphabetic) && resources.name_cue(before) > LEADS_TO_NAME
        })
}

/// Whether a name from another script becomes a common word that only looks like it, as "Louna"
/// does in "луна". Its vector or the table may still show that it is one, as "Venetian" is.
pub fn makes_common_word(query: &Query<'_>, draft: &RawCandidate, resources: &Resources) -> bool {
    let has_vector_in_lower_case = resources
        .vector_model
        .as_ref()
        .is_some_and(|vector_model| vector_model.space().source.words.exact(&query.folded).is_some());
    let is_name = resources.respeller.needs_other_script(&query.word)
        && query.word.split('-').all(is_capitalised)
        && query.word.contains(char::is_lowercase)
        && !(query.usage.is_always_first() && has_vector_in_lower_case);
    let is_backed = draft.sources.iter().any(|(source, _)| ["neighbour", "variant"].contains(source));
    is_name
        && !resources.targets().is_lower_case()
        && !draft.target.contains(char::is_uppercase)
        && !is_backed
}

/// A name may lose its ending or its accents, and change its script.
pub fn keeps_name(query: &Query<'_>, target: &str, resources: &Resources) -> bool {
    let Some(name) = tokens(target).find(|word| is_capitalised(word)) else { return false };
    let (own, letters) = (plain(&query.word), plain(name));
    if resources.respeller.needs_other_script(&query.word) {
        let spellings = query.respellings.iter().map(|(spelling, _)| plain(spelling));
        return spellings.chain([own]).any(|spelling| similarity(&spelling, &letters) >= TRANSLITERATED);
    }
    let shared_start = common_prefix(&own, &letters);
    own == letters
        || (resources.names.are_inflected()
            && letters.len() < own.len() + 1
            && shared_start + 2 >= letters.len()
            && 2 * shared_start >= own.len())
        || own.strip_prefix(&*letters).is_some_and(|ending| ending.len() == 1 && tokens(target).count() > 1)
}
