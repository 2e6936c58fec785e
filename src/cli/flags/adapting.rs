//! The flags of `adapt`, which takes those of `train` too.
//!
//! Each struct mirrors the library's settings of the same name, and its doc comments are the text of `--help`.

use std::path::PathBuf;

use super::augmenting::{ColumnNames, Guarding};
use super::training::Training;

flags! {
    struct DomainTexts {
        /// Text of the domain in the source language, prepared like the table; may be repeated
        #[arg(long, value_name = "TEXT")]
        source_text: Vec<PathBuf>,
        /// Text of the domain in the target language, which need not be its translation; may be repeated
        #[arg(long, value_name = "TEXT", required = true)]
        target_text: Vec<PathBuf>,
    }
}

flags! {
    struct Adapting {
        #[command(flatten)]
        texts: DomainTexts,
        /// A model that `train` wrote for the system, which saves training one
        #[arg(long)]
        model: Option<PathBuf>,
        /// Translations of your own, or a corrected review sheet, which win over what is learned; may be repeated
        #[arg(long, value_name = "TSV")]
        lexicon: Vec<PathBuf>,
        /// Terms to force, in all the forms that the source text has; may be repeated
        #[arg(long, value_name = "FILE")]
        terms: Vec<PathBuf>,
        #[command(flatten)]
        columns: ColumnNames,
        /// A file of words and phrases never to translate, one a line
        #[arg(long, value_name = "FILE")]
        keep: Option<PathBuf>,
        /// Also write a review sheet of the words whose translation has changed, as .xlsx or .tsv
        #[arg(long, value_name = "FILE")]
        review: Option<PathBuf>,
        #[command(flatten)]
        guarding: Guarding,
        #[command(flatten)]
        training: Training,
    }
}
