//! A dictionary in columns, perhaps with each pair's status or an aligner's score for it.

use foldhash::HashMap;

use super::Pair;
use crate::error::Result;
use crate::formats::sheet::{Pairs, Row, Sheet, Status, number};
use crate::language::Expected;
use crate::progress::Progress;
use crate::text::counted;

/// A pair with under this share of its source's best score is an accident of alignment.
const LEAST_SHARE: f32 = 0.1;

/// The pairs to use, and the forbidden ones.
pub(super) fn read(
    sheet: Sheet,
    expected: &Expected,
    is_reversed: bool,
    progress: &dyn Progress,
) -> Result<(Vec<Pair>, Vec<Pair>)> {
    let mut pairs =
        sheet.pairs(&if is_reversed { expected.reversed() } else { expected.clone() }, progress)?;
    pairs.tidy(|_| false, progress);
    let sides = |row| {
        let [first, second] = pairs.sides(row);
        if is_reversed { (second, first) } else { (first, second) }
    };
    let score = scorer(&pairs);
    let rated = || pairs.rows.iter().map(|row| (sides(row), score(row), pairs.status(row)));
    let mut best = HashMap::<&str, (f32, Status)>::default();
    for ((source, _), score, status) in rated().filter(|&(.., status)| status != Status::Forbidden) {
        if score.is_some() || status == Status::Preferred {
            let held = best.entry(source).or_default();
            *held = (held.0.max(score.unwrap_or(0.0)), held.1.max(status));
        }
    }
    let (mut used, mut forbidden, mut faint) = (Vec::new(), Vec::new(), 0);
    for ((source, target), score, status) in rated() {
        let (best_score, best_status) = best.get(source).copied().unwrap_or_default();
        let share = score.map_or(1.0, |score| score / best_score.max(f32::MIN_POSITIVE));
        match status {
            Status::Forbidden => forbidden.push(Pair::new(source, target)),
            _ if share < LEAST_SHARE => faint += 1,
            _ => used.push(Pair { weight: share * status.weight(best_status), ..Pair::new(source, target) }),
        }
    }
    if faint > 0 {
        let (path, lines) = (pairs.path.display(), counted(faint, "line"));
        progress.note(&format!("{path}: skipped {lines} with under a tenth of their word's best score"));
    }
    Ok((used, forbidden))
}

/// A column without a heading holds scores only if they are probabilities or their logarithms;
/// other numbers may be years or ranks.
fn scorer(pairs: &Pairs) -> impl Fn(&Row) -> Option<f32> + use<> {
    let column = pairs.column("probability prob p score weight confidence count frequency freq", 1);
    let values = pairs.rows.iter().filter_map(|row| number(row.cell(column)?));
    let (lowest, highest) =
        values.fold((0.0_f32, f32::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let is_logarithm = lowest < 0.0 && highest <= 0.0;
    let column =
        column.filter(|_| is_logarithm || (highest > 0.0 && (highest <= 1.0 || pairs.header.is_some())));
    move |row| number(row.cell(column)?).map(|value| if is_logarithm { value.exp() } else { value })
}
