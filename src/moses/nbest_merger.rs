//! Hides the tables that the plug-in adds from an n-best list, without losing their scores.
//!
//! Tuning must see only the user's own features. But if an added table were just left out, its options would
//! seem to cost nothing. An added table starts with the main table's columns and weights, so its scores are
//! added to the main table's. If `TM0` is the main table and `OOV0` an added one, `TM0= -1 -2 OOV0= 0 -3`
//! becomes `TM0= -1 -5`, as if there had been one merged table. A reordering table's supplement joins that
//! table in the same way. The term table's bonus belongs to none of the user's features, so it is taken out
//! of the total. The features times their weights then give the total, as they do without lexfill.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::ini::{Ini, is_true};
use super::paths::absolute_for_moses;
use super::system::System;
use super::table_feature::is_table;
use super::write::BONUS_WEIGHT;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::text::{decimal, tokens};

/// These settings of Moses ask for other outputs that list features, which would show the added tables.
const OTHER_LISTS: [&str; 2] = ["lattice-samples", "output-search-graph-hypergraph"];

/// Rewrites the n-best list that Moses wrote into the list that the user asked for.
pub struct NbestMerger {
    /// Where the user wants the list.
    destination: PathBuf,
    /// Where Moses writes its own list, which shows the added tables.
    raw_list: PathBuf,
    /// The name of each added feature, with that of the user's feature whose scores it joins.
    joins: Vec<(String, String)>,
}

impl NbestMerger {
    /// Makes the `augmented` ini write its n-best list to `raw_list`, with the added tables' scores. `system`
    /// is the user's own, and the added tables are those that `augmented` lists after the system's.
    ///
    /// Returns `None`, and leaves the ini as it is, if no table was added or no list is asked for. It also
    /// does so, with a note, if the scores cannot be merged.
    pub fn prepare(
        system: &System,
        augmented: &mut Ini,
        raw_list: &Path,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let tables = augmented.features().into_iter().filter(is_table);
        let Some(ini) = &system.ini else { return Ok(None) };
        let Some(main) = &system.main_table().feature else { return Ok(None) };
        let mut added: Vec<_> =
            tables.skip(system.tables.len()).map(|table| (table, main.name.clone())).collect();
        let reorderings =
            augmented.features().into_iter().filter(|feature| feature.kind == "LexicalReordering");
        for supplement in reorderings.skip(system.reorderings.len()) {
            let own = system.reorderings.iter().find(|own| own.name_of_supplement() == supplement.name);
            added.push((supplement, own.map(|own| own.feature.name.clone()).unwrap_or_default()));
        }
        if added.is_empty() {
            return Ok(None);
        }
        let Some(destination) = ini.first("n-best-list") else {
            return Ok(None);
        };
        if let Some(obstacle) = obstacle(system, ini) {
            progress.note(&format!(
                "{obstacle}, so the n-best list cannot count the added tables' scores as the main table's, \
                 and tuning will misjudge their options; tune a system that `lexfill augment` has written"
            ));
            return Ok(None);
        }

        // The setting's first value is the file. The others, such as the list's size, stay as they are.
        let mut list: Vec<String> = ini.values("n-best-list").map(|(_, value)| value.to_owned()).collect();
        list[0] = absolute_for_moses(raw_list)?;
        augmented.replace("n-best-list", &list);
        // The added tables were hidden from tuning, but Moses lists only the features that are tuneable.
        // A reordering feature is always listed, and rejects this argument.
        for (feature, _) in added.iter().filter(|(feature, _)| is_table(feature)) {
            augmented.set_argument(feature.line, "tuneable", "true");
        }
        Ok(Some(Self {
            destination: destination.into(),
            raw_list: raw_list.to_owned(),
            joins: added.into_iter().map(|(feature, own)| (feature.name, own)).collect(),
        }))
    }

    /// Whether the list goes to standard output, where it takes the translations' place.
    pub fn is_printed(&self) -> bool {
        self.destination == Path::new("-") || self.destination == Path::new("/dev/stdout")
    }

    /// Writes the user's list, once Moses has written its own.
    pub fn finish(&self) -> Result<()> {
        let raw_list = File::open(&self.raw_list).map_err(Error::io(&self.raw_list))?;
        if self.is_printed() {
            return self.copy_merged(raw_list, io::stdout().lock()).map_err(Error::standard_output);
        }
        File::create(&self.destination)
            .and_then(|file| self.copy_merged(raw_list, file))
            .map_err(Error::io(&self.destination))
    }

    fn copy_merged(&self, raw_list: File, list: impl Write) -> io::Result<()> {
        // A line reads `sentence number ||| translation ||| features ||| total score`.
        const FEATURES_FIELD: usize = 2;
        const TOTAL_FIELD: usize = 3;
        let mut list = BufWriter::new(list);
        // Lines are handled as bytes, since the translations may be in any encoding.
        for line in BufReader::new(raw_list).split(b'\n') {
            let mut fields: Vec<Vec<u8>> = line?.split_str("|||").map(<[u8]>::to_vec).collect();
            if fields.len() > TOTAL_FIELD {
                let (features, bonus) = self.merged(&fields[FEATURES_FIELD].to_str_lossy());
                fields[FEATURES_FIELD] = format!(" {features} ").into_bytes();
                let total = &mut fields[TOTAL_FIELD];
                if bonus != 0.0
                    && let Ok(with_bonus) = total.to_str_lossy().trim().parse::<f64>()
                {
                    let without_bonus = decimal((with_bonus - bonus) as f32);
                    *total = total.replace(total.trim_ascii(), without_bonus);
                }
            }
            list.write_all(&bstr::join("|||", fields))?;
            list.write_all(b"\n")?;
        }
        list.flush()
    }

    /// Merges the scores in a line's features, which read like `LM0= -9 TM0= -1 -2 OOV0= 0 -3`. Also returns
    /// what the term table's bonus has added to the total.
    fn merged(&self, features: &str) -> (String, f64) {
        let words: Vec<&str> = tokens(features).collect();
        // A feature is a slice of words: its name with "=", and then its scores.
        let joined_name = |feature: &[&str]| {
            let join = self.joins.iter().find(|(added, _)| feature[0].strip_suffix('=') == Some(added));
            join.map(|(_, own)| own.as_str())
        };
        let (added, original): (Vec<&[&str]>, Vec<&[&str]>) = words
            .chunk_by(|_, next| !next.ends_with('='))
            .partition(|feature| joined_name(feature).is_some());

        let mut merged: Vec<String> = Vec::new();
        let mut bonus = 0.0;
        for feature in original {
            let joining = || added.iter().filter(|added| joined_name(added) == feature[0].strip_suffix('='));
            if joining().next().is_none() {
                merged.push(feature.join(" "));
                continue;
            }
            merged.push(feature[0].to_owned());
            let sum_of_column = |column: usize| -> f64 {
                let tables = joining().chain([&feature]);
                tables.filter_map(|table| table.get(column)?.parse::<f64>().ok()).sum()
            };
            merged.extend((1..feature.len()).map(|column| (sum_of_column(column) as f32 + 0.0).to_string()));
            // Only the term table has one more column.
            bonus += f64::from(BONUS_WEIGHT) * sum_of_column(feature.len());
        }
        (merged.join(" "), bonus)
    }
}

/// Why the scores cannot be merged, if they cannot: either the list does not show all of the main table's
/// scores under that table's name, or another output would show the added tables too.
fn obstacle(system: &System, ini: &Ini) -> Option<String> {
    let main = system.main_table().feature.as_ref()?;
    let is_combined = |kind: &str| kind.contains("Group") || kind.contains("MultiModel");
    if ini.is_old_style() {
        Some("the ini is old-style".to_owned())
    } else if ini.first("labeled-n-best-list").is_some_and(|value| !is_true(value)) {
        Some("`labeled-n-best-list` is off".to_owned())
    } else if ini.features().iter().any(|feature| is_combined(&feature.kind)) {
        Some("the ini combines its tables into one feature".to_owned())
    } else if main.get("tuneable-components").is_some() {
        Some(format!("{} has `tuneable-components`", main.name))
    } else {
        OTHER_LISTS.iter().find(|name| ini.first(name).is_some()).map(|name| format!("`{name}` is set"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_scores_join_the_main_tables() {
        let merger = NbestMerger {
            destination: PathBuf::new(),
            raw_list: PathBuf::new(),
            joins: [("OOV0", "TM0"), ("Terms0", "TM0"), ("R0New", "R0")]
                .map(|(a, b)| (a.into(), b.into()))
                .into(),
        };
        // The table's columns sum to −1 + 0 − 1 and −2 − 3 + 0. The bonus is 0.2 times its weight of 10,000.
        let (features, bonus) =
            merger.merged("R0= -4 R0New= -1 LM0= -9 TM0= -1 -2 OOV0= 0 -3 Terms0= -1 0 0.2");
        assert_eq!((features.as_str(), bonus), ("R0= -5 LM0= -9 TM0= -2 -5", 2000.0));
    }
}
