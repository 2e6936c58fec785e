//! Keeping the tables that the plug-in adds out of an n-best list, without losing their scores.
//!
//! Tuning must see only the user's own features. But if an added table were just hidden, its
//! options would seem to cost nothing. It has the main table's columns and weights, so its scores
//! are added to the main table's, and the list reads as if there had been one merged table.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::ini::{Ini, is_true};
use super::paths::absolute_for_moses;
use super::system::{System, is_table};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::text::tokens;

/// These outputs list features too, and would show the added tables.
const OTHER_LISTS: [&str; 2] = ["lattice-samples", "output-search-graph-hypergraph"];

pub struct Folding {
    /// Where the user wants the list.
    destination: PathBuf,
    /// Where Moses writes it.
    unfolded: PathBuf,
    /// The names of the features.
    main_table: String,
    added_tables: Vec<String>,
}

impl Folding {
    /// Makes `augmented` write its list to `unfolded`, with the added tables' scores. If there is
    /// nothing to fold, or it cannot be done, the ini stays as it is.
    pub fn prepare(
        system: &System,
        augmented: &mut Ini,
        unfolded: &Path,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let tables = augmented.features().into_iter().filter(is_table);
        let added: Vec<_> = tables.skip(system.tables.len()).collect();
        let (Some(ini), Some(main)) = (&system.ini, &system.main_table().feature) else { return Ok(None) };
        let Some(destination) = ini.first("n-best-list").filter(|_| !added.is_empty()) else {
            return Ok(None);
        };
        if let Some(obstacle) = obstacle(system, ini) {
            progress.note(&format!(
                "{obstacle}, so the n-best list cannot count the added tables' scores as the main table's, \
                 and tuning will misjudge their options; tune a system that `lexfill augment` has written"
            ));
            return Ok(None);
        }

        let mut list: Vec<String> = ini.values("n-best-list").map(|(_, value)| value.to_owned()).collect();
        list[0] = absolute_for_moses(unfolded)?;
        augmented.replace("n-best-list", &list);
        for table in &added {
            augmented.set_argument(table.line, "tuneable", "true");
        }
        Ok(Some(Self {
            destination: destination.into(),
            unfolded: unfolded.to_owned(),
            main_table: main.name.clone(),
            added_tables: added.into_iter().map(|table| table.name).collect(),
        }))
    }

    /// A list on standard output takes the translations' place.
    pub fn is_printed(&self) -> bool {
        self.destination == Path::new("-") || self.destination == Path::new("/dev/stdout")
    }

    /// Writes the user's list, once Moses has written its own.
    pub fn finish(&self) -> Result<()> {
        let unfolded = File::open(&self.unfolded).map_err(Error::io(&self.unfolded))?;
        if self.is_printed() {
            return self.copy_folded(unfolded, io::stdout().lock()).map_err(Error::standard_output);
        }
        File::create(&self.destination)
            .and_then(|file| self.copy_folded(unfolded, file))
            .map_err(Error::io(&self.destination))
    }

    fn copy_folded(&self, unfolded: File, list: impl Write) -> io::Result<()> {
        const FEATURES_FIELD: usize = 2;
        let mut list = BufWriter::new(list);
        // The translations may be in any encoding.
        for line in BufReader::new(unfolded).split(b'\n') {
            let mut fields: Vec<Vec<u8>> = line?.split_str("|||").map(<[u8]>::to_vec).collect();
            if let Some(features) = fields.get_mut(FEATURES_FIELD) {
                *features = format!(" {} ", self.folded(&features.to_str_lossy())).into_bytes();
            }
            list.write_all(&bstr::join("|||", fields))?;
            list.write_all(b"\n")?;
        }
        list.flush()
    }

    /// `features` read `LM0= -9 TM0= -1 -2 OOV0= 0 -3`.
    fn folded(&self, features: &str) -> String {
        let words: Vec<&str> = tokens(features).collect();
        let is_named = |feature: &[&str], name: &str| feature[0].strip_suffix('=') == Some(name);
        let (added, own): (Vec<&[&str]>, Vec<&[&str]>) = words
            .chunk_by(|_, next| !next.ends_with('='))
            .partition(|feature| self.added_tables.iter().any(|name| is_named(feature, name)));

        let mut folded: Vec<String> = Vec::new();
        for feature in own {
            if !is_named(feature, &self.main_table) {
                folded.push(feature.join(" "));
                continue;
            }
            folded.push(feature[0].to_owned());
            // The term table's last column, its bonus, has no counterpart and is left out.
            for column in 1..feature.len() {
                let tables = added.iter().chain([&feature]);
                let scores = tables.filter_map(|table| table.get(column)?.parse::<f32>().ok());
                folded.push(scores.sum::<f32>().to_string());
            }
        }
        folded.join(" ")
    }
}

/// Why the main table's scores cannot be found in the list, or must not be the only ones to change.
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
