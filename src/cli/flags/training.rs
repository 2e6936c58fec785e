//! The flags of `train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lexfill::{Combine, Mapping, Method, Pivot, Retrieval};

use super::one_of;
use super::system::{Languages, SystemFiles};

flags! {
    #[command(next_help_heading = "Method")]
    struct Settings {
        /// How to learn translations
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
        /// How bpr maps target vectors into the source's space
        #[arg(long, value_parser = one_of::<Mapping>(), default_value = "linear")]
        mapping: Mapping,
        /// How bpr combines its parts
        #[arg(long, value_parser = one_of::<Combine>(), default_value = "backoff")]
        combine: Combine,
        /// bpr's weights for the word vectors and then each pair of feature files [default: equal]
        #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
        alpha: Vec<f32>,
        /// Rounds of adding mutual neighbours to the seeds [default: 1 for an ensemble, or 2
        /// with under 2500 seed words; else 0]
        #[arg(long, value_name = "ROUNDS")]
        self_learning: Option<u8>,
        /// Use only this many seed words, the most frequent [default: 15000]
        #[arg(long, value_name = "N")]
        max_seeds: Option<NonZeroUsize>,
    }
}

flags! {
    struct DevFiles {
        /// A dev set's source, prepared like the table, to fit the choice among options on
        #[arg(long, value_name = "SRC")]
        dev_source: Option<PathBuf>,
        /// Its reference translation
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
        /// How many of the first target words are candidates [default: 200000]
        #[arg(long, value_name = "N")]
        max_targets: Option<NonZeroUsize>,
        /// Seed pairs, source first: columns of text or an Apertium .dix; may be repeated
        #[arg(long, value_name = "FILE")]
        dictionary: Vec<PathBuf>,
        /// Seed pairs with the target first; may be repeated
        #[arg(long, value_name = "FILE")]
        reversed_dictionary: Vec<PathBuf>,
        /// Source words' features in a space that both languages share, such as a CNN's for images;
        /// a word may have several rows; may be repeated
        #[arg(long, value_name = "FILE")]
        source_features: Vec<PathBuf>,
        /// Target words' features, one file for each of the source's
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
        /// Linked Wikipedia titles, source first; may be repeated
        #[arg(long, value_name = "TSV")]
        titles: Vec<PathBuf>,
        /// Pairs between a third language and either side, as fr-en=FILE, or just FILE if it is
        /// named fr-en.*; may be repeated
        #[arg(long, value_name = "[XX-YY=]FILE")]
        pivot: Vec<Pivot>,
        /// Any Wikipedia's langlinks.sql dump
        #[arg(long, value_name = "DUMP")]
        langlinks: Option<PathBuf>,
        /// The same Wikipedia's page.sql dump, which adds its own titles
        #[arg(long, value_name = "DUMP")]
        pages: Option<PathBuf>,
    }
}
