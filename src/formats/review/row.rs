//! The cells that lexfill fills in on each row of a review sheet.

/// The number of cells in a [`ReviewRow`]. Two more columns follow them: `correction`, in which the reviewer
/// types, and `check`, with the row's checksums.
pub(super) const SHOWN_CELLS: usize = 8;

/// What a row of a review sheet shows about one word, as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReviewRow {
    pub word: String,
    /// How often the word is used in the text.
    pub count: String,
    /// A sentence of the text in which the word occurs.
    pub sentence: String,
    /// The translation that lexfill puts first.
    pub choice: String,
    pub confidence: String,
    /// Where the choice comes from, as in a lexicon's column `signal`.
    pub signal: String,
    /// The next best translations, most with their confidence: "chef (0.31); Koch (0.02)".
    pub runners_up: String,
    /// The candidates that a guard rejected, with the reasons.
    pub rejected: String,
}

impl ReviewRow {
    /// Returns the cells in the order of the sheet's columns.
    pub(super) fn cells(&self) -> [&str; SHOWN_CELLS] {
        let Self { word, count, sentence, choice, confidence, signal, runners_up, rejected } = self;
        [word, count, sentence, choice, confidence, signal, runners_up, rejected]
    }

    /// Makes a row of cells in the order of the sheet's columns.
    pub(super) fn of_cells(cells: [String; SHOWN_CELLS]) -> Self {
        let [word, count, sentence, choice, confidence, signal, runners_up, rejected] = cells;
        Self { word, count, sentence, choice, confidence, signal, runners_up, rejected }
    }
}
