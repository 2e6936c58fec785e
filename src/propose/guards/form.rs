//! What must stay as it is, and what is no word of the target.

use crate::learn::spelling::plain;
use crate::lexicon::{Class, Reason};
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::text::{fold, is_letter, tokens};

/// A word this short after a number is a unit.
const LONGEST_UNIT: usize = 3;

pub fn fault_by_table(query: &Query<'_>, draft: &RawCandidate, resources: &Resources) -> Option<Reason> {
    let target = draft.target.as_str();
    let is_function_word = |word| resources.targets().is_function_word(word);
    match () {
        () if query.class == Class::Number => None,
        () if breaks_code(query, target, resources) => Some(Reason::Code),
        () if resources.respeller.needs_other_script(target) => Some(Reason::MixedScripts),
        () if query.class != Class::Function && tokens(target).all(is_function_word) => {
            Some(Reason::FunctionWord)
        }
        () if pieces(target).any(|piece| is_invented(piece, query, resources)) => Some(Reason::Invented),
        () => None,
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '-']).filter(|piece| !piece.is_empty())
}

/// Whether the target changes a code without digits by more than its script. Tokens with a digit
/// have a [rule of their own](super::amounts).
fn breaks_code(query: &Query<'_>, target: &str, resources: &Resources) -> bool {
    let word = &*query.word;
    let is_number = |word: &str| word.starts_with(char::is_numeric) && word.ends_with(char::is_numeric);
    let follows_number = query.usage.neighbours.iter().any(|[before, _]| is_number(before));
    let is_unit = follows_number && word.chars().count() <= LONGEST_UNIT;
    let is_kept = |code: &str| {
        if resources.respeller.needs_other_script(code) {
            plain(target).contains(&*plain(code))
        } else {
            target.contains(code)
        }
    };
    if is_unit {
        return !is_kept(word) || pieces(target).count() != pieces(word).count();
    }
    let is_translated = |piece: &str| {
        let mut known = resources
            .vocabulary
            .sources
            .exact(piece)
            .into_iter()
            .flat_map(|row| resources.vocabulary.translations(row));
        known.any(|(phrase, _)| target.contains(phrase))
    };
    let is_name =
        |piece: &str| resources.respeller.needs_other_script(piece) && resources.starts_like_name(piece);
    pieces(word).any(|piece| is_code(piece) && !is_kept(piece) && !is_translated(piece) && !is_name(piece))
}

/// "kWh", "getValue", and the G of "Super-G".
fn is_code(piece: &str) -> bool {
    let has_inner_capital =
        piece.chars().zip(piece.chars().skip(1)).any(|(one, next)| one.is_lowercase() && next.is_uppercase());
    has_inner_capital || (piece.contains(char::is_uppercase) && piece.chars().count() == 1)
}

/// A word in lower case that neither the target nor the source has. Names are new by nature.
fn is_invented(piece: &str, query: &Query<'_>, resources: &Resources) -> bool {
    let is_target = |word| resources.targets().words().find(word).is_some();
    let has_vector = resources
        .vector_model
        .as_ref()
        .is_some_and(|vector_model| vector_model.space().target.words.exact(piece).is_some());
    let may_be_name = !piece.starts_with(char::is_lowercase) || !resources.names.is_cased();
    piece.chars().all(is_letter)
        && !may_be_name
        && !is_target(piece)
        && !has_vector
        && !query.folded.contains(&*fold(piece))
}
