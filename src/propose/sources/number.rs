//! The same digits in the target's format, as the table writes other numbers of that shape:
//! "23,4" as "23.4", "1990er" as "1990s".

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{RawCandidates, Source};
use crate::learn::weighted_texts::WeightedTexts;
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::{Json, stored};

static DIGITS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("a valid pattern"));
/// Stands for a run of digits in a format.
const SLOT: &str = "\0";
/// Rarer formats are accidents of alignment.
const LEAST_SHARE: f32 = 0.1;

pub struct Number {
    /// By the source's shape.
    formats: Json<BTreeMap<String, WeightedTexts>>,
    /// The source's, if the table shows it.
    decimal_mark: Json<Option<char>>,
}

stored!(Number { formats, decimal_mark });

impl Source for Number {
    fn about() -> (&'static str, &'static str) {
        ("number", "The same digits in the target's format")
    }

    fn learn(resources: &Resources) -> Self {
        let mut formats = BTreeMap::<String, WeightedTexts>::new();
        // Thousands come in threes, so whatever stands before a single digit parts decimals.
        let tenths = |mark: &char| {
            resources
                .vocabulary
                .sources
                .iter()
                .filter_map(|word| word.split_once(*mark))
                .filter(|(whole, tenths)| {
                    tenths.len() == 1 && [whole, tenths].iter().all(|part| part.parse::<u32>().is_ok())
                })
                .count()
        };
        let decimal_mark = [',', '.'].into_iter().max_by_key(tenths).filter(|mark| tenths(mark) > 0);
        for (word, target) in resources.vocabulary.best_pairs() {
            if word.contains(char::is_numeric) && runs(target).eq(runs(word)) {
                formats
                    .entry(shape(word, decimal_mark))
                    .or_default()
                    .add(&DIGITS.replace_all(target, SLOT), 1.0);
            }
        }
        Self {
            decimal_mark: Json(decimal_mark),
            formats: Json(
                formats
                    .into_iter()
                    .map(|(shape, formats)| (shape, formats.normalised(1.0).best(3)))
                    .collect(),
            ),
        }
    }

    fn propose(&self, query: &Query<'_>, _: &Resources, _: &Neighbours, drafts: &mut RawCandidates) {
        let formats = query
            .word
            .contains(char::is_numeric)
            .then(|| self.formats.get(&shape(&query.word, *self.decimal_mark)))
            .flatten();
        for (format, share) in
            formats.into_iter().flat_map(WeightedTexts::iter).filter(|&(_, share)| share >= LEAST_SHARE)
        {
            let target: String =
                format.split(SLOT).zip(runs(&query.word).chain([""])).flat_map(<[&str; 2]>::from).collect();
            drafts.add(&target, share).map(|features| features.set("number.share", share));
        }
    }
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    DIGITS.find_iter(text).map(|run| run.as_str())
}

/// Three digits after any mark but the decimal one have a sign of their own: one where they can be
/// thousands, and another in "4711.250" or "0.125".
fn shape(word: &str, decimal_mark: Option<char>) -> String {
    let leads_thousands =
        runs(word).next().is_some_and(|first| first.chars().count() <= 3 && !first.starts_with('0'));
    let sign = |run: &Captures<'_>| match word[..run.get_match().start()].chars().next_back() {
        mark @ Some(_) if mark != decimal_mark && run[0].chars().count() == 3 => {
            if leads_thousands {
                "000"
            } else {
                "999"
            }
        }
        _ => "0",
    };
    DIGITS.replace_all(word, sign).into_owned()
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    #[test]
    fn a_number_is_written_like_others_of_its_shape() {
        let pairs = "1,5=1.5 2,25=2.25 3.000=3,000 1980er=1980s 7,1=8.2";
        assert_eq!(
            ["0,125", "12.500", "1990er", "4711.250"]
                .map(|word| proposed("number", pairs, "", word).concat()),
            ["0.125", "12,500", "1990s", ""]
        );
    }
}
