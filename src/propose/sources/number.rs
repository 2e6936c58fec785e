//! The same digits in the target's format, as the table writes other numbers of that shape:
//! "23,4" as "23.4", "1990er" as "1990s".

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Drafts, Source};
use crate::learn::shares::Shares;
use crate::propose::shared::{Neighbours, Query, Shared};
use crate::support::store::{Json, stored};

static DIGITS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("a valid pattern"));
/// Stands for a run of digits in a format.
const SLOT: &str = "\0";
/// Rarer formats are accidents of alignment.
const LEAST_SHARE: f32 = 0.1;

pub struct Number {
    /// By the source's shape.
    formats: Json<BTreeMap<String, Shares>>,
}

stored!(Number { formats });

impl Source for Number {
    fn about() -> (&'static str, &'static str) {
        ("number", "The same digits in the target's format")
    }

    fn learn(shared: &Shared) -> Self {
        let mut formats = BTreeMap::<String, Shares>::new();
        for (word, target) in shared.vocabulary.best_pairs() {
            if word.contains(char::is_numeric) && runs(target).eq(runs(word)) {
                formats.entry(shape(word)).or_default().add(&DIGITS.replace_all(target, SLOT), 1.0);
            }
        }
        Self {
            formats: Json(
                formats
                    .into_iter()
                    .map(|(shape, formats)| (shape, formats.normalised(1.0).best(3)))
                    .collect(),
            ),
        }
    }

    fn propose(&self, query: &Query<'_>, _: &Shared, _: &Neighbours, drafts: &mut Drafts) {
        let formats =
            query.word.contains(char::is_numeric).then(|| self.formats.get(&shape(&query.word))).flatten();
        for (format, share) in
            formats.into_iter().flat_map(Shares::iter).filter(|&(_, share)| share >= LEAST_SHARE)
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

/// Three digits after a mark may be thousands, so they have a sign of their own.
fn shape(word: &str) -> String {
    let sign = |run: &Captures<'_>| {
        if run.get_match().start() > 0 && run[0].chars().count() == 3 { "000" } else { "0" }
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
            ["23,4", "12.500", "1990er", "4:3"].map(|word| proposed("number", pairs, "", word).concat()),
            ["23.4", "12,500", "1990s", ""]
        );
    }
}
