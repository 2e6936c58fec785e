//! Reduces the title of a Wikipedia page to the word or phrase that would stand in a text.

use std::sync::LazyLock;

use regex::Regex;

/// Matches a title, and captures it without a namespace before it and a note in round brackets at its end. A
/// namespace has only letters and spaces, so "2001:A" has none. Its colon has no space after it, unlike the
/// colon in "Star Trek: Voyager".
static TITLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:\pL[\pL\pM ]*:)?([^ ].*?)(?: \([^()]*\))?$").expect("a valid pattern"));

/// Returns the title with spaces for its underscores, and without its namespace and its disambiguating
/// note: "Category:Mercury_(planet)" becomes "Mercury".
pub fn clean(title: &str) -> String {
    let title = title.replace('_', " ");
    if title.contains([':', '('])
        && let Some(found) = TITLE.captures(&title)
    {
        return found[1].to_owned();
    }
    title
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namespaces_and_disambiguators_go() {
        let titles =
            ["Categoría:Mercurio_(planeta)", "Star Trek: Voyager", "(What) now", "2001:A", "User talk:X"];
        assert_eq!(titles.map(clean), ["Mercurio", "Star Trek: Voyager", "(What) now", "2001:A", "X"]);
    }
}
