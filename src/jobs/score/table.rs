//! Draws the table of several systems' scores as sacreBLEU does, with box characters or for LaTeX.
//!
//! The input is rows of equally many cells. The first row holds the headings, and at least one more must
//! follow. The first column is aligned to the right, and the others are centred.

use unicode_width::UnicodeWidthStr;

/// A column is at least this much wider than its heading.
const HEADING_MARGIN: usize = 2;
/// Each cell has a space on either side, which together take this much room.
const CELL_PADDING: usize = 2;

/// The characters of a horizontal line in the box.
struct Rule {
    left: &'static str,
    line: &'static str,
    crossing: &'static str,
    right: &'static str,
}

const TOP: Rule = Rule { left: "╒", line: "═", crossing: "╤", right: "╕" };
const BELOW_HEADINGS: Rule = Rule { left: "╞", line: "═", crossing: "╪", right: "╡" };
const BETWEEN_ROWS: Rule = Rule { left: "├", line: "─", crossing: "┼", right: "┤" };
const BOTTOM: Rule = Rule { left: "╘", line: "═", crossing: "╧", right: "╛" };

impl Rule {
    fn draw(&self, widths: &[usize]) -> String {
        let segments: Vec<String> =
            widths.iter().map(|width| self.line.repeat(width + CELL_PADDING)).collect();
        [self.left, &segments.join(self.crossing), self.right].concat()
    }
}

/// Draws the table for a terminal. A cell may have several lines.
pub fn boxed(rows: &[Vec<String>]) -> String {
    let widths = column_widths(rows);
    let mut lines = vec![TOP.draw(&widths)];
    for (index, row) in rows.iter().enumerate() {
        let height = row.iter().map(|cell| cell.lines().count()).max().unwrap_or(0);
        for line in 0..height {
            lines.push(format!("│{}│", padded_cells(row, line, &widths).join("│")));
        }
        let rule = match index {
            0 => BELOW_HEADINGS,
            _ if index + 1 == rows.len() => BOTTOM,
            _ => BETWEEN_ROWS,
        };
        lines.push(rule.draw(&widths));
    }
    lines.join("\n")
}

/// Writes the table as a LaTeX `tabular`, with the rules of the booktabs package. Only the first line of each
/// cell is written.
pub fn latex(rows: &[Vec<String>]) -> String {
    let widths = column_widths(rows);
    let latex_row = |row: &Vec<String>| {
        let cells: Vec<String> =
            padded_cells(row, 0, &widths).iter().map(|cell| escape_latex(cell)).collect();
        cells.join("&") + "\\\\\n"
    };
    let centred = "c".repeat(widths.len() - 1);
    let headings = latex_row(&rows[0]);
    let body: String = rows[1..].iter().map(latex_row).collect();
    format!(
        "\\begin{{tabular}}{{r{centred}}}\n\\toprule\n{headings}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}"
    )
}

fn escape_latex(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '^' => "\\^{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '\\' => "\\textbackslash{}".into(),
        '<' | '>' => format!("\\ensuremath{{{character}}}"),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let mut widths: Vec<usize> = rows[0].iter().map(|heading| heading.width() + HEADING_MARGIN).collect();
    for row in rows {
        for (cell, width) in row.iter().zip(&mut widths) {
            *width = cell.lines().map(|line| line.width()).fold(*width, usize::max);
        }
    }
    widths
}

/// Takes the line with the index `line` from each cell of a row, pads it to its column's width, and adds a
/// space on either side. A cell with fewer lines gives only spaces.
fn padded_cells(row: &[String], line: usize, widths: &[usize]) -> Vec<String> {
    let mut cells = Vec::new();
    for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
        let text = cell.lines().nth(line).unwrap_or_default();
        let spare = width - text.width();
        let before = if column == 0 { spare } else { spare / 2 };
        cells.push(format!(" {}{text}{} ", " ".repeat(before), " ".repeat(spare - before)));
    }
    cells
}
