//! The files that make up a Moses system, as its ini names them.

use std::path::{Path, PathBuf};

use super::ini::{Feature, Ini, with_suffix};
use crate::error::{Error, Result};
use crate::text::tokens;

pub const DEFAULT_TABLE_LIMIT: usize = 20;

pub struct System {
    /// `None` for a bare phrase table.
    pub ini: Option<Ini>,
    /// In the ini's order, which `[mapping]` counts by.
    pub tables: Vec<Table>,
    pub reorderings: Vec<Reordering>,
    pub language_models: Vec<PathBuf>,
    pub factor_delimiter: String,
}

pub struct Table {
    pub path: PathBuf,
    /// The ini's line.
    pub line: usize,
    /// One for each score; `None` without an ini.
    pub weights: Option<Vec<f32>>,
    /// How many options of a phrase Moses keeps; zero for all.
    pub limit: usize,
    /// The decoding path that consults the table, if any does.
    pub decoding_path: Option<usize>,
}

pub struct Reordering {
    pub path: PathBuf,
    pub line: usize,
    /// Such as `wbe-msd-bidirectional-fe`.
    pub kind: String,
    pub scores: usize,
}

impl System {
    pub fn from_table(path: &Path) -> Self {
        let table = Table {
            path: path.to_owned(),
            line: 0,
            weights: None,
            limit: DEFAULT_TABLE_LIMIT,
            decoding_path: Some(0),
        };
        Self {
            ini: None,
            tables: vec![table],
            reorderings: Vec::new(),
            language_models: Vec::new(),
            factor_delimiter: "|".into(),
        }
    }

    pub fn from_ini(ini: Ini) -> Result<Self> {
        if let Some((line, _)) = ini.values("ttable-file").next() {
            return Err(ini.error(
                line,
                "this is an old-style ini",
                "convert it with Moses' convert-moses-ini-to-v2.perl",
            ));
        }
        let (mut tables, mut reorderings, mut language_models) = (Vec::new(), Vec::new(), Vec::new());
        for feature in ini.features() {
            match feature.kind.as_str() {
                kind if is_table(kind) => tables.push(table(&ini, &feature)?),
                "LexicalReordering" => reorderings.push(reordering(&ini, &feature)?),
                "KENLM" | "SRILM" | "IRSTLM" if feature.get("factor").is_none_or(|factor| factor == "0") => {
                    language_models.push(ini.locate(required(&ini, &feature, "path")?));
                }
                _ => {}
            }
        }
        assign_decoding_paths(&ini, &mut tables)?;
        let factor_delimiter = ini
            .values("factor-delimiter")
            .next()
            .map_or("|", |(_, delimiter)| if delimiter == "none" { "" } else { delimiter })
            .to_owned();
        Ok(Self { ini: Some(ini), tables, reorderings, language_models, factor_delimiter })
    }

    /// The tables that Moses consults, of which there is at least one.
    pub fn used_tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| table.decoding_path.is_some())
    }

    /// The table that new entries imitate: the first that Moses consults.
    pub fn main_table(&self) -> &Table {
        self.used_tables().min_by_key(|table| table.decoding_path).expect("a system uses a table")
    }

    /// Every file that the system consists of.
    pub fn files(&self) -> Vec<PathBuf> {
        let ini = self.ini.iter().map(|ini| ini.path());
        let tables = self.tables.iter().map(|table| table.path.as_path());
        let reorderings = self.reorderings.iter().map(|reordering| reordering.path.as_path());
        ini.chain(tables).chain(reorderings).map(Path::to_owned).chain(self.language_models.clone()).collect()
    }
}

fn is_table(kind: &str) -> bool {
    kind.starts_with("PhraseDictionary") || ["ProbingPT", "Mmsapt", "RuleTable"].contains(&kind)
}

fn required<'a>(ini: &Ini, feature: &'a Feature, key: &str) -> Result<&'a str> {
    feature.get(key).ok_or_else(|| {
        ini.error(feature.line, format!("{} has no {key}=", feature.name), "add it; Moses needs it too")
    })
}

fn table(ini: &Ini, feature: &Feature) -> Result<Table> {
    if feature.kind != "PhraseDictionaryMemory" {
        let problem = format!("{} is not a text phrase table", feature.kind);
        return Err(ini.error(
            feature.line,
            problem,
            "use an ini that names the text table it was made from",
        ));
    }
    if ["input-factor", "output-factor"]
        .iter()
        .any(|key| feature.get(key).is_some_and(|factors| factors != "0"))
    {
        return Err(ini.error(
            feature.line,
            "the table is factored",
            "use a system whose table maps factor 0 to factor 0",
        ));
    }
    let scores: u8 = ini.parse(feature.line, required(ini, feature, "num-features")?)?;
    Ok(Table {
        path: ini.locate(required(ini, feature, "path")?),
        line: feature.line,
        weights: Some(ini.weights(&feature.name, scores.into())?),
        limit: feature
            .get("table-limit")
            .map_or(Ok(DEFAULT_TABLE_LIMIT), |limit| ini.parse(feature.line, limit))?,
        decoding_path: None,
    })
}

fn reordering(ini: &Ini, feature: &Feature) -> Result<Reordering> {
    let named = ini.locate(required(ini, feature, "path")?);
    if [".minlexr", ".binlexr.idx"].iter().any(|suffix| with_suffix(&named, suffix).exists()) {
        return Err(ini.error(
            feature.line,
            "the reordering table is binarised",
            "use an ini that names the text table it was made from",
        ));
    }
    let zipped = with_suffix(&named, ".gz");
    Ok(Reordering {
        path: if !named.exists() && zipped.exists() { zipped } else { named },
        line: feature.line,
        kind: required(ini, feature, "type")?.to_owned(),
        scores: ini.parse::<u8>(feature.line, required(ini, feature, "num-features")?)?.into(),
    })
}

/// Reads `[mapping]`, whose lines are `path T table` or `T table`.
fn assign_decoding_paths(ini: &Ini, tables: &mut [Table]) -> Result<()> {
    if tables.is_empty() {
        return Err(Error::in_file(
            ini.path(),
            "the ini names no phrase table",
            "check its [feature] section",
        ));
    }
    let mut steps: Vec<(usize, &str)> = ini.values("mapping").collect();
    if steps.is_empty() {
        steps.push((tables[0].line, "0 T 0"));
    }
    for (line, step) in steps {
        let (path, index) = match tokens(step).collect::<Vec<_>>()[..] {
            [path, "T", index] => (ini.parse::<u8>(line, path)?.into(), index),
            ["T", index] => (0, index),
            _ => {
                return Err(ini.error(
                    line,
                    "this step is not a translation step",
                    "use a system without generation steps",
                ));
            }
        };
        if tables.iter().any(|table| table.decoding_path == Some(path)) {
            return Err(ini.error(
                line,
                "two tables share a decoding path, so each word must be in both",
                "give each table a path of its own",
            ));
        }
        let table = tables.get_mut(ini.parse::<usize>(line, index)?);
        table
            .ok_or_else(|| ini.error(line, format!("there is no table {index}"), "tables count from 0"))?
            .decoding_path = Some(path);
    }
    Ok(())
}
