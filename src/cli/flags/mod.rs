//! The library's settings as command-line flags.
//!
//! The library does not use clap. So each of its structs of settings has a twin here, with the same
//! name and fields, whose doc comments are the text of `--help`.
//!
//! - `augmenting` has the flags of `augment` and the plug-in.
//! - `training` has those of `train`, `adapting` those of `adapt`, and `measuring` those of `score`.
//! - `others` has those of `oov`, `evaluate`, `run`, `compare` and `translate`.
//! - `system` has the flags that name a Moses system and its languages, which several commands share.

/// Declares a struct of flags, and its conversion into the library's struct of the same name. If one of
/// the two has a field that the other lacks, the conversion does not compile.
macro_rules! flags {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(clap::Args)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* $field: $type,)*
        }

        impl From<$name> for lexfill::$name {
            fn from(flags: $name) -> Self {
                Self { $($field: flags.$field.into(),)* }
            }
        }
    };
}

pub mod adapting;
pub mod augmenting;
pub mod measuring;
pub mod others;
pub mod system;
pub mod training;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

/// Makes a parser that reads a variant of the enum `T` by its name. The variants' doc comments become its
/// help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + Copy + Into<&'static str> + Send + Sync,
{
    let with_help = |&variant: &T| {
        PossibleValue::new(variant.into()).help(variant.get_documentation().unwrap_or_default())
    };
    let variant_named = |name: String| {
        T::VARIANTS
            .iter()
            .copied()
            .find(|&variant| variant.into() == name)
            .expect("clap has checked the name")
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(with_help)).map(variant_named)
}

/// Makes a parser that accepts the name of a candidate source, and lists the sources in the help.
fn candidate_source() -> PossibleValuesParser {
    PossibleValuesParser::new(
        lexfill::source_names().map(|(name, about)| PossibleValue::new(name).help(about)),
    )
}

/// Starts rayon's global pool with `count` threads, or else with rayon's default, which is usually one for
/// each core. The calling thread is one of them. A second call fails.
pub fn start_threads(count: Option<std::num::NonZeroU16>) -> lexfill::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, |count| count.get().into()));
    pool.use_current_thread().build_global().map_err(|error| lexfill::Error::Job {
        problem: format!("threads could not be started: {error}"),
        help: "ask for fewer with --threads".into(),
    })
}
