//! Puts counts, lists and percentages into the notes and summaries that the user reads.

/// A list in a note shows at most this many items.
const MAX_LISTED_ITEMS: usize = 30;

/// A count with its noun, such as "1 word" or "2 words". The plural always adds an "s".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Joins items with commas. A long list is cut short, and ends like "x, y and 12 more".
pub fn listed(mut items: impl ExactSizeIterator<Item = String>) -> String {
    join_first_items(&mut items)
}

/// The body of [`listed`]. It is not generic, so that it is compiled only once.
fn join_first_items(items: &mut dyn ExactSizeIterator<Item = String>) -> String {
    let left_out = items.len().saturating_sub(MAX_LISTED_ITEMS);
    let shown = items.take(MAX_LISTED_ITEMS).collect::<Vec<_>>().join(", ");
    if left_out == 0 { shown } else { format!("{shown} and {left_out} more") }
}

/// `part` as a percentage of `whole`. Zero out of zero is 0%.
pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_says_how_many_items_it_leaves_out() {
        let numbers = |count: usize| listed((1..count + 1).map(|number| number.to_string()));
        assert_eq!(numbers(3), "1, 2, 3");
        assert!(numbers(42).ends_with(", 29, 30 and 12 more"));
    }
}
