//! Noticing a text that was not prepared as the table was, and only seems full of unknown words.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::counts::WordCounts;
use crate::error::{Error, Result, quoted};
use crate::lexicon::Gap;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::{is_capitalised, is_invisible, is_unspaced, percent};

/// Fewer tokens than this may be a short text's accidents, and only earn a note.
const CONCLUSIVE_TOKENS: usize = 20;

/// What a text is to the system.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Input,
    DevSource(&'a Path),
    /// It is compared with the system's target words.
    DevReference(&'a Path),
}

impl Role<'_> {
    fn name(self) -> String {
        match self {
            Self::Input => "the text".to_owned(),
            Self::DevSource(path) => format!("the dev source {}", path.display()),
            Self::DevReference(path) => format!("the dev reference {}", path.display()),
        }
    }
}

struct Symptom {
    cause: &'static str,
    /// `None` for what only earns a note, because prepared texts can have it too.
    cure: Option<&'static str>,
    /// The share of a text's tokens, in percent, from which it is no accident.
    share: f64,
    shows_in: fn(&Gap, &Habits<'_>) -> bool,
}

/// How the table and the text are written.
struct Habits<'a> {
    /// The system's words in the text's language, most frequent first.
    words: &'a Words,
    splits_hyphens: bool,
    is_table_lower_case: bool,
    is_text_lower_case: bool,
    has_table_subwords: bool,
    has_text_subwords: bool,
}

impl Habits<'_> {
    fn has(&self, word: &str) -> bool {
        self.words.exact(word).is_some()
    }

    fn has_in_any_case(&self, word: &str) -> bool {
        self.words.commonest(word).is_some()
    }
}

const SYMPTOMS: &[Symptom] = &[
    Symptom {
        cause: "is a lattice",
        cure: Some("give plain text"),
        share: 10.0,
        shows_in: |unknown, _| unknown.word.contains("('") && unknown.word.contains("',"),
    },
    Symptom {
        cause: "is cut into subwords, but the table has whole words",
        cure: Some("give the text from before BPE or SentencePiece"),
        share: 1.0,
        shows_in: |unknown, habits| !habits.has_table_subwords && is_subword(&unknown.word),
    },
    Symptom {
        cause: "has whole words, but the table has subwords",
        cure: Some("apply the system's BPE or SentencePiece model to it"),
        share: 1.0,
        shows_in: |_, habits| habits.has_table_subwords && !habits.has_text_subwords,
    },
    Symptom {
        cause: "is not tokenised",
        cure: Some("run Moses' tokenizer.perl on it"),
        share: 2.0,
        shows_in: |unknown, habits| {
            let bare = unknown.word.trim_matches(|mark| ".,;:!?\"()„“”«»¿¡،؟।".contains(mark));
            bare.len() < unknown.word.len() && bare.chars().count() > 2 && habits.has_in_any_case(bare)
        },
    },
    Symptom {
        cause: "is not segmented into words",
        cure: Some("run the system's word segmenter on it"),
        share: 10.0,
        shows_in: |unknown, _| unknown.word.chars().filter(|&letter| is_unspaced(letter)).count() > 8,
    },
    Symptom {
        cause: "is not escaped as the table is",
        cure: Some(
            "run Moses' escape-special-chars.perl, or deescape-special-chars.perl for a table with raw quotes",
        ),
        share: 0.2,
        shows_in: |unknown, habits| {
            unknown.word.contains(['&', '\'', '"', '<', '>', '[', ']']) && habits.has(&unknown.word)
        },
    },
    Symptom {
        cause: "has capitals, but the table has none",
        cure: Some("run Moses' lowercase.perl on it"),
        share: 2.0,
        shows_in: |unknown, habits| habits.is_table_lower_case && unknown.word.contains(char::is_uppercase),
    },
    Symptom {
        cause: "is in lower case, but the table is cased",
        cure: Some("truecase the original text instead"),
        share: 2.0,
        shows_in: |unknown, habits| {
            habits.is_text_lower_case && !habits.has(&unknown.word) && habits.has_in_any_case(&unknown.word)
        },
    },
    Symptom {
        cause: "is not truecased",
        cure: None,
        share: 0.8,
        shows_in: |Gap { word, usage, .. }, habits| {
            !habits.is_table_lower_case
                && is_capitalised(word)
                && usage.is_always_first()
                && habits.has(&word.to_lowercase())
        },
    },
    Symptom {
        cause: "has whole hyphenated words, but the table has them split by @-@, as tokenizer.perl -a does",
        cure: None,
        share: 0.1,
        shows_in: |unknown, habits| habits.splits_hyphens && unknown.word.trim_matches('-').contains('-'),
    },
    Symptom {
        cause: "has its hyphens split off as @-@, but the table does not",
        cure: None,
        share: 0.0,
        shows_in: |unknown, _| unknown.word == "@-@",
    },
    Symptom {
        cause: "is tokenised otherwise than the table, at apostrophes, quotes or brackets",
        cure: None,
        share: 0.4,
        shows_in: |Gap { word, .. }, habits| {
            let is_cut_elsewhere = |at: usize| {
                [&word[..at], &word[at..], &word[..=at]]
                    .iter()
                    .any(|part| part.contains('\'') && habits.has(part))
            };
            ["``", "''", "-LRB-", "-RRB-", "n't"].contains(&word.as_str())
                || word.rfind('\'').is_some_and(is_cut_elsewhere)
                || (word.contains('’') && habits.has(&word.replace('’', "'")))
        },
    },
    Symptom {
        cause: "has tags, which Moses reads only with -xml-input",
        cure: None,
        share: 0.2,
        shows_in: |Gap { token, .. }, _| token.len() > 2 && (token.starts_with('<') || token.ends_with('>')),
    },
    Symptom {
        cause: "has accents in another Unicode form than the table",
        cure: None,
        share: 0.1,
        shows_in: |unknown, habits| {
            let forms: [String; 3] =
                [unknown.word.nfc().collect(), unknown.word.nfd().collect(), unknown.word.nfkc().collect()];
            forms.iter().any(|form| *form != unknown.word && habits.has(form))
        },
    },
    Symptom {
        cause: "is UTF-8 that was once read as Latin-1",
        cure: None,
        share: 0.2,
        shows_in: |Gap { word, .. }, habits| {
            let (bytes, _, has_gaps) = encoding_rs::WINDOWS_1252.encode(word);
            !word.is_ascii() && !has_gaps && str::from_utf8(&bytes).is_ok_and(|mended| habits.has(mended))
        },
    },
    Symptom {
        cause: "has a bare CR or a no-break space between words, where Moses does not part them",
        cure: None,
        share: 0.1,
        shows_in: |unknown, _| unknown.word.contains(char::is_whitespace),
    },
    Symptom {
        cause: "has invisible characters, such as soft hyphens, which Moses takes for letters",
        cure: None,
        share: 0.0,
        shows_in: |unknown, _| unknown.word.contains(is_invisible),
    },
];

/// The symptom of last resort.
const MOSTLY_UNKNOWN: Symptom = Symptom {
    cause: "is in another language, or prepared otherwise than the table",
    cure: None,
    share: 50.0,
    shows_in: |_, _| true,
};

fn is_subword(token: &str) -> bool {
    let is_piece = |rest: &str| rest.contains(char::is_alphanumeric);
    token.strip_suffix("@@").or(token.strip_prefix("##")).is_some_and(is_piece) || token.contains(['▁', '￭'])
}

/// `known` are the text's other words, and `tokens` its length. With `is_accepted`, a symptom is only noted.
pub fn check_preparation(
    role: Role<'_>,
    unknowns: &[Gap],
    known: &WordCounts,
    tokens: usize,
    table: &SystemVocabulary,
    is_accepted: bool,
    progress: &dyn Progress,
) -> Result<()> {
    const FREQUENT: usize = 2000;
    let words = || unknowns.iter().map(|unknown| &unknown.word).chain(known.0.keys());
    let (system_words, is_table_lower_case, verb) = match role {
        Role::DevReference(_) => (table.targets.words(), table.targets.is_lower_case(), "writes"),
        Role::Input | Role::DevSource(_) => (&table.sources, table.is_source_lower_case(), "gets"),
    };
    let habits = Habits {
        words: system_words,
        splits_hyphens: table.splits_hyphens(),
        is_table_lower_case,
        is_text_lower_case: !unknowns.iter().any(|unknown| unknown.word.contains(char::is_uppercase)),
        has_table_subwords: 50 * system_words.iter().take(FREQUENT).filter(|word| is_subword(word)).count()
            > system_words.len().min(FREQUENT),
        has_text_subwords: words().any(|word| is_subword(word)),
    };
    let last_resort =
        (tokens >= 5 * CONCLUSIVE_TOKENS && !system_words.is_empty()).then_some(&MOSTLY_UNKNOWN);
    let mut is_explained = false;
    for Symptom { cause, cure, share, shows_in } in SYMPTOMS.iter().chain(last_resort) {
        let shown: Vec<&Gap> = unknowns.iter().filter(|unknown| shows_in(unknown, &habits)).collect();
        let count = shown.iter().map(|unknown| unknown.usage.count).sum();
        if count == 0 || percent(count, tokens) < *share || (is_explained && *cause == MOSTLY_UNKNOWN.cause) {
            continue;
        }
        let examples: Vec<String> = shown.iter().take(3).map(|unknown| quoted(&unknown.token)).collect();
        let problem = format!(
            "{} {cause}: {count} of its {tokens} tokens are unknown for that reason, such as {}",
            role.name(),
            examples.join(", ")
        );
        if let Some(cure) = cure.filter(|_| count >= CONCLUSIVE_TOKENS && !is_accepted) {
            return Err(Error::job(
                problem,
                format!("{cure}; or give --as-is if Moses really {verb} it like this"),
            ));
        }
        progress.note(&format!("it seems that {problem}"));
        is_explained |= cure.is_some();
    }
    Ok(())
}
