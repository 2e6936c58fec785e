//! sacreBLEU's flags. Its short ones of several letters are rewritten in `sacrebleu.rs`.

use std::num::NonZeroU16;

use lexfill::{Codec, MetricName, Smoothing, Style, Tokenizer};

use super::one_of;

flags! {
    struct Measuring {
        /// The metrics [default: bleu]
        #[arg(short, long, value_parser = one_of::<MetricName>(), num_args = 1.., action = clap::ArgAction::Set, value_name = "METRIC")]
        metrics: Vec<MetricName>,
        /// As en-zh; the target chooses BLEU's tokeniser
        #[arg(short, long, value_name = "PAIR")]
        language_pair: Option<String>,
        /// The one file of references has so many on a line, between tabs (-nr)
        #[arg(long, value_name = "N")]
        num_refs: Option<NonZeroU16>,
        /// Of the files [default: utf-8]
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
        /// How to print; SACREBLEU_FORMAT overrides it, as it does for sacreBLEU
        #[arg(short, long, value_parser = one_of::<Style>(), default_value = "json")]
        format: Style,
        /// Print nothing but the scores
        #[arg(short = 'b', long)]
        score_only: bool,
        /// How many decimals [default: 1]
        #[arg(short, long, value_name = "N")]
        width: Option<u8>,
        /// Shorten the signatures (-sh)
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
        /// What an order without a match counts as
        #[arg(short, long, value_parser = one_of::<Smoothing>(), default_value = "exp", value_name = "METHOD")]
        smooth_method: Smoothing,
        /// For floor and add-k (-sv)
        #[arg(long, value_name = "X")]
        smooth_value: Option<f64>,
        /// Say nothing of translations that look tokenised
        #[arg(long)]
        force: bool,
    }
}

flags! {
    #[command(next_help_heading = "chrF")]
    struct ChrfSettings {
        /// The longest n-grams of characters (-cc) [default: 6]
        #[arg(long, value_name = "N")]
        chrf_char_order: Option<u8>,
        /// The longest of words; chrF++ has 2 (-cw) [default: 0]
        #[arg(long, value_name = "N")]
        chrf_word_order: Option<u8>,
        /// How many times as much recall counts as precision [default: 2]
        #[arg(long, value_name = "N")]
        chrf_beta: Option<u32>,
        /// Count blanks as characters
        #[arg(long)]
        chrf_whitespace: bool,
        /// Ignore case
        #[arg(long)]
        chrf_lowercase: bool,
        /// Average every order's own score, as chrF++.py does
        #[arg(long)]
        chrf_eps_smoothing: bool,
    }
}

flags! {
    #[command(next_help_heading = "TER")]
    struct TerSettings {
        /// Heed case
        #[arg(long)]
        ter_case_sensitive: bool,
        /// Split off punctuation
        #[arg(long)]
        ter_normalized: bool,
        /// Drop punctuation
        #[arg(long)]
        ter_no_punct: bool,
        /// Do either to Chinese characters and their punctuation too
        #[arg(long)]
        ter_asian_support: bool,
    }
}

flags! {
    #[command(next_help_heading = "Intervals and tests")]
    struct Resampling {
        /// One system's 95% interval, by bootstrap (-ci)
        #[arg(long)]
        confidence: bool,
        /// Its resamples (-cin) [default: 1000]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MOST_TRIALS))]
        confidence_n: Option<u32>,
        /// Test each system against the first by paired bootstrap (-pbs)
        #[arg(long)]
        paired_bs: bool,
        /// Its resamples (-pbsn) [default: 1000]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MOST_TRIALS))]
        paired_bs_n: Option<u32>,
        /// Test each system against the first by approximate randomisation (-par)
        #[arg(long)]
        paired_ar: bool,
        /// Its trials (-parn) [default: 10000]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MOST_TRIALS))]
        paired_ar_n: Option<u32>,
    }
}

const MOST_TRIALS: i64 = 10_000_000;
