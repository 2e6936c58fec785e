//! The flags of `augment`, which the plug-in takes too. `Augmenting` holds them all, and includes the other
//! structs. `translate` also uses `Guarding`, and `compare` uses `ColumnNames`.
//!
//! Each struct mirrors the library's settings of the same name, and `flags!` writes the conversion into them.
//! The doc comments of flags are the text of `--help`. `one_of` parses a variant of an enum by its name.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lexfill::{Binarize, Fill, Form, Selection};

use super::system::{Languages, SystemFiles};
use super::{candidate_source, one_of};

flags! {
    #[command(next_help_heading = "Options for a word")]
    struct Choosing {
        /// What to give options to [default: all that the model and the system allow]
        #[arg(long, value_parser = one_of::<Fill>(), value_name = "KINDS", value_delimiter = ',')]
        fill: Vec<Fill>,
        /// Which unknown words the model translates
        #[arg(long, value_parser = one_of::<Selection>(), default_value = "all")]
        select: Selection,
        /// The most options a word gets, apart from its copy [default: a model's 10 best, if probable; all of a lexicon's]
        #[arg(short)]
        k: Option<NonZeroUsize>,
        /// Do not offer the copy, which is the word as its own translation
        #[arg(long)]
        no_copy: bool,
        /// Leave out a candidate source, one way of proposing translations; may be repeated
        #[arg(long, value_parser = candidate_source(), value_name = "SOURCE", value_delimiter = ',')]
        without: Vec<String>,
        /// Offer only the vector model's translations with its own probabilities, as the published methods do
        #[arg(long)]
        raw: bool,
        #[command(flatten)]
        guarding: Guarding,
    }
}

flags! {
    struct Augmenting {
        /// A model that `train` wrote
        #[arg(long)]
        model: Option<PathBuf>,
        /// Translations of your own, which win over the model's, or a corrected review sheet; may be repeated
        #[arg(long, value_name = "TSV")]
        lexicon: Vec<PathBuf>,
        /// Terms to force on the system: TBX, TMX, MultiTerm XML, PO, JSON, xlsx, ods, CSV or TSV; may be repeated
        #[arg(long, value_name = "FILE")]
        terms: Vec<PathBuf>,
        #[command(flatten)]
        columns: ColumnNames,
        /// Also write a review sheet in which to correct the translations, as .xlsx or .tsv
        #[arg(long, value_name = "FILE")]
        review: Option<PathBuf>,
        /// The decoder's output for an earlier run of this command, best with Moses' -t; the review sheet then shows what the decoder chose
        #[arg(long, value_name = "TEXT", requires = "review")]
        translation: Option<PathBuf>,
        /// A file of words and phrases never to translate, one a line
        #[arg(long, value_name = "FILE")]
        keep: Option<PathBuf>,
        #[command(flatten)]
        dev: DevFiles,
        #[command(flatten)]
        layout: Layout,
        #[command(flatten)]
        languages: Languages,
        #[command(flatten)]
        choosing: Choosing,
        #[command(flatten)]
        system: SystemFiles,
    }
}

flags! {
    struct ColumnNames {
        /// The heading or number of the source terms' column, where a termbase's header does not settle it
        #[arg(long, value_name = "COLUMN", requires = "target_column")]
        source_column: Option<String>,
        /// The heading or number of the target terms' column
        #[arg(long, value_name = "COLUMN", requires = "source_column")]
        target_column: Option<String>,
    }
}

flags! {
    struct Layout {
        /// The form of output for the new options [default: merged, or second-table if the table is binarised]
        #[arg(long, value_parser = one_of::<Form>())]
        form: Option<Form>,
        /// Copy only those entries of the system's tables that the input can use
        #[arg(long)]
        filter: bool,
        /// Binarise the merged table, with the tools beside --moses or on the search path
        #[arg(long, value_parser = one_of::<Binarize>())]
        binarize: Option<Binarize>,
        /// This field has no flag, and is here only because the library's `Layout` has it. The plug-in sets it
        /// to keep a second table out of n-best lists, so that tuning sees only the user's own features.
        #[arg(skip)]
        is_hidden_from_tuning: bool,
    }
}

flags! {
    struct Guarding {
        /// Do not offer a translation, frame or composed phrase whose chance of being right is below this [default: 0.16 for unknown words, less for other gaps; 0 for translate and --raw]
        #[arg(long, value_name = "P")]
        min_confidence: Option<f32>,
        /// A file of targets that the model must never offer, one a line; may be repeated
        #[arg(long, value_name = "FILE")]
        block: Vec<PathBuf>,
    }
}

flags! {
    struct DevFiles {
        /// A dev set's source, to refit the word penalty on; without a reference, translations keep the baseline's length
        #[arg(long, value_name = "SRC")]
        dev_source: Option<PathBuf>,
        /// The dev set's reference translation
        #[arg(long, value_name = "REF")]
        dev_reference: Option<PathBuf>,
    }
}
