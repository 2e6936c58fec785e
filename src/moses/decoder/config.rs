//! What an ini asks of the decoder. Anything that it cannot do exactly is refused by name.

use std::path::PathBuf;

use super::language_model::MAX_MODELS;
use super::reordering::Orientations;
use crate::error::{Error, Result};
use crate::moses::flags::long_form;
use crate::moses::ini::{Feature, Ini};
use crate::moses::system::System;
use crate::ngrams::arpa;
use crate::text::tokens;

const USE_MOSES: &str =
    "the embedded decoder does not have this; use Moses itself, as with `lexfill run --moses PATH`";
/// Moses checks a hypothesis against the best that has arrived so far, in no particular order, and
/// so keeps some from outside its beam. Here the best arrive first.
const BEAM_SLACK: f32 = std::f32::consts::LN_2;

/// Sections that are obeyed, or that cannot change a translation.
const SECTIONS: &str = "feature weight mapping decoding-graph-backoff distortion-limit stack beam-threshold \
    max-phrase-length max-trans-opt-per-coverage factor-delimiter n-best-list n-best-factor output-unknowns \
    include-segmentation-in-n-best report-segmentation drop-unknown mark-unknown verbose threads text-type \
    cube-pruning-pop-limit cube-pruning-deterministic-search show-weights ttable-file ttable-limit lmodel-file distortion-file weight-t weight-l \
    weight-d weight-w weight-u";
/// Sections that may have only these values.
const ALLOWED: [(&str, &str); 7] = [
    ("cube-pruning-diversity", "0"),
    ("search-algorithm", "1"),
    ("input-factors", "0"),
    ("output-factors", "0"),
    ("search-algorithm", "0"),
    ("inputtype", "0"),
    ("xml-input", "pass-through"),
];
const ARGUMENTS: &str = "name path num-features input-factor output-factor table-limit type default-scores factor order lazyken load tuneable filterable";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Reordering,
    Distortion,
    /// The nth of its kind.
    LanguageModel(usize),
    WordPenalty,
    PhrasePenalty,
    UnknownPenalty,
    Table(usize),
}

pub struct Weighted {
    pub kind: Kind,
    pub name: String,
    pub weights: Vec<f32>,
    pub is_tuneable: bool,
}

pub struct Nbest {
    pub path: PathBuf,
    pub size: usize,
    pub is_distinct: bool,
    /// How many paths are looked at for each distinct one wanted.
    pub factor: usize,
    pub has_segmentation: bool,
}

pub struct Config {
    pub system: System,
    /// In the order of an n-best list.
    pub features: Vec<Weighted>,
    pub orientations: Option<Orientations>,
    /// For each decoding path, whether it serves only words that are still without an option.
    pub is_backoff: Vec<bool>,
    pub distortion_limit: Option<usize>,
    pub stack: usize,
    /// How many hypotheses cube pruning makes for a stack; `None` for the full search.
    pub pop_limit: Option<usize>,
    /// How far below a stack's best a hypothesis may be; negative.
    pub beam: f32,
    pub max_phrase_length: usize,
    pub max_options: usize,
    pub drop_unknown: bool,
    pub mark_unknown: bool,
    pub report_segmentation: bool,
    pub nbest: Option<Nbest>,
    pub unknowns_path: Option<PathBuf>,
}

impl Config {
    pub fn new(ini: &Ini) -> Result<Self> {
        check_sections(ini)?;
        let features = features(ini)?;
        let system = System::from_ini(ini.clone())?;
        for path in system.language_models.iter().filter(|path| path.is_file()) {
            if !arpa::is_arpa(path)? {
                return Err(Error::in_file(path, "the language model is binary, not ARPA text", USE_MOSES));
            }
        }
        if let Some(binary) = system.reorderings.iter().find(|reordering| !reordering.is_text) {
            return Err(refusal(
                ini,
                binary.feature.line,
                "a reordering table that is binarised or inside the phrase table",
            ));
        }
        let reordering = ini.features().into_iter().find(|feature| feature.kind == "LexicalReordering");
        let orientations = reordering.map(|feature| {
            Orientations::of(&feature)
                .ok_or_else(|| refusal(ini, feature.line, "this type of reordering model"))
        });
        let unlimited_if_zero = |count: usize| if count == 0 { usize::MAX / 4 } else { count };
        let is_on = |section| ini.is_on(section);
        Ok(Self {
            system,
            features,
            orientations: orientations.transpose()?,
            is_backoff: ini.values("decoding-graph-backoff").map(|(_, length)| length != "0").collect(),
            distortion_limit: setting(ini, "distortion-limit", -1_i64)?.try_into().ok(),
            stack: unlimited_if_zero(setting::<u32>(ini, "stack", 200)? as usize),
            pop_limit: Some(setting::<u32>(ini, "cube-pruning-pop-limit", 1000)?.max(1) as usize)
                .filter(|_| ini.first("search-algorithm") == Some("1")),
            beam: setting(ini, "beam-threshold", 1e-5_f32)?.clamp(0.0, 1.0).ln() - BEAM_SLACK,
            max_phrase_length: setting(ini, "max-phrase-length", 20_usize)?.max(1),
            max_options: unlimited_if_zero(setting(ini, "max-trans-opt-per-coverage", 5000)?),
            drop_unknown: is_on("drop-unknown"),
            mark_unknown: is_on("mark-unknown"),
            report_segmentation: is_on("report-segmentation"),
            nbest: nbest(ini, is_on("include-segmentation-in-n-best"))?,
            unknowns_path: ini.values("output-unknowns").next().map(|(_, path)| path.into()),
        })
    }

    /// Empty for a feature that the ini lacks.
    pub fn weights(&self, kind: Kind) -> &[f32] {
        self.features.iter().find(|feature| feature.kind == kind).map_or(&[], |feature| &feature.weights)
    }

    pub fn weight(&self, kind: Kind) -> f32 {
        self.weights(kind).first().copied().unwrap_or(0.0)
    }

    /// What Moses prints for `-show-weights`.
    pub fn shown_weights(&self) -> impl Iterator<Item = String> {
        self.features.iter().map(|Weighted { name, weights, is_tuneable, .. }| {
            let values: Vec<String> = weights.iter().map(|weight| format!("{weight:.6}")).collect();
            if *is_tuneable { format!("{name}= {}", values.join(" ")) } else { format!("{name} UNTUNEABLE") }
        })
    }
}

fn refusal(ini: &Ini, line: usize, what: &str) -> Error {
    ini.error(line, format!("{what} needs real Moses"), USE_MOSES)
}

fn check_sections(ini: &Ini) -> Result<()> {
    for (line, section, value) in ini.entries() {
        let is_ignored = long_form(section).is_some();
        if !is_ignored
            && !tokens(SECTIONS).any(|known| known == section)
            && !ALLOWED.contains(&(section, value))
        {
            return Err(refusal(ini, line, &format!("`{section}` set to `{value}`")));
        }
    }
    Ok(())
}

fn setting<T: std::str::FromStr>(ini: &Ini, section: &str, default: T) -> Result<T> {
    ini.values(section).next().map_or(Ok(default), |(line, value)| ini.parse(line, value))
}

fn features(ini: &Ini) -> Result<Vec<Weighted>> {
    let mut features: Vec<Weighted> = Vec::new();
    for feature in ini.features() {
        let kind = kind(ini, &feature, &features)?;
        let count =
            feature.get("num-features").map_or(Ok(1), |count| ini.parse::<u8>(feature.line, count))?;
        let is_tuneable = feature
            .get("tuneable")
            .map_or(kind != Kind::UnknownPenalty, |value| ["true", "1", "yes"].contains(&value));
        features.push(Weighted {
            kind,
            weights: ini.weights(&feature, count.into())?,
            name: feature.name,
            is_tuneable,
        });
    }
    for (line, value) in ini.values("weight") {
        let name = value.split('=').next().unwrap_or_default();
        if features.iter().all(|feature| feature.name != name) {
            return Err(refusal(ini, line, &format!("the sparse or unknown weight `{name}`")));
        }
    }
    features.sort_by_key(|feature| {
        !matches!(feature.kind, Kind::Reordering | Kind::Distortion | Kind::LanguageModel(_))
    });
    Ok(features)
}

fn kind(ini: &Ini, feature: &Feature, earlier: &[Weighted]) -> Result<Kind> {
    let is_free = |kind: &Kind| earlier.iter().all(|other| other.kind != *kind);
    let kind = match feature.kind.as_str() {
        "LexicalReordering" => Some(Kind::Reordering),
        "Distortion" => Some(Kind::Distortion),
        "WordPenalty" => Some(Kind::WordPenalty),
        "PhrasePenalty" => Some(Kind::PhrasePenalty),
        "UnknownWordPenalty" => Some(Kind::UnknownPenalty),
        "KENLM" => (0..MAX_MODELS).map(Kind::LanguageModel).find(is_free),
        "PhraseDictionaryMemory" => (0..).map(Kind::Table).find(is_free),
        other => return Err(refusal(ini, feature.line, &format!("the feature {other}"))),
    };
    for (key, value) in &feature.arguments {
        if !tokens(ARGUMENTS).any(|known| known == key) || (key.ends_with("factor") && value != "0") {
            return Err(refusal(ini, feature.line, &format!("{} with {key}={value}", feature.kind)));
        }
    }
    kind.filter(is_free).ok_or_else(|| refusal(ini, feature.line, &format!("one more {}", feature.kind)))
}

fn nbest(ini: &Ini, has_segmentation: bool) -> Result<Option<Nbest>> {
    match ini.values("n-best-list").collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [(_, path), (line, size), ref rest @ ..] => Ok(Some(Nbest {
            path: path.into(),
            size: ini.parse::<u32>(line, size)? as usize,
            is_distinct: rest.iter().any(|&(_, word)| word == "distinct"),
            factor: setting(ini, "n-best-factor", 20_u16)?.max(1).into(),
            has_segmentation,
        })),
        [(line, _)] => Err(ini.error(
            line,
            "n-best-list lacks its size",
            "give a file, a size and optionally `distinct`",
        )),
    }
}
