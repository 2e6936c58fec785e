//! Splits lines into tokens.
//!
//! Moses splits only at spaces and tabs, so a no-break space is part of a token. Text that goes to Moses
//! must be split in the same way. Text that people type may have any white space.

/// The tokens of a line, as Moses splits them.
pub fn tokens(line: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    line.split([' ', '\t']).filter(|token| !token.is_empty())
}

/// Like [`tokens`], for a line that may not be UTF-8.
pub fn byte_tokens(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    line.split(|&byte| byte == b' ' || byte == b'\t').filter(|token| !token.is_empty())
}

/// Tidies text that people have typed: it gets one plain space between its words, and none around them.
pub fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spaces_and_tabs_separate() {
        let found: Vec<_> = tokens(" a\u{a0}b\tc\u{2028}d  e\rf ").collect();
        assert_eq!(found, ["a\u{a0}b", "c\u{2028}d", "e\rf"]);
    }
}
