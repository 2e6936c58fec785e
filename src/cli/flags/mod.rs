//! The library's settings as flags.

/// Declares flags for the library's struct of the same name. A field that either lacks is a compile error.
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

pub mod augmenting;
pub mod measuring;
pub mod others;
pub mod system;
pub mod training;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

/// Parses a variant by its name, and shows its documentation as help.
pub fn one_of<T: VariantArray + EnumMessage + Copy + Into<&'static str> + Send + Sync>()
-> impl TypedValueParser<Value = T> {
    let value = |&variant: &T| {
        PossibleValue::new(variant.into()).help(variant.get_documentation().unwrap_or_default())
    };
    let named = |name: String| T::VARIANTS.iter().copied().find(|&variant| variant.into() == name);
    PossibleValuesParser::new(T::VARIANTS.iter().map(value))
        .map(move |name| named(name).expect("one of the names"))
}

fn source() -> PossibleValuesParser {
    PossibleValuesParser::new(
        lexfill::source_names().map(|(name, about)| PossibleValue::new(name).help(about)),
    )
}

/// By default, one for each core.
pub fn start_threads(count: Option<std::num::NonZeroU16>) -> lexfill::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, |count| count.get().into()));
    pool.use_current_thread().build_global().map_err(|error| lexfill::Error::Job {
        problem: format!("threads could not be started: {error}"),
        help: "ask for fewer with --threads".into(),
    })
}
