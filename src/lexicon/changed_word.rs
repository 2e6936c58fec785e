//! What adapting to a domain has done to one word, as the summary, the review sheet and the report show it.

use serde::{Deserialize, Serialize};

/// A word that a domain translates otherwise than the general system does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedWord {
    /// The word in its commonest spelling.
    pub word: String,
    /// How often the domain's source text has it.
    pub count: usize,
    /// The table's best translation. It is `None` if the table lacks the word.
    pub old: Option<String>,
    /// Its likeliest translation in the domain.
    pub new: String,
    /// The chance that this is the right one.
    pub confidence: f32,
    /// A sentence of the domain's source text that has the word.
    pub sentence: String,
}
