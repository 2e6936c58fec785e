//! The flags of `train`.
//!
//! Each struct mirrors the library's settings of the same name, and its doc comments are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lexfill::{Combine, Mapping, Method, Pivot, Retrieval};

use super::one_of;
use super::system::{Languages, SystemFiles};

flags! {
    #[command(next_help_heading = "Method")]
    struct Settings {
        /// How to learn translations from the vectors
        #[arg(long, value_parser = one_of::<Method>(), default_value = "ensemble")]
        method: Method,
        /// How to rank the targets by their vectors
        #[arg(long, value_parser = one_of::<Retrieval>(), default_value = "csls")]
        retrieval: Retrieval,
        /// Keep the bilinear model to at most this rank, which shrinks the model file
        #[arg(long, value_name = "K")]
        rank: Option<usize>,
        /// Weight of the bilinear model's nuclear norm, per seed pair; try 0.001
        #[arg(long, default_value_t, allow_negative_numbers = true)]
        lambda: f32,
        /// How --method bpr maps target vectors into the source's space
        #[arg(long, value_parser = one_of::<Mapping>(), default_value = "linear")]
        mapping: Mapping,
        /// How --method bpr combines the word vectors with its other evidence
        #[arg(long, value_parser = one_of::<Combine>(), default_value = "backoff")]
        combine: Combine,
        /// The weights that --method bpr gives the word vectors, and then each pair of feature files [default: equal]
        #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
        alpha: Vec<f32>,
        /// Rounds of adding mutual nearest neighbours to the seed pairs [default: 1 for an ensemble, or 2
        /// with under 2500 seed words; else 0]
        #[arg(long, value_name = "ROUNDS")]
        self_learning: Option<u8>,
        /// Use the seed pairs of only this many source words, the most frequent [default: 15000]
        #[arg(long, value_name = "N")]
        max_seeds: Option<NonZeroUsize>,
    }
}

flags! {
    struct DevFiles {
        /// A dev set's source, prepared like the table, to fit the ranker of candidates on
        #[arg(long, value_name = "SRC")]
        dev_source: Option<PathBuf>,
        /// The dev set's reference translation
        #[arg(long, value_name = "REF")]
        dev_reference: Option<PathBuf>,
    }
}

flags! {
    struct Training {
        /// The source language's vectors: word2vec text or binary, GloVe, or a fastText .bin
        #[arg(long, value_name = "FILE")]
        source_vectors: Option<PathBuf>,
        /// The target language's vectors, most frequent word first
        #[arg(long, value_name = "FILE")]
        target_vectors: Option<PathBuf>,
        /// How many of the first target vectors may be proposed as translations [default: 200000]
        #[arg(long, value_name = "N")]
        max_targets: Option<NonZeroUsize>,
        /// A dictionary to learn from, source first: columns of text or an Apertium .dix; may be repeated
        #[arg(long, value_name = "FILE")]
        dictionary: Vec<PathBuf>,
        /// A dictionary with the target first; may be repeated
        #[arg(long, value_name = "FILE")]
        reversed_dictionary: Vec<PathBuf>,
        /// Further vectors for source words, in a space that both languages share, such as image features;
        /// a word may have several rows; may be repeated
        #[arg(long, value_name = "FILE")]
        source_features: Vec<PathBuf>,
        /// Such vectors for target words, one file for each --source-features
        #[arg(long, value_name = "FILE")]
        target_features: Vec<PathBuf>,
        #[command(flatten)]
        languages: Languages,
        #[command(flatten)]
        system: SystemFiles,
        #[command(flatten)]
        dev: DevFiles,
        #[command(flatten)]
        links: LinkFiles,
        #[command(flatten)]
        settings: Settings,
    }
}

flags! {
    #[command(next_help_heading = "Links")]
    struct LinkFiles {
        /// Pairs of linked Wikipedia titles, source first; may be repeated
        #[arg(long, value_name = "TSV")]
        titles: Vec<PathBuf>,
        /// A dictionary between a third language and the source or target, as fr-en=FILE, or just FILE if it is
        /// named fr-en.*; may be repeated
        #[arg(long, value_name = "[XX-YY=]FILE")]
        pivot: Vec<Pivot>,
        /// The langlinks.sql dump of a Wikipedia in any language
        #[arg(long, value_name = "DUMP")]
        langlinks: Option<PathBuf>,
        /// The same Wikipedia's page.sql dump, which adds the titles in its own language
        #[arg(long, value_name = "DUMP")]
        pages: Option<PathBuf>,
    }
}
