//! The composer's chart: for each word and span of a text, the translations that longer ones can be built
//! from.

use std::sync::Arc;

use foldhash::HashMap;

use super::target_phrase::TargetPhrase;
use super::template_model::JoinProfile;

/// A span keeps at most this many parts. They come from its table entries or, if it has none, are joined from
/// the parts of its shorter pieces.
pub const PARTS_PER_SPAN: usize = 4;

/// The parts of each word and span that has been worked on so far. `'w` is the lifetime of the text's words,
/// and `'s` that of the sentences which list them.
pub type Chart<'s, 'w> = HashMap<&'s [&'w str], Cell<'w>>;

/// The parts of one word or span, best first. There are none if nothing may be built from it, as when it
/// contains a word or a span with a forced option.
#[derive(Default)]
pub struct Cell<'w> {
    pub parts: Vec<Part<'w>>,
    /// How often the table has seen the word, or the span's rarest word. It is zero for an unknown word.
    pub count: f32,
}

/// A translation that longer ones are built from.
pub struct Part<'w> {
    pub phrase: TargetPhrase,
    /// What the model that chooses a template needs to know of this part in order to join it to another. A
    /// profile describes one word with one translation, so a span's parts all use that of its last word's
    /// best part.
    pub profile: Arc<JoinProfile>,
    /// The source word whose translation comes first in the phrase. For a span's table entry, it is taken to
    /// be the span's first word. The word's ending decides which frames may stand before the part.
    pub leading_word: &'w str,
}

/// Makes a span's `phrases` its parts. Given a phrase's text, `leading_word` returns the source word whose
/// translation comes first in it. Each of the span's words must have a part in the `chart`.
pub fn cell_of_span<'w>(
    span: &[&'w str],
    phrases: Vec<TargetPhrase>,
    chart: &Chart<'_, 'w>,
    leading_word: &dyn Fn(&str) -> &'w str,
) -> Cell<'w> {
    let profile = &chart[&span[span.len() - 1..]].parts[0].profile;
    let part = |phrase: TargetPhrase| Part {
        profile: Arc::clone(profile),
        leading_word: leading_word(&phrase.text),
        phrase,
    };
    Cell { parts: phrases.into_iter().map(part).collect(), count: count_of_rarest_word(span, chart) }
}

/// Returns how often the table has seen the rarest word of a span. Each of its words must be in the `chart`.
pub fn count_of_rarest_word(span: &[&str], chart: &Chart<'_, '_>) -> f32 {
    span.chunks(1).map(|word| chart[word].count).fold(f32::MAX, f32::min)
}
