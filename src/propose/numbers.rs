//! The same digits in the target's format, as the table writes other numbers of that shape:
//! "23,4" as "23.4", "1990er" as "1990s".

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Captures, Regex};

use super::drafts::{Drafts, Source};
use crate::learn::shares::Shares;
use crate::lexicon::vocabulary::SystemVocabulary;

static DIGITS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("a valid pattern"));
/// Stands for a run of digits in a format.
const SLOT: &str = "\0";

/// Rarer formats are accidents of alignment.
const LEAST_SHARE: f32 = 0.1;

pub struct NumberFormats(HashMap<String, Shares>);

impl NumberFormats {
    pub fn learn(vocabulary: &SystemVocabulary) -> Self {
        let mut formats = HashMap::<String, Shares>::default();
        for (row, word) in
            vocabulary.sources.iter().enumerate().filter(|(_, word)| word.contains(char::is_numeric))
        {
            if let Some((target, _)) =
                vocabulary.translations(row).next().filter(|(target, _)| runs(target).eq(runs(word)))
            {
                formats.entry(shape(word)).or_default().add(&DIGITS.replace_all(target, SLOT), 1.0);
            }
        }
        Self(formats.into_iter().map(|(shape, formats)| (shape, formats.normalised(1.0).best(3))).collect())
    }

    pub fn add(&self, word: &str, drafts: &mut Drafts) {
        for (format, share) in self
            .0
            .get(&shape(word))
            .into_iter()
            .flat_map(Shares::iter)
            .filter(|&(_, share)| share >= LEAST_SHARE)
        {
            let target: String =
                format.split(SLOT).zip(runs(word).chain([""])).flat_map(<[&str; 2]>::from).collect();
            drafts.add(Source::Number, &target, share).map(|features| features.set("number.share", share));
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
