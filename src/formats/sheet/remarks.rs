//! What dictionaries write beside a word that is no part of it.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::tokens;

/// A gender in braces; any remark in brackets that stands apart; a comment at the end.
static BRACKETED: LazyLock<Regex> = LazyLock::new(|| {
    let remark = r"[\pL+-][\pL\pM\d .,:;/'’+&-]*";
    let pattern =
        format!(r"\{{{remark}\}}|(?:^| )(?:\[{remark}\]|\({remark}\)|<{remark}>)( |$|[,;])| (?:#|//) .*");
    Regex::new(&pattern).expect("a valid pattern")
});
/// A gender, a number or a part of speech after the word.
static GRAMMAR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\pL),? (?:(?:[mfn]|nt|m/f|[mfn]?pl|n[mf]|v[ti]|adj|adv)\.?)$").expect("a valid pattern")
});
/// What stands for "somebody" and "something" in a verb's entry.
const OBJECTS: &str = "sth. sb. sb.'s s.o. s.th. sth sb etw. jd. jdn. jdm. jds. qn qn. qc qc. qch qch. qqn qqn. qqch qqch. algn. qcn. qcs.";

/// `None` if there are none, or nothing else.
pub fn without_remarks(entry: &str) -> Option<String> {
    if !entry.contains([' ', '{']) {
        return None;
    }
    // Two remarks in a row share the blank between them, so one pass finds only every other one.
    let once = BRACKETED.replace_all(entry, "$1");
    let unbracketed = BRACKETED.replace_all(&once, "$1");
    let is_object = |word: &str| word.split('/').all(|part| tokens(OBJECTS).any(|object| object == part));
    let words: Vec<&str> = tokens(&unbracketed).filter(|word| !is_object(word)).collect();
    let bare = GRAMMAR.replace(&words.join(" "), "$1").into_owned();
    (bare.contains(char::is_alphanumeric) && !tokens(&bare).eq(tokens(entry))).then_some(bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remarks_go_and_words_stay() {
        for (entry, bare) in [
            ("Honig {m}", "Honig"),
            ("Honig{m} [gastr.] [ugs.] (süß)", "Honig"),
            ("(to) give sb./sth. up", "give up"),
            ("casa, f.", "casa"),
            ("boat [coll.]; ship <Br.> # see also", "boat; ship"),
        ] {
            assert_eq!(without_remarks(entry).as_deref(), Some(bare));
        }
        for entry in ["colo(u)r", "Mr. Smith", "10 m", "vitamin C", "( tokenised ) phrase", "[x]", "{m}"] {
            assert_eq!(without_remarks(entry), None, "{entry}");
        }
    }
}
