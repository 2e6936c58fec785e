//! The two tables that sacreBLEU prints: the first column to the right, the others centred.

use unicode_width::UnicodeWidthStr;

/// A heading gets so much more room than it needs.
const AROUND_HEADING: usize = 2;

/// The first row has the headings. A cell may have several lines.
pub fn boxed(rows: &[Vec<String>]) -> String {
    let widths = widths(rows);
    let rule = |[left, line, cross, right]: [&str; 4]| {
        [left, &widths.iter().map(|width| line.repeat(width + 2)).collect::<Vec<_>>().join(cross), right]
            .concat()
    };
    let mut lines = vec![rule(["╒", "═", "╤", "╕"])];
    for (at, row) in rows.iter().enumerate() {
        let height = row.iter().map(|cell| cell.lines().count()).max().unwrap_or(0);
        lines.extend((0..height).map(|line| format!("│{}│", padded(row, line, &widths).join("│"))));
        lines.push(rule(match at {
            0 => ["╞", "═", "╪", "╡"],
            _ if at + 1 == rows.len() => ["╘", "═", "╧", "╛"],
            _ => ["├", "─", "┼", "┤"],
        }));
    }
    lines.join("\n")
}

pub fn latex(rows: &[Vec<String>]) -> String {
    let widths = widths(rows);
    let line = |row: &Vec<String>| {
        padded(row, 0, &widths)
            .iter()
            .map(|cell| cell.chars().map(escaped).collect::<String>())
            .collect::<Vec<_>>()
            .join("&")
            + "\\\\\n"
    };
    let (columns, body) = ("c".repeat(widths.len() - 1), rows[1..].iter().map(line).collect::<String>());
    format!(
        "\\begin{{tabular}}{{r{columns}}}\n\\toprule\n{}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}",
        line(&rows[0])
    )
}

fn escaped(character: char) -> String {
    match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '^' => "\\^{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '\\' => "\\textbackslash{}".into(),
        '<' | '>' => format!("\\ensuremath{{{character}}}"),
        _ => character.into(),
    }
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    let of_column = |column: usize| {
        rows.iter()
            .flat_map(|row| row[column].lines())
            .map(|line| line.width())
            .fold(rows[0][column].width() + AROUND_HEADING, usize::max)
    };
    (0..rows[0].len()).map(of_column).collect()
}

fn padded(row: &[String], line: usize, widths: &[usize]) -> Vec<String> {
    let pad = |(column, (cell, width)): (usize, (&String, &usize))| {
        let text = cell.lines().nth(line).unwrap_or_default();
        let room = width - text.width();
        let before = if column == 0 { room } else { room / 2 };
        format!(" {}{text}{} ", " ".repeat(before), " ".repeat(room - before))
    };
    row.iter().zip(widths).enumerate().map(pad).collect()
}
