//! The flags that name a Moses system and its languages, which several commands share.
//!
//! Each struct mirrors the library's settings of the same name, and its doc comments are the text of `--help`.

use std::path::PathBuf;

use lexfill::{Codec, Language};

flags! {
    #[command(next_help_heading = "Moses system")]
    struct SystemFiles {
        /// The system's moses.ini
        #[arg(long)]
        ini: Option<PathBuf>,
        /// A text phrase table, in place of an ini, or as the text form of the ini's binarised table
        #[arg(long, value_name = "PT")]
        table: Option<PathBuf>,
        /// The encoding of the system's files and of its text, such as latin1 [default: utf-8]
        #[arg(long, value_name = "NAME")]
        encoding: Option<Codec>,
        /// Your Moses program, to ask which words a binarised table knows
        #[arg(long, value_name = "PATH")]
        moses: Option<PathBuf>,
        /// A file of the words that a binarised table does not know, as Moses' -output-unknowns lists them
        #[arg(long, value_name = "FILE")]
        unknowns: Option<PathBuf>,
        /// A file of the words of a language model that lexfill cannot read, one a line, with or without counts
        #[arg(long, value_name = "FILE")]
        target_vocabulary: Option<PathBuf>,
        /// Accept a text that does not seem tokenised, escaped or cased like the table
        #[arg(long)]
        as_is: bool,
    }
}

flags! {
    struct Languages {
        /// The source language's ISO 639 code, which chooses stop words, casing and a dictionary's column
        #[arg(long, value_name = "CODE")]
        source_lang: Option<Language>,
        /// The target language's ISO 639 code, which chooses a stemmer as well as stop words and a dictionary's column
        #[arg(long, value_name = "CODE")]
        target_lang: Option<Language>,
    }
}
