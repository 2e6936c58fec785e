//! Reads a termbase in JSON: an object that gives each source term its target, or a list of targets.
//!
//! Programs write such files, so a term is taken just as it stands, and never split or cleaned as a cell is.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use super::concept::{Concept, Term};
use crate::error::{Error, Result};
use crate::text::single_spaced;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a term's target must be a string or a list of strings")]
enum Targets {
    One(String),
    Several(Vec<String>),
}

pub(super) fn concepts(path: &Path, bytes: &[u8]) -> Result<Vec<Concept>> {
    let pairs: IndexMap<String, Targets> = serde_json::from_slice(bytes).map_err(|error| {
        Error::at_line(path, error.line(), error.to_string(), r#"write the terms as {"Haus": "house"}"#)
    })?;

    let terms = |texts: Vec<String>| {
        let terms = texts.iter().map(|text| Term { text: single_spaced(text), ..Term::default() });
        terms.filter(|term| !term.text.is_empty()).collect()
    };
    let concept = |(source, targets)| {
        let targets = match targets {
            Targets::One(target) => vec![target],
            Targets::Several(targets) => targets,
        };
        Concept { sources: terms(vec![source]), targets: terms(targets), ..Concept::default() }
    };
    Ok(pairs.into_iter().map(concept).collect())
}
