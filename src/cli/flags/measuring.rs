//! The flags of `score`, which are sacreBLEU's.
//!
//! Each struct mirrors the library's settings of the same name, and its doc comments are the text of
//! `--help`. Short flags of several letters, such as `-tok`, are turned into long ones by `cli/sacrebleu.rs`.

use std::num::NonZeroU16;

use lexfill::{Codec, MetricName, Smoothing, Style, Tokenizer};

use super::one_of;

/// The limit on resamples and trials, whose scores are all kept in memory.
const MAX_TRIALS: i64 = 10_000_000;

// `flags!` (see `mod.rs`) derives clap's `Args` and the conversion into the library's struct. A default that
// is written by hand in a help text is the value that the library takes if the flag is left out. `one_of`
// parses an enum's variant by its name.
flags! {
    struct Measuring {
        /// The metrics to compute [default: bleu]
        #[arg(short, long, value_parser = one_of::<MetricName>(), num_args = 1.., action = clap::ArgAction::Set, value_name = "METRIC")]
        metrics: Vec<MetricName>,
        /// The language pair, such as en-zh; its target language chooses BLEU's tokeniser
        #[arg(short, long, value_name = "PAIR")]
        language_pair: Option<String>,
        /// The number of references on each line, if all are in one file with tabs between them (-nr)
        #[arg(long, value_name = "N")]
        num_refs: Option<NonZeroU16>,
        /// The files' encoding [default: utf-8]
        #[arg(short, long, value_name = "NAME")]
        encoding: Option<Codec>,
        /// Score each sentence by itself (-sl)
        #[arg(long)]
        sentence_level: bool,
        #[command(flatten)]
        printing: Printing,
        #[command(flatten)]
        bleu: BleuSettings,
        #[command(flatten)]
        chrf: ChrfSettings,
        #[command(flatten)]
        ter: TerSettings,
        #[command(flatten)]
        resampling: Resampling,
    }
}

flags! {
    struct Printing {
        /// The output format; SACREBLEU_FORMAT overrides it, as it does for sacreBLEU
        #[arg(short, long, value_parser = one_of::<Style>(), default_value = "json")]
        format: Style,
        /// Print nothing but the scores
        #[arg(short = 'b', long)]
        score_only: bool,
        /// The number of decimals [default: 1]
        #[arg(short, long, value_name = "N")]
        width: Option<u8>,
        /// Abbreviate the names in the signatures (-sh)
        #[arg(long)]
        short: bool,
    }
}

flags! {
    #[command(next_help_heading = "BLEU")]
    struct BleuSettings {
        /// How a line is split into words (-tok) [default: 13a, or zh for Chinese]
        #[arg(long, value_parser = one_of::<Tokenizer>())]
        tokenize: Option<Tokenizer>,
        /// Ignore case (-lc)
        #[arg(long)]
        lowercase: bool,
        /// How to smooth the precision of an n-gram order that has no match
        #[arg(short, long, value_parser = one_of::<Smoothing>(), default_value = "exp", value_name = "METHOD")]
        smooth_method: Smoothing,
        /// The constant of the smoothing methods floor and add-k (-sv)
        #[arg(long, value_name = "X")]
        smooth_value: Option<f64>,
        /// Do not warn of translations that look tokenised
        #[arg(long)]
        force: bool,
    }
}

flags! {
    #[command(next_help_heading = "chrF")]
    struct ChrfSettings {
        /// The length of the longest character n-grams (-cc) [default: 6]
        #[arg(long, value_name = "N")]
        chrf_char_order: Option<u8>,
        /// The length of the longest word n-grams; chrF++ has 2 (-cw) [default: 0]
        #[arg(long, value_name = "N")]
        chrf_word_order: Option<u8>,
        /// How many times as much recall counts as precision [default: 2]
        #[arg(long, value_name = "N")]
        chrf_beta: Option<u32>,
        /// Count whitespace as characters
        #[arg(long)]
        chrf_whitespace: bool,
        /// Ignore case
        #[arg(long)]
        chrf_lowercase: bool,
        /// Average the F-scores of the n-gram orders, as chrF++.py does
        #[arg(long)]
        chrf_eps_smoothing: bool,
    }
}

flags! {
    #[command(next_help_heading = "TER")]
    struct TerSettings {
        /// Tell upper from lower case
        #[arg(long)]
        ter_case_sensitive: bool,
        /// Normalise the text and split off punctuation
        #[arg(long)]
        ter_normalized: bool,
        /// Drop punctuation
        #[arg(long)]
        ter_no_punct: bool,
        /// Apply --ter-normalized and --ter-no-punct to Chinese characters and their punctuation too
        #[arg(long)]
        ter_asian_support: bool,
    }
}

flags! {
    #[command(next_help_heading = "Intervals and tests")]
    struct Resampling {
        /// Give a single system's 95% confidence interval, by bootstrap resampling (-ci)
        #[arg(long)]
        confidence: bool,
        /// The number of resamples for --confidence (-cin) [default: 1000]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MAX_TRIALS))]
        confidence_n: Option<u32>,
        /// Test each system against the first by paired bootstrap (-pbs)
        #[arg(long)]
        paired_bs: bool,
        /// The number of resamples for --paired-bs (-pbsn) [default: 1000]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MAX_TRIALS))]
        paired_bs_n: Option<u32>,
        /// Test each system against the first by approximate randomisation (-par)
        #[arg(long)]
        paired_ar: bool,
        /// The number of trials for --paired-ar (-parn) [default: 10000]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MAX_TRIALS))]
        paired_ar_n: Option<u32>,
    }
}
