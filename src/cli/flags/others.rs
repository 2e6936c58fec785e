//! The flags of `oov` (`Finding`), `evaluate` (`Matching`), `run` (`Running`), `compare` (`Comparing`, which
//! includes `Scoring`) and `translate` (`Translating`).
//!
//! Each struct mirrors the library's settings of the same name, and `flags!` writes the conversion into them.
//! The doc comments are the text of `--help`. `one_of` parses a variant of an enum by its name.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lexfill::{Class, Tokenizer};

use super::augmenting::{ColumnNames, Guarding};
use super::one_of;
use super::system::{Languages, SystemFiles};

flags! {
    struct Finding {
        /// A model, with which names are told from other words more reliably
        #[arg(long)]
        model: Option<PathBuf>,
        /// List only the words of this class; may be repeated
        #[arg(long, value_parser = one_of::<Class>(), value_delimiter = ',')]
        class: Vec<Class>,
        #[command(flatten)]
        languages: Languages,
        #[command(flatten)]
        system: SystemFiles,
    }
}

flags! {
    struct Matching {
        /// Accept an answer with the right lemma; each line of the file has a target word and its lemma
        #[arg(long, value_name = "FILE")]
        lemmas: Option<PathBuf>,
        /// Accept an answer with the right Snowball stem
        #[arg(long)]
        stem: bool,
    }
}

flags! {
    struct Running {
        /// The folder to write to [default: runs/NAME for NAME.toml]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Decode with this Moses program instead of the embedded decoder
        #[arg(long, value_name = "PATH")]
        moses: Option<PathBuf>,
        /// Work on only the [[system]] or [[model]] of the file that has this name, so that several can run in parallel; a later run compares them
        #[arg(long, value_name = "NAME")]
        system: Option<String>,
    }
}

flags! {
    struct Scoring {
        /// How BLEU and METEOR split a line into words [default: 13a, or zh for Chinese]
        #[arg(long, value_parser = one_of::<Tokenizer>())]
        tokenize: Option<Tokenizer>,
        /// A file of synonyms for METEOR, with one set of synonyms on each line
        #[arg(long, value_name = "FILE")]
        synonyms: Option<PathBuf>,
        #[command(flatten)]
        languages: Languages,
    }
}

flags! {
    struct Comparing {
        /// A reference translation; may be repeated
        #[arg(long, required = true, value_name = "REF")]
        reference: Vec<PathBuf>,
        /// The text that was translated, which --lexicon and --terms need and the HTML report shows
        #[arg(long, value_name = "TEXT")]
        source: Option<PathBuf>,
        /// The lexicon.tsv that `augment` wrote, for a report on unknown words: one for all systems, or one for each after the baseline
        #[arg(long, value_name = "TSV", requires = "source")]
        lexicon: Vec<PathBuf>,
        /// A termbase, to count the uses of its terms that each translation obeys; may be repeated
        #[arg(long, value_name = "FILE", requires = "source")]
        terms: Vec<PathBuf>,
        #[command(flatten)]
        columns: ColumnNames,
        /// Also write a report as a self-contained HTML page
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        #[command(flatten)]
        scoring: Scoring,
    }
}

flags! {
    struct Translating {
        /// The most translations a word gets, apart from its copy [default: 10]
        #[arg(short)]
        k: Option<NonZeroUsize>,
        /// Tell what each kind of evidence, such as spelling, added to a candidate's rank, and why good candidates were rejected
        #[arg(long)]
        explain: bool,
        /// Use the vector model alone, and not what the model learned from a system's table
        #[arg(long)]
        raw: bool,
        #[command(flatten)]
        guarding: Guarding,
    }
}
