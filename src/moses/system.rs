//! The files that make up a Moses system, as its ini names them.

use std::path::{Path, PathBuf};

use super::ini::{Feature, Ini, is_true};
use super::input::Syntax;
use super::paths::with_suffix;
use super::programs::locate;
use super::steps::assign_decoding_paths;
use crate::error::Result;
use crate::text::tokens;

pub const DEFAULT_TABLE_LIMIT: usize = 20;
const TEXT_TABLES: [&str; 2] = ["PhraseDictionaryMemory", "PhraseDictionaryScope3"];
/// A Moses token has at most this many.
const MAX_FACTORS: usize = 4;

#[derive(Default)]
pub struct System {
    /// `None` for a bare phrase table.
    pub ini: Option<Ini>,
    /// In the ini's order, which `[mapping]` counts by.
    pub tables: Vec<Table>,
    pub reorderings: Vec<Reordering>,
    /// Those of the words themselves, not of other factors.
    pub language_models: Vec<PathBuf>,
    language_model_weight: f32,
    pub syntax: Syntax,
    /// What the user supplies for files that only Moses can read.
    pub help: Help,
}

#[derive(Default)]
pub struct Help {
    pub moses: Option<PathBuf>,
    pub unknowns: Option<PathBuf>,
    pub target_vocabulary: Option<PathBuf>,
}

#[derive(Default)]
pub struct Table {
    pub path: PathBuf,
    pub is_text: bool,
    /// The ini's line; `None` without an ini.
    pub feature: Option<Feature>,
    /// One for each score; `None` without an ini.
    pub weights: Option<Vec<f32>>,
    /// How many options of a phrase Moses keeps; zero for all.
    pub limit: usize,
    /// The decoding path that consults the table, if any does.
    pub decoding_path: Option<usize>,
}

#[derive(Default)]
pub struct Reordering {
    pub path: PathBuf,
    pub is_text: bool,
    pub feature: Feature,
    pub scores: usize,
}

impl Feature {
    /// A language model with `oov-feature` has a second.
    fn first_weight(&self) -> f32 {
        self.weights
            .as_ref()
            .map_or(1.0, |(_, text)| tokens(text).next().and_then(|first| first.parse().ok()).unwrap_or(0.0))
    }

    /// The lists of source and of target factors.
    pub fn factors(&self) -> [&str; 2] {
        ["input-factor", "output-factor"].map(|key| self.get(key).unwrap_or("0"))
    }

    pub fn factor_counts(&self) -> [usize; 2] {
        self.factors().map(|list| list.split(',').count().min(MAX_FACTORS))
    }
}

impl System {
    pub fn from_table(path: &Path) -> Self {
        let table = Table {
            path: path.to_owned(),
            is_text: true,
            limit: DEFAULT_TABLE_LIMIT,
            decoding_path: Some(0),
            ..Table::default()
        };
        Self { tables: vec![table], ..Self::default() }
    }

    pub fn from_ini(ini: Ini) -> Result<Self> {
        let mut system = Self::default();
        for feature in ini.features() {
            match feature.kind.as_str() {
                _ if is_table(&feature) => system.tables.push(table(&ini, feature)?),
                "LexicalReordering" => system.reorderings.push(reordering(&ini, feature)?),
                "KENLM" | "SRILM" | "IRSTLM" if feature.get("factor").is_none_or(|factor| factor == "0") => {
                    system.language_models.push(ini.locate(required(&ini, &feature, "path")?));
                    system.language_model_weight += feature.first_weight();
                }
                _ => {}
            }
        }
        assign_decoding_paths(&ini, &mut system.tables)?;
        system.syntax =
            syntax(&ini, system.main_table().feature.as_ref().expect("an ini's tables have features"))?;
        Ok(Self { ini: Some(ini), ..system })
    }

    /// The tables that Moses consults, of which there is at least one.
    pub fn used_tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| table.decoding_path.is_some())
    }

    /// The table that new entries imitate: the first that Moses consults.
    pub fn main_table(&self) -> &Table {
        self.used_tables().min_by_key(|table| table.decoding_path).expect("a system uses a table")
    }

    pub fn is_chart(&self) -> bool {
        self.ini
            .iter()
            .flat_map(|ini| ini.values("search-algorithm"))
            .any(|(_, algorithm)| !["0", "1"].contains(&algorithm))
    }

    /// Whether Moses reads each line as a tree, as `train-model.perl -hierarchical` tells it to.
    pub fn reads_trees(&self) -> bool {
        self.ini.as_ref().is_some_and(|ini| ini.first("inputtype") == Some("3"))
    }

    /// Whether the user's decoder is moses2, going by its name or by that of the file it links to.
    pub fn runs_moses2(&self) -> bool {
        let Some(moses) = &self.help.moses else { return false };
        let is_named_so =
            |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("moses2"));
        is_named_so(moses) || locate(moses).canonicalize().is_ok_and(|file| is_named_so(&file))
    }

    /// Why no option can be built to compete with the table's own, if none can.
    pub fn lack_of_phrases(&self) -> Option<&'static str> {
        let table = self.main_table();
        match () {
            () if !table.is_text => Some("the table is binarised"),
            () if self.is_chart() => Some("the system is hierarchical"),
            () if table.feature.as_ref().is_some_and(|feature| feature.factor_counts() != [1, 1]) => {
                Some("the table is factored")
            }
            () if table.weights.is_some() && self.balance().is_none() => {
                Some("none of the table's weights is positive")
            }
            () => None,
        }
    }

    /// In source words.
    pub fn longest_phrase(&self) -> usize {
        const USUAL: usize = 20;
        self.ini.as_ref().and_then(|ini| ini.first("max-phrase-length")?.parse().ok()).unwrap_or(USUAL)
    }

    /// Whether Moses drops or marks a word that it copies. An entry for the copy would prevent that.
    pub fn singles_out_copies(&self) -> bool {
        // The second is how moses2 says it.
        let by_feature = |feature: &Feature| {
            feature.kind == "UnknownWordPenalty"
                && (feature.get("drop").is_some_and(is_true)
                    || feature.get("prefix").or(feature.get("suffix")).is_some())
        };
        self.ini.as_ref().is_some_and(|ini| {
            ini.is_on("drop-unknown") || ini.is_on("mark-unknown") || ini.features().iter().any(by_feature)
        })
    }

    /// The language models' weight over that of the main table's probabilities.
    pub fn balance(&self) -> Option<f32> {
        let of_table: f32 =
            self.main_table().weights.iter().flatten().take(4).map(|weight| weight.max(0.0)).sum();
        (of_table > 0.0).then_some(self.language_model_weight / of_table)
    }

    /// Of the feature of this kind; zero if there is none.
    pub fn weight_of(&self, kind: &str) -> f32 {
        self.ini
            .iter()
            .flat_map(Ini::features)
            .find(|feature| feature.kind == kind)
            .map_or(0.0, |feature| feature.first_weight())
    }

    /// Every file that the system consists of.
    pub fn files(&self) -> Vec<PathBuf> {
        let tables = self.tables.iter().map(|table| table.path.clone());
        let reorderings = self.reorderings.iter().map(|reordering| reordering.path.clone());
        let named = self.ini.iter().flat_map(|ini| [vec![ini.path().to_owned()], ini.files()].concat());
        let all = named.chain(tables).chain(reorderings).chain(self.language_models.clone());
        all.filter(|path| *path != Path::new("")).collect()
    }
}

/// Whether `[mapping]` counts this feature among the phrase tables.
pub fn is_table(feature: &Feature) -> bool {
    feature.kind.starts_with("PhraseDictionary")
        || ["ProbingPT", "Mmsapt", "RuleTable"].contains(&feature.kind.as_str())
}

fn required<'a>(ini: &Ini, feature: &'a Feature, key: &str) -> Result<&'a str> {
    let help = if ini.is_old_style() {
        "Moses needs all of the line's fields too"
    } else {
        "add it; Moses needs it too"
    };
    feature.get(key).ok_or_else(|| ini.error(feature.line, format!("{} has no {key}", feature.name), help))
}

/// The first that exists of a named file with each suffix, and that suffix.
fn existing(ini: &Ini, feature: &Feature, suffixes: &[&'static str]) -> Result<(PathBuf, &'static str)> {
    let named = ini.locate(required(ini, feature, "path")?);
    Ok(suffixes
        .iter()
        .map(|&suffix| (with_suffix(&named, suffix), suffix))
        .find(|(path, _)| path.exists())
        .unwrap_or((named, "")))
}

fn table(ini: &Ini, feature: Feature) -> Result<Table> {
    let scores: u8 = ini.parse(feature.line, required(ini, &feature, "num-features")?)?;
    let is_text = TEXT_TABLES.contains(&feature.kind.as_str());
    let path = match feature.get("path") {
        None if !is_text => PathBuf::new(),
        _ => existing(ini, &feature, if is_text { &[] } else { &["", ".minphr", ".binphr.idx"] })?.0,
    };
    Ok(Table {
        path,
        is_text,
        weights: Some(ini.weights(&feature, scores.into())?),
        limit: feature
            .get("table-limit")
            .map_or(Ok(DEFAULT_TABLE_LIMIT), |limit| ini.parse(feature.line, limit))?,
        feature: Some(feature),
        decoding_path: None,
    })
}

/// As in Moses, a binary file hides a text file of the same name. Without a path, the scores are
/// inside the phrase table.
fn reordering(ini: &Ini, feature: Feature) -> Result<Reordering> {
    let suffixes = [".minlexr", ".binlexr.idx", "", ".gz"];
    let found = feature.get("path").map(|_| existing(ini, &feature, &suffixes)).transpose()?;
    let is_text = found.as_ref().is_some_and(|(_, suffix)| !suffix.contains("lexr"));
    required(ini, &feature, "type")?;
    let scores = ini.parse::<u8>(feature.line, required(ini, &feature, "num-features")?)?.into();
    Ok(Reordering { path: found.unwrap_or_default().0, is_text, feature, scores })
}

fn syntax(ini: &Ini, table: &Feature) -> Result<Syntax> {
    let first = |section| ini.first(section);
    let has_trees = reads_trees(ini)?;
    let in_text =
        format!("{},", ini.values("input-factors").map(|(_, factor)| factor).collect::<Vec<_>>().join(","));
    let [source, target] = table.factors();
    if !source.starts_with('0')
        || !target.starts_with('0')
        || (source != "0" && !in_text.starts_with(&format!("{source},")))
    {
        let problem = format!(
            "the table maps factors {source} to {target}, so it does not translate the words themselves"
        );
        return Err(ini.error(
            table.line,
            problem,
            "lexfill needs a first table whose two sides start with factor 0",
        ));
    }
    if let Some((line, _)) = ini.values("input-factors").next().filter(|(_, factor)| *factor != "0") {
        return Err(ini.error(
            line,
            "`input-factors` does not start with 0",
            "lexfill needs a token's word to be its first factor",
        ));
    }
    let brackets = stated_brackets(ini).unwrap_or_else(|| ["<", ">"].map(str::to_owned));
    Ok(Syntax {
        factor_delimiter: first("factor-delimiter")
            .map_or("|", |delimiter| if delimiter == "none" { "" } else { delimiter })
            .to_owned(),
        source_factors: table.factor_counts()[0],
        brackets: (has_trees || first("xml-input").is_some_and(|mode| mode != "pass-through"))
            .then_some(brackets),
        obeys_tags: first("xml-input").is_some_and(|mode| !["pass-through", "ignore"].contains(&mode)),
        ..Syntax::default()
    })
}

/// What `xml-brackets` says, whether or not `xml-input` is on.
pub fn stated_brackets(ini: &Ini) -> Option<[String; 2]> {
    let brackets: Vec<String> = tokens(ini.first("xml-brackets")?).map(str::to_owned).collect();
    brackets.try_into().ok()
}

/// Hierarchical systems read plain text as trees, whose labels are tags.
fn reads_trees(ini: &Ini) -> Result<bool> {
    let Some((line, kind)) = ini.values("inputtype").next() else { return Ok(false) };
    let name = match kind {
        "0" | "3" => return Ok(kind == "3"),
        "1" => "a confusion network",
        "2" => "a word lattice",
        "4" => "a tabbed sentence",
        "5" => "a forest",
        _ => "no input that Moses knows",
    };
    Err(ini.error(
        line,
        format!("`inputtype` {kind} is {name}"),
        "lexfill reads plain text, which is inputtype 0 or 3",
    ))
}
