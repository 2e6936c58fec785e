//! Wikipedia titles as words.

use std::sync::LazyLock;

use regex::Regex;

/// A namespace's colon has no blank after it, unlike that of "Star Trek: Voyager".
static TITLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:\pL[\pL\pM ]*:)?([^ ].*?)(?: \([^()]*\))?$").expect("a valid pattern"));

/// Without its namespace and its disambiguator: "Category:Mercury (planet)" is "Mercury".
pub fn clean(title: &str) -> String {
    let title = title.replace('_', " ");
    let inner = title.contains([':', '(']).then(|| TITLE.captures(&title)).flatten();
    inner.map_or_else(|| title.clone(), |found| found[1].to_owned())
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
