//! Analyses one word: finds its stem, its possible affixes and its likeliest splits into parts.
//!
//! An [`Analyser`] borrows whatever is known of the word's language, and each of its three fields is
//! optional. For the source language, the phrase table teaches affixes and compounds. For the target language
//! it teaches neither, so a target word gets only a stem.

use compact_str::CompactString;

use super::affixes::{AffixCut, Affixes};
use super::language_rules::LanguageRules;
use super::split::{Split, Splitter};
use super::stems::truncated_stem;
use crate::text::fold;

/// What is known of one language. The default knows nothing, and serves any language.
#[derive(Clone, Copy, Default)]
pub struct Analyser<'a> {
    /// Gives the language's Snowball stemmer, if it has one.
    pub language_rules: Option<&'a LanguageRules>,
    pub affixes: Option<&'a Affixes>,
    pub splitter: Option<Splitter<'a>>,
}

/// The ways in which one word can be taken apart.
#[derive(Default)]
pub struct WordAnalysis<'a> {
    /// The folded word's Snowball stem or, without a stemmer, its [first letters](truncated_stem).
    pub stem: CompactString,
    /// Every cut into a short affix and a base, with what the table shows of that affix, if anything. The
    /// list is empty without [`Analyser::affixes`].
    pub affix_cuts: Vec<AffixCut<'a>>,
    /// The likeliest readings of the word as a compound, best first. There are none without
    /// [`Analyser::splitter`].
    pub splits: Vec<Split>,
}

impl<'a> Analyser<'a> {
    /// Analyses a plain word. Pass it in its own case, since a split is likelier if its last part is usually
    /// capitalised as the word is.
    pub fn analyse(&self, word: &str) -> WordAnalysis<'a> {
        let folded = fold(word);
        let snowball_stem = self.language_rules.and_then(|rules| rules.stem(&folded));
        WordAnalysis {
            stem: snowball_stem.unwrap_or_else(|| truncated_stem(&folded).into()),
            affix_cuts: self.affixes.map(|affixes| affixes.cuts(&folded)).unwrap_or_default(),
            splits: self.splitter.map(|splitter| splitter.splits(word)).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;
    use crate::morphology::WordTable;

    #[test]
    fn a_word_is_analysed_as_far_as_its_language_is_known() {
        // Without a stemmer, the stem is the first five letters.
        let bare = Analyser::default().analyse("Connections");
        assert_eq!(bare.stem, "conne");
        assert!(bare.affix_cuts.is_empty() && bare.splits.is_empty());

        let english = LanguageRules::of(Some(&"en".parse().unwrap()));
        let with_rules = Analyser { language_rules: Some(&english), ..Analyser::default() };
        assert_eq!(with_rules.analyse("Connections").stem, "connect");

        // Of the affixes that can be cut from "ungiftig", the table shows that "un-" adds to a translation.
        let vocabulary = vocabulary("klar=clear unklar=unclear sicher=safe unsicher=unsafe", "");
        let affixes = Affixes::learn(&WordTable::new(&vocabulary));
        let analysis = Analyser { affixes: Some(&affixes), ..Analyser::default() }.analyse("Ungiftig");
        assert_eq!(
            analysis.affix_cuts.iter().find(|cut| cut.shows_in_translations()).unwrap().base,
            "giftig"
        );
    }
}
