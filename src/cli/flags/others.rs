//! The flags of the smaller commands.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lexfill::{Class, Tokenizer};

use super::augmenting::{ColumnNames, Guarding};
use super::one_of;
use super::system::{Languages, SystemFiles};

flags! {
    struct Finding {
        /// A model, whose ranker tells names better than the table alone
        #[arg(long)]
        model: Option<PathBuf>,
        /// List only this class; may be repeated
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
        /// Count an answer with the right lemma; each line has a target word and its lemma
        #[arg(long, value_name = "FILE")]
        lemmas: Option<PathBuf>,
        /// Count an answer with the right Snowball stem
        #[arg(long)]
        stem: bool,
    }
}

flags! {
    struct Running {
        /// The folder to write to [default: runs/NAME, after the file]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Decode with this Moses program instead of the embedded decoder
        #[arg(long, value_name = "PATH")]
        moses: Option<PathBuf>,
        /// Do only this system or model, as one job of many; a later run compares
        #[arg(long, value_name = "NAME")]
        system: Option<String>,
    }
}

flags! {
    struct Scoring {
        /// How BLEU and METEOR split a line into words [default: 13a, or zh for Chinese]
        #[arg(long, value_parser = one_of::<Tokenizer>())]
        tokenize: Option<Tokenizer>,
        /// Synonyms for METEOR's third stage, one set a line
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
        /// The text that was translated, for the reports on unknown words and terms, and the page
        #[arg(long, value_name = "TEXT")]
        source: Option<PathBuf>,
        /// The lexicon.tsv that `augment` wrote: one for all systems, or one for each
        #[arg(long, value_name = "TSV", requires = "source")]
        lexicon: Vec<PathBuf>,
        /// A termbase, to count the uses of its terms that each translation obeys; may be repeated
        #[arg(long, value_name = "FILE", requires = "source")]
        terms: Vec<PathBuf>,
        #[command(flatten)]
        columns: ColumnNames,
        /// Also write a self-contained page
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        #[command(flatten)]
        scoring: Scoring,
    }
}

flags! {
    struct Translating {
        /// The most translations a word gets, beside the copy [default: 10]
        #[arg(short)]
        k: Option<NonZeroUsize>,
        /// Tell what each signal contributed to the score
        #[arg(long)]
        explain: bool,
        /// Use just the vectors' method, not what the model learned from a system's table
        #[arg(long)]
        raw: bool,
        #[command(flatten)]
        guarding: Guarding,
    }
}
