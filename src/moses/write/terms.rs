//! Forcing terms on a system without touching any sentence that has none.
//!
//! A term's entry gets scores far above 1, so it beats every other way through its words: word by
//! word, or inside longer phrases. Those entries stay for the sentences that need them.

use foldhash::HashMap;

use crate::lexicon::{Lexicon, TableOption};
use crate::moses::system::System;
use crate::moses::table::Entry;
use crate::support::error::{Error, quoted};
use crate::support::text::{fold, tokens};

/// A score's logarithm must fit a 32-bit float.
pub const HIGHEST_BOOST: f32 = 85.0;
/// In natural logarithms, the most that the language model holds against a term, and against each of its words.
const DISFLUENCY: (f32, f32) = (20.0, 14.0);
/// For the penalties and the other models, and for each source word.
const MARGIN: (f32, f32) = (10.0, 2.0);

/// The logarithm of the factor on a term's scores. It outweighs the terms inside it too.
pub fn boost(source: &str, lexicon: &Lexicon, balance: f32) -> f32 {
    let own = |source: &str| {
        let best =
            lexicon.entries.get(source)?.first().filter(|best| best.is_term() && !best.is_withheld())?;
        let [sources, targets] = [source, &best.target].map(|side| tokens(side).count() as f32);
        Some(balance * (DISFLUENCY.0 + DISFLUENCY.1 * targets) + MARGIN.0 + MARGIN.1 * sources)
    };
    let words: Vec<&str> = tokens(source).collect();
    let spans = (1..=words.len()).flat_map(|length| words.windows(length));
    spans.filter_map(|span| own(&span.join(" "))).sum::<f32>().min(HIGHEST_BOOST)
}

pub fn only_forbidden(term: &str) -> Error {
    let problem = format!(
        "{} has only forbidden targets, and these can be taken only out of a single, merged table",
        quoted(term)
    );
    Error::job(problem, "give the term a target too, or use --form merged with the text table")
}

pub fn unforceable() -> Error {
    Error::job(
        "under the table's weights, no score can force a term",
        "use a merged table with a positive weight",
    )
}

/// The old entries that give way to terms.
pub struct Withdrawn<'a> {
    system: &'a System,
    /// By their first words.
    terms: HashMap<&'a str, Vec<Term<'a>>>,
}

/// Its words, whether it has a target, and its forbidden ones.
type Term<'a> = (&'a str, bool, Vec<String>);

impl<'a> Withdrawn<'a> {
    pub fn new(lexicon: &'a Lexicon, system: &'a System) -> Self {
        let mut terms = HashMap::<_, Vec<_>>::default();
        for (source, options) in
            lexicon.entries.iter().filter(|(_, options)| options.iter().any(TableOption::is_term))
        {
            let forbidden = options
                .iter()
                .filter(|option| option.is_withheld())
                .map(|option| spaced(&fold(&option.target)));
            let has_target = options.iter().any(|option| !option.is_withheld());
            terms.entry(tokens(source).next().unwrap_or_default()).or_default().push((
                source.as_str(),
                has_target,
                forbidden.collect(),
            ));
        }
        Self { system, terms }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// A term that only rules a target out, which nothing but taking its entries away can do.
    pub fn only_forbidden(&self) -> Option<&str> {
        self.terms
            .values()
            .flatten()
            .filter(|(_, has_target, _)| !has_target)
            .map(|(source, ..)| *source)
            .min()
    }

    /// Those for a term itself, and those that translate one by a forbidden target.
    pub fn has(&self, entry: Entry<'_>) -> bool {
        let (syntax, entry) =
            (&self.system.syntax, if self.system.is_chart() { entry.without_labels() } else { entry });
        let source = syntax.codec.decode(entry.source);
        let source = if source.contains(['&', '|']) || syntax.source_factors > 1 {
            syntax.plain(&source).into()
        } else {
            source
        };
        tokens(&source).filter_map(|word| self.terms.get(word)).flatten().any(
            |(term, has_target, forbidden)| {
                let is_forbidden = || {
                    let target = spaced(&fold(&syntax.plain(&syntax.codec.decode(entry.target))));
                    spaced(&source).contains(&spaced(term))
                        && forbidden.iter().any(|phrase| target.contains(phrase))
                };
                (*has_target && *term == source) || (!forbidden.is_empty() && is_forbidden())
            },
        )
    }
}

fn spaced(phrase: &str) -> String {
    format!(" {phrase} ")
}
