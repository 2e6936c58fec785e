//! The cells that lexfill fills in on each row of a review sheet.

/// The number of cells in a [`ReviewRow`]. Two more columns follow them: `correction`, in which the reviewer
/// types, and `check`, with the row's checksums.
pub(super) const SHOWN_CELLS: usize = 9;

/// What a row of a review sheet shows about one word or span, as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReviewRow {
    pub word: String,
    /// The number of places in the text where the word's options can be used. A place does not count if the
    /// forced option of an overlapping span wins there. With a translation, it counts only if the decoder has
    /// used one of the options there.
    pub count: String,
    /// A sentence with the word. A long one is cut on both sides.
    pub sentence: String,
    /// That sentence's translation. If no row has one, the sheet lacks this column.
    pub translation: String,
    /// The option that the decoder chose there or, without a translation, the one that lexfill puts first.
    pub choice: String,
    /// The chance that the choice is right, from 0 to 1.
    pub confidence: String,
    /// Where the choice comes from, as in a lexicon's column `signal`.
    pub signal: String,
    /// The next best translations with their confidences: "chef (0.31); Koch (0.02)". If the choice outscores
    /// the table's entries for a rare word, the best of those comes first, with "(table)" in place of a
    /// confidence.
    pub runners_up: String,
    /// The likeliest of the rejected candidates, with their confidences and the reasons.
    pub rejected: String,
}

impl ReviewRow {
    /// Returns the cells in the order of the sheet's columns.
    pub(super) fn cells(&self) -> [&str; SHOWN_CELLS] {
        let Self { word, count, sentence, translation, choice, confidence, signal, runners_up, rejected } =
            self;
        [word, count, sentence, translation, choice, confidence, signal, runners_up, rejected]
    }

    /// Makes a row of cells in the order of the sheet's columns.
    pub(super) fn of_cells(cells: [String; SHOWN_CELLS]) -> Self {
        let [word, count, sentence, translation, choice, confidence, signal, runners_up, rejected] = cells;
        Self { word, count, sentence, translation, choice, confidence, signal, runners_up, rejected }
    }
}
