//! Strips the remarks that dictionaries write beside a word, such as its gender or its register.
//!
//! "Honig {m} [gastr.]" becomes "Honig", and "(to) give sb./sth. up" becomes "give up". A remark in braces
//! may touch its word, but other brackets that touch a word stay, as in "colo(u)r".

use std::sync::LazyLock;

use regex::Regex;

use crate::text::tokens;

/// Matches a remark in braces, a remark in other brackets that stands apart, or a final comment after " # "
/// or " // ". A remark in brackets starts with a letter, "+" or "-", so "( tokenised )" is none, and goes on
/// with letters, digits, spaces and some punctuation. Group 1 is any space, comma or semicolon after the
/// other brackets, which must be kept.
static BRACKETED_REMARK: LazyLock<Regex> = LazyLock::new(|| {
    let remark = r"[\pL+-][\pL\pM\d .,:;/'’+&-]*";
    let pattern =
        format!(r"\{{{remark}\}}|(?:^| )(?:\[{remark}\]|\({remark}\)|<{remark}>)( |$|[,;])| (?:#|//) .*");
    Regex::new(&pattern).expect("a valid pattern")
});
/// Matches a gender, number or part of speech at the end, as in "casa, f.". It must follow a letter, so "10
/// m" has none. Group 1 is that letter, which must be kept.
static GRAMMAR_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\pL),? (?:(?:[mfn]|nt|m/f|[mfn]?pl|n[mf]|v[ti]|adj|adv)\.?)$").expect("a valid pattern")
});
/// The abbreviations for "somebody" and "something" that stand for a verb's objects, in several languages.
const OBJECT_PLACEHOLDERS: &str = "sth. sb. sb.'s s.o. s.th. sth sb etw. jd. jdn. jdm. jds. qn qn. qc qc. qch qch. \
    qqn qqn. qqch qqch. algn. qcn. qcs.";

/// Returns `text` without its remarks, or `None` if it has no remarks, or no letter or digit beside them.
pub fn without_remarks(text: &str) -> Option<String> {
    // Only a remark in braces can stand beside a word without a space.
    if !text.contains([' ', '{']) {
        return None;
    }
    // Adjacent remarks share the space between them, so one pass finds only the first, the third and so on.
    let after_one_pass = BRACKETED_REMARK.replace_all(text, "$1");
    let unbracketed = BRACKETED_REMARK.replace_all(&after_one_pass, "$1");
    let words: Vec<&str> = tokens(&unbracketed).filter(|word| !is_object_placeholder(word)).collect();
    let bare = GRAMMAR_LABEL.replace(&words.join(" "), "$1").into_owned();

    let is_changed = !tokens(&bare).eq(tokens(text));
    (is_changed && bare.contains(char::is_alphanumeric)).then_some(bare)
}

/// Whether a word is a placeholder such as "sth.", or several joined by slashes.
fn is_object_placeholder(word: &str) -> bool {
    word.split('/').all(|part| tokens(OBJECT_PLACEHOLDERS).any(|placeholder| placeholder == part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remarks_go_and_words_stay() {
        for (text, bare) in [
            ("Honig {m}", "Honig"),
            ("Honig{m} [gastr.] [ugs.] (süß)", "Honig"),
            ("(to) give sb./sth. up", "give up"),
            ("casa, f.", "casa"),
            ("boat [coll.]; ship <Br.> # see also", "boat; ship"),
        ] {
            assert_eq!(without_remarks(text).as_deref(), Some(bare));
        }
        for text in ["colo(u)r", "Mr. Smith", "10 m", "vitamin C", "( tokenised ) phrase", "[x]", "{m}"] {
            assert_eq!(without_remarks(text), None, "{text}");
        }
    }
}
