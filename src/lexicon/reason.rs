//! The reasons why a candidate, or a translation from one of the user's files, is not used.
//!
//! The summary and the review sheet print them. Each variant's meaning is its message in the `Display`
//! implementation, where "it" is the translation and "the word" is its source. A variant has a comment only
//! where its message leaves something out.

use std::fmt;

/// Why a candidate or a user's translation is not used. The notes for the user list the reasons in this
/// order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Kept,
    Corrected,
    HasTerm,
    Withheld,
    /// The word's class is left untranslated, or all unknown words are.
    NotSelected,
    Reserved,
    OtherDigits,
    /// The number may be no quantity, so its marks must not be rewritten as decimal or thousands marks.
    NoQuantity,
    MixedScripts,
    Doubtful,
    /// The translation is not sufficiently likelier than the copy.
    AsLikelyKept,
    /// Rejects the copy of a rare word.
    NeverCopied,
    Blocked,
    Offensive,
    /// The word seems to be a person's name, and the translation does not keep it.
    Name,
    CommonWord,
    /// Also rejects a translation that drops a number's sign, or adds a unit to a bare number.
    Code,
    FunctionWord,
    Invented,
    DropsPart,
    DropsAffix,
    /// The word has a numeral in it, as "dreifach" has, and the translation loses that number.
    Uncounted,
    /// Only the vectors back the translation, and they offer its opposite too.
    Opposite,
    Unsupported,
    AttachedMark,
    Encoding,
    OverLimit,
    /// A user's row has one of the text's unknown words as its target, and no instruction at all was used.
    Swapped,
    /// The text has the source of a user's row as an unknown word, but spells it differently, such as with a
    /// capital, and the row was not applied to that spelling.
    OtherSpelling,
    /// A user's row holds only for unknown words, but its source is a phrase or a word that the table knows.
    Known,
    NotInText,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Kept => "the word is on the list to keep",
            Self::Corrected => "a later correction replaces it",
            Self::HasTerm => "the termbase has a term for the word",
            Self::Withheld => "a lexicon, a termbase or a dictionary rules it out",
            Self::NotSelected => "words of this class are not translated",
            Self::Reserved => "the target is one of Moses' own tokens, or has a control character",
            Self::OtherDigits => "it has other digits",
            Self::NoQuantity => "the number may be a version, a section or a time",
            Self::MixedScripts => "it mixes scripts",
            Self::Doubtful => "the confidence is under --min-confidence",
            Self::AsLikelyKept => "the word may as well be right as it is",
            Self::NeverCopied => "the table knows the word, and never leaves it as it is",
            Self::Blocked => "it is on the list to block",
            Self::Offensive => "it may be a slur or an obscenity",
            Self::Name => "a title or a first name stands before the word",
            Self::CommonWord => "it makes a common word of a name",
            Self::Code => "a code, an address or a unit stays whole",
            Self::FunctionWord => "it is a bare function word",
            Self::Invented => "the target language has no such word",
            Self::DropsPart => "it translates only a part of the word",
            Self::DropsAffix => "it drops an affix, such as a negation",
            Self::Uncounted => "it does not translate the word's numeral",
            Self::Opposite => "its opposite fits as well",
            Self::Unsupported => "a guess that rests on a vector alone, or may lack a negation, needs a higher confidence",
            Self::AttachedMark => {
                "a mark is attached to a word; give each translation a row of its own, with spaces around its punctuation"
            }
            Self::Encoding => "the system's encoding lacks one of its letters",
            Self::OverLimit => "-k allows no more options",
            Self::Swapped => "the target is an unknown word, so the columns seem swapped",
            Self::OtherSpelling => "the text's own spelling of the source has rows too",
            Self::Known => "phrases and known words get no new entries, unless they come by --terms",
            Self::NotInText => "the source is not in the text, or not among its unknown words",
        })
    }
}
