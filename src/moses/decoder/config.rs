//! Reads the embedded decoder's settings from an ini: features, weights, limits of the search, and outputs.
//!
//! The decoder has only Moses' usual phrase-based features. Any section, feature or argument that it cannot
//! obey exactly is refused by name, so that its results are never silently different.

use std::path::PathBuf;

use super::reordering::{MAX_REORDERING_TABLES, ReorderingModel, ReorderingScores, default_scores};
use crate::error::{Error, Result};
use crate::moses::flags::long_form;
use crate::moses::ini::{Feature, Ini, is_true};
use crate::moses::system::{DEFAULT_MAX_PHRASE_LENGTH, System};
use crate::ngrams::LanguageModel;
use crate::sort;
use crate::text::tokens;

const USE_MOSES: &str =
    "the embedded decoder does not have this; use Moses itself, as with `lexfill run --moses PATH`";

/// A hypothesis has room for the states of this many language models.
pub const MAX_MODELS: usize = 3;

/// Moses' default for `stack`.
const DEFAULT_STACK_SIZE: u32 = 200;
/// Moses' default for `cube-pruning-pop-limit`.
const DEFAULT_POP_LIMIT: u32 = 1000;
/// Moses' default for `beam-threshold`.
const DEFAULT_BEAM_THRESHOLD: f32 = 1e-5;
/// Moses' default for `max-trans-opt-per-coverage`.
const DEFAULT_MAX_OPTIONS: usize = 5000;
/// Moses' default for `n-best-factor`.
const DEFAULT_NBEST_FACTOR: u16 = 20;
/// An `n-best-factor` of 0 means "no limit", but Moses then uses this factor.
const UNLIMITED_NBEST_FACTOR: usize = 1000;
/// Zero for `stack` or `max-trans-opt-per-coverage` means no limit, and becomes this number. A stack is
/// pruned at twice its size, so doubling the number must not overflow.
const UNLIMITED: usize = usize::MAX / 4;
/// The beam is widened by this much, as if `beam-threshold` were halved. Moses checks a hypothesis against
/// the best that has reached its stack so far, in no particular order, and so keeps some from outside its
/// beam. Here the best arrive first, so the same beam would keep fewer.
const BEAM_SLACK: f32 = std::f32::consts::LN_2;

/// These sections are obeyed, or cannot change a translation.
const ACCEPTED_SECTIONS: &str = "feature weight mapping decoding-graph-backoff distortion-limit stack beam-threshold \
    max-phrase-length max-trans-opt-per-coverage factor-delimiter n-best-list n-best-factor output-unknowns \
    include-segmentation-in-n-best report-segmentation drop-unknown mark-unknown verbose threads text-type \
    cube-pruning-pop-limit cube-pruning-deterministic-search show-weights ttable-file ttable-limit lmodel-file distortion-file weight-t weight-l \
    weight-d weight-w weight-u";
/// These sections are accepted only with the values given here. For `search-algorithm`, 0 is the full search
/// and 1 is cube pruning.
const ACCEPTED_VALUES: [(&str, &str); 7] = [
    ("cube-pruning-diversity", "0"),
    ("search-algorithm", "1"),
    ("input-factors", "0"),
    ("output-factors", "0"),
    ("search-algorithm", "0"),
    ("inputtype", "0"),
    ("xml-input", "pass-through"),
];
/// These arguments of features are obeyed, or cannot change a translation. Those whose names end in `factor`
/// are accepted only with the value 0.
const ACCEPTED_ARGUMENTS: &str = "name path num-features input-factor output-factor table-limit type default-scores factor order lazyken load tuneable filterable";

/// The features that the decoder has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FeatureKind {
    /// A reordering table, with its index among the ini's reordering tables.
    Reordering(usize),
    Distortion,
    /// A language model, with its index among the ini's language models.
    LanguageModel(usize),
    WordPenalty,
    PhrasePenalty,
    UnknownPenalty,
    /// A phrase table, with its index among the ini's tables.
    Table(usize),
}

/// A feature of the ini with its weights.
pub struct WeightedFeature {
    pub kind: FeatureKind,
    pub name: String,
    pub weights: Vec<f32>,
    /// Whether tuning sees the feature, and so whether n-best lists show it.
    pub is_tuneable: bool,
}

/// The n-best list that the ini asks for.
pub struct NbestSettings {
    pub path: PathBuf,
    pub size: usize,
    /// Whether each translation is listed only once.
    pub is_distinct: bool,
    /// Moses' `n-best-factor`: how many derivations are looked at for each translation that is wanted.
    pub factor: usize,
    /// Whether each line says which source words gave which target words.
    pub has_segmentation: bool,
}

/// The embedded decoder's settings.
pub struct DecoderConfig {
    pub system: System,
    /// The features, in the order in which an n-best list shows them.
    pub features: Vec<WeightedFeature>,
    /// The type that all reordering tables have, if there are any.
    pub reordering_model: Option<ReorderingModel>,
    /// For each reordering table, the log probabilities of a pair that it lacks. They are zero unless the ini
    /// has `default-scores`.
    pub default_reordering_scores: Vec<ReorderingScores>,
    /// For each decoding path, whether it serves only single words that earlier paths left without an option.
    /// A 1 in `[decoding-graph-backoff]` means that. The list ends where that section does, and a later path
    /// serves all phrases.
    pub is_backoff: Vec<bool>,
    /// How many source words a jump may skip; `None` for any number.
    pub distortion_limit: Option<usize>,
    /// How many hypotheses a stack keeps.
    pub stack_size: usize,
    /// How many hypotheses cube pruning makes for a stack; `None` for the full search.
    pub pop_limit: Option<usize>,
    /// The lowest score that a hypothesis may have relative to the best of its stack. It is negative: the
    /// natural logarithm of `beam-threshold`, minus [`BEAM_SLACK`].
    pub beam: f32,
    pub max_phrase_length: usize,
    /// How many options a source phrase may have from all tables together.
    pub max_options: usize,
    /// Moses' `drop-unknown`: whether unknown words are left out of the translation.
    pub drop_unknown: bool,
    /// Moses' `mark-unknown`: whether unknown words are marked in the translation.
    pub mark_unknown: bool,
    /// Moses' `report-segmentation`: whether each target phrase is followed by its source words' positions.
    pub report_segmentation: bool,
    pub nbest: Option<NbestSettings>,
    /// Where to list each sentence's unknown words.
    pub unknowns_path: Option<PathBuf>,
}

impl DecoderConfig {
    pub fn new(ini: &Ini) -> Result<Self> {
        check_sections(ini)?;
        let features = weighted_features(ini)?;
        let system = System::from_ini(ini.clone())?;
        check_files_are_readable(ini, &system)?;
        let (reordering_model, default_reordering_scores) = read_reordering_model(ini, &system)?;

        let unlimited_if_zero = |count: usize| if count == 0 { UNLIMITED } else { count };
        // A negative limit means no limit, and fails to convert, which gives `None`.
        let distortion_limit = setting(ini, "distortion-limit", -1_i64)?.try_into().ok();
        let stack_size = unlimited_if_zero(setting(ini, "stack", DEFAULT_STACK_SIZE)? as usize);
        let pop_limit = setting(ini, "cube-pruning-pop-limit", DEFAULT_POP_LIMIT)?.max(1) as usize;
        let is_cube_pruning = ini.first("search-algorithm") == Some("1");
        Ok(Self {
            system,
            features,
            reordering_model,
            default_reordering_scores,
            is_backoff: backoff_paths(ini)?,
            distortion_limit,
            stack_size,
            pop_limit: is_cube_pruning.then_some(pop_limit),
            beam: setting(ini, "beam-threshold", DEFAULT_BEAM_THRESHOLD)?.clamp(0.0, 1.0).ln() - BEAM_SLACK,
            max_phrase_length: setting(ini, "max-phrase-length", DEFAULT_MAX_PHRASE_LENGTH)?.max(1),
            max_options: unlimited_if_zero(setting(ini, "max-trans-opt-per-coverage", DEFAULT_MAX_OPTIONS)?),
            drop_unknown: ini.is_on("drop-unknown"),
            mark_unknown: ini.is_on("mark-unknown"),
            report_segmentation: ini.is_on("report-segmentation"),
            nbest: nbest_settings(ini)?,
            unknowns_path: ini.first("output-unknowns").map(PathBuf::from),
        })
    }

    /// A feature's weights, which are empty if the ini lacks the feature.
    pub fn weights(&self, kind: FeatureKind) -> &[f32] {
        self.features.iter().find(|feature| feature.kind == kind).map_or(&[], |feature| &feature.weights)
    }

    /// A feature's first weight, which is zero if the ini lacks the feature.
    pub fn weight(&self, kind: FeatureKind) -> f32 {
        self.weights(kind).first().copied().unwrap_or(0.0)
    }

    /// What Moses prints for `-show-weights`.
    pub fn shown_weights(&self) -> impl Iterator<Item = String> {
        self.features.iter().map(|WeightedFeature { name, weights, is_tuneable, .. }| {
            let values: Vec<String> = weights.iter().map(|weight| format!("{weight:.6}")).collect();
            if *is_tuneable { format!("{name}= {}", values.join(" ")) } else { format!("{name} UNTUNEABLE") }
        })
    }
}

/// The error for something on a line of the ini that the decoder cannot do.
fn refusal(ini: &Ini, line: usize, what: &str) -> Error {
    ini.error(line, format!("{what} needs real Moses"), USE_MOSES)
}

/// Fails if a language model has an unknown format, or if a reordering table is not a text file of its own. A
/// binarised phrase table has another feature type, which [`feature_kind`] refuses.
fn check_files_are_readable(ini: &Ini, system: &System) -> Result<()> {
    for model in system.language_models.iter().filter(|model| model.path.is_file()) {
        LanguageModel::open(&model.path)?;
    }
    if let Some(binary) = system.reorderings.iter().find(|reordering| !reordering.is_text) {
        let what = "a reordering table that is binarised or inside the phrase table";
        return Err(refusal(ini, binary.feature.line, what));
    }
    Ok(())
}

/// Reads the reordering tables' type, and each one's default scores. Fails if their types differ.
fn read_reordering_model(
    ini: &Ini,
    system: &System,
) -> Result<(Option<ReorderingModel>, Vec<ReorderingScores>)> {
    let mut shared_model = None;
    let mut all_defaults = Vec::new();
    for feature in system.reorderings.iter().map(|table| &table.feature) {
        let Some((model, defaults)) = ReorderingModel::of(feature).zip(default_scores(feature)) else {
            return Err(refusal(ini, feature.line, "this type of reordering model"));
        };
        if *shared_model.get_or_insert(model) != model {
            return Err(refusal(ini, feature.line, "one more LexicalReordering, of another type,"));
        }
        all_defaults.push(defaults);
    }
    Ok((shared_model, all_defaults))
}

/// Fails at the first section that the decoder cannot obey. Moses ignores a section that has a flag's short
/// name, such as `[dl]`, so those pass.
fn check_sections(ini: &Ini) -> Result<()> {
    for (line, section, value) in ini.entries() {
        let is_ignored = long_form(section).is_some();
        if !is_ignored
            && !tokens(ACCEPTED_SECTIONS).any(|known| known == section)
            && !ACCEPTED_VALUES.contains(&(section, value))
        {
            return Err(refusal(ini, line, &format!("`{section}` set to `{value}`")));
        }
    }
    Ok(())
}

/// A section's first value as a number, or the default.
fn setting<T: std::str::FromStr>(ini: &Ini, section: &str, default: T) -> Result<T> {
    ini.values(section).next().map_or(Ok(default), |(line, value)| ini.parse(line, value))
}

/// Tells for each decoding path whether it is only a back-off for single words. Versions of Moses differ in
/// how they back off for longer phrases or on the first path, so those settings are refused.
fn backoff_paths(ini: &Ini) -> Result<Vec<bool>> {
    let mut is_backoff = Vec::new();
    for (line, length) in ini.values("decoding-graph-backoff") {
        if length != "0" && (length != "1" || is_backoff.is_empty()) {
            let problem = "the embedded decoder backs off only for single words, and not on the first path";
            return Err(ini.error(line, problem, USE_MOSES));
        }
        is_backoff.push(length == "1");
    }
    Ok(is_backoff)
}

/// Reads the features with their weights. Fails for one that the decoder lacks, and for a weight that belongs
/// to no feature.
fn weighted_features(ini: &Ini) -> Result<Vec<WeightedFeature>> {
    let mut features: Vec<WeightedFeature> = Vec::new();
    for feature in ini.features() {
        let kind = feature_kind(ini, &feature, &features)?;
        let count =
            feature.get("num-features").map_or(Ok(1), |count| ini.parse::<u8>(feature.line, count))?;
        let is_tuneable = feature.get("tuneable").map_or(kind != FeatureKind::UnknownPenalty, is_true);
        features.push(WeightedFeature {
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

    // Moses lists its stateful features first, whose scores depend on the phrases that came before.
    sort::by_key(&mut features, |feature| {
        !matches!(
            feature.kind,
            FeatureKind::Reordering(_) | FeatureKind::Distortion | FeatureKind::LanguageModel(_)
        )
    });
    Ok(features)
}

/// Identifies a feature, given the `earlier` ones. Fails if the decoder lacks it, cannot obey one of its
/// arguments, or cannot have one more of it.
fn feature_kind(ini: &Ini, feature: &Feature, earlier: &[WeightedFeature]) -> Result<FeatureKind> {
    let is_unused = |kind: &FeatureKind| earlier.iter().all(|other| other.kind != *kind);
    let kind = match feature.kind.as_str() {
        "LexicalReordering" => (0..MAX_REORDERING_TABLES).map(FeatureKind::Reordering).find(is_unused),
        "Distortion" => Some(FeatureKind::Distortion),
        "WordPenalty" => Some(FeatureKind::WordPenalty),
        "PhrasePenalty" => Some(FeatureKind::PhrasePenalty),
        "UnknownWordPenalty" => Some(FeatureKind::UnknownPenalty),
        "KENLM" => (0..MAX_MODELS).map(FeatureKind::LanguageModel).find(is_unused),
        "PhraseDictionaryMemory" => (0..).map(FeatureKind::Table).find(is_unused),
        other => return Err(refusal(ini, feature.line, &format!("the feature {other}"))),
    };
    for (key, value) in &feature.arguments {
        if !tokens(ACCEPTED_ARGUMENTS).any(|known| known == key) || (key.ends_with("factor") && value != "0")
        {
            return Err(refusal(ini, feature.line, &format!("{} with {key}={value}", feature.kind)));
        }
    }
    kind.filter(is_unused).ok_or_else(|| refusal(ini, feature.line, &format!("one more {}", feature.kind)))
}

fn nbest_settings(ini: &Ini) -> Result<Option<NbestSettings>> {
    match ini.values("n-best-list").collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [(_, path), (line, size), ref rest @ ..] => Ok(Some(NbestSettings {
            path: path.into(),
            size: ini.parse::<u32>(line, size)? as usize,
            is_distinct: rest.iter().any(|&(_, word)| word == "distinct"),
            factor: match setting(ini, "n-best-factor", DEFAULT_NBEST_FACTOR)? {
                0 => UNLIMITED_NBEST_FACTOR,
                factor => factor.into(),
            },
            has_segmentation: ini.is_on("include-segmentation-in-n-best"),
        })),
        [(line, _)] => Err(ini.error(
            line,
            "n-best-list lacks its size",
            "give a file, a size and optionally `distinct`",
        )),
    }
}
