//! The `adapt` command: adapts a system to a domain, from texts of that domain that are not parallel.
//!
//! It gives the system a language model of the target text, and entries for the senses that the source text's
//! words have there. It also writes a model that knows both, for `augment` to use on the adapted system.
//!
//! | File | Its job |
//! |---|---|
//! | `settings.rs` | The command's settings (`Adapting`) |
//! | `texts.rs` | Reads the texts, or a sample of long ones, and checks how they were prepared |
//! | `suitability.rs` | Decides how much can be learned from them without making the system worse |
//! | `language_model.rs` | Estimates the domain's language model, and puts it into the ini |
//! | `study.rs` | Runs those steps, and learns the senses with `propose/domain/` |
//! | `publish.rs` | Writes the folder, by augmenting the system with the senses |
//! | `summary.rs` | The command's result, which prints as a summary |
//! | `fit.rs` | Fits the ranker of senses, for lexfill's developers |

mod fit;
mod language_model;
mod publish;
mod settings;
mod study;
mod suitability;
mod summary;
mod texts;

pub use self::fit::fit_sense_ranker;
pub use self::language_model::DomainLanguageModel;
pub use self::publish::adapt;
pub use self::settings::{Adapting, DomainTexts};
pub use self::summary::Adapted;
