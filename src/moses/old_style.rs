//! Reads and edits inis from before Moses 2.0, by presenting their lines as new-style [`Feature`]s.
//!
//! Such an ini has a section for each kind of model, with fields by position: `0 0 0 4 table.gz` under
//! `[ttable-file]` is a text table from factor 0 to factor 0 with four scores. A `[weight-…]` section
//! lists the weights of all models of one kind in a row.

use super::ini::{Feature, Ini};
use crate::text::{decimal, tokens};

/// The code that starts a line of `[ttable-file]`, and the kind of feature that it stands for. 0 is a
/// phrase-based text table, and 6 a hierarchical one.
const TABLE_KINDS: [(&str, &str); 5] = [
    ("0", "PhraseDictionaryMemory"),
    ("1", "PhraseDictionaryBinary"),
    ("2", "PhraseDictionaryOnDisk"),
    ("6", "PhraseDictionaryMemory"),
    ("12", "PhraseDictionaryCompact"),
];
/// The code that starts a line of `[lmodel-file]`, and the kind of feature that it stands for. 9 is KenLM
/// with lazy loading.
const LANGUAGE_MODEL_KINDS: [(&str, &str); 4] =
    [("0", "SRILM"), ("1", "IRSTLM"), ("8", "KENLM"), ("9", "KENLM")];

/// A section that lists the models of one kind.
struct ModelSection {
    name: &'static str,
    weight_section: &'static str,
    /// The fields of each line, by the keys that the new style has for them. Two are no such keys: `kind` is
    /// the code for the kind of feature, and `factors` joins the input and output factors, as in "0-0".
    keys: &'static str,
}

const MODEL_SECTIONS: [ModelSection; 4] = [
    ModelSection {
        name: "distortion-file",
        weight_section: "weight-d",
        keys: "factors type num-features path",
    },
    ModelSection { name: "lmodel-file", weight_section: "weight-l", keys: "kind factor order path" },
    ModelSection {
        name: "generation-file",
        weight_section: "weight-generation",
        keys: "input-factor output-factor num-features path",
    },
    ModelSection {
        name: "ttable-file",
        weight_section: "weight-t",
        keys: "kind input-factor output-factor num-features path",
    },
];

impl Ini {
    pub fn is_old_style(&self) -> bool {
        self.values("ttable-file").next().is_some()
    }

    /// The features that Moses makes of an old-style ini.
    pub(super) fn old_style_features(&self) -> Vec<Feature> {
        let mut features = Vec::new();
        for (kind, weight_section) in
            [("Distortion", "weight-d"), ("WordPenalty", "weight-w"), ("UnknownWordPenalty", "weight-u")]
        {
            let weights =
                self.weights_in(weight_section).next().map(|(line, weight)| (line, weight.to_owned()));
            // The two penalties exist even without a weight, but distortion does not.
            if weights.is_some() || kind != "Distortion" {
                features.push(Feature {
                    kind: kind.into(),
                    name: format!("{kind}0"),
                    weights,
                    ..Feature::default()
                });
            }
        }

        for section in &MODEL_SECTIONS {
            let mut unused_weights = self.weights_in(section.weight_section);
            if section.name == "distortion-file" {
                // The first weight is that of the distance-based distortion.
                unused_weights.next();
            }
            for (index, (line, fields)) in self.values(section.name).enumerate() {
                let mut feature = Feature { line, ..self.old_style_model(section, index, fields) };
                let same_kind = features.iter().filter(|earlier| earlier.kind == feature.kind).count();
                feature.name = format!("{}{same_kind}", feature.kind);

                let count = feature.get("num-features").and_then(|count| count.parse().ok()).unwrap_or(1);
                let (lines, weights): (Vec<usize>, Vec<&str>) = unused_weights.by_ref().take(count).unzip();
                feature.weights = Some((lines.first().copied().unwrap_or(line), weights.join(" ")));
                features.push(feature);
            }
        }
        features
    }

    /// The kind and the arguments of the section's model number `index`, whose line has these `fields`.
    fn old_style_model(&self, section: &ModelSection, index: usize, fields: &str) -> Feature {
        let mut arguments: Vec<(&str, &str)> = tokens(section.keys).zip(tokens(fields)).collect();
        arguments.retain(|&(key, _)| key != "kind" && key != "factors");

        let first_field = tokens(fields).next().unwrap_or_default();
        let kind_among = |kinds: &[(&str, &'static str)]| {
            kinds.iter().find(|(code, _)| *code == first_field).map(|&(_, kind)| kind)
        };
        let kind = match section.name {
            "ttable-file" => {
                // A table without a limit of its own has the first table's.
                let limits = self.table_limits();
                if let Some(limit) = limits.get(index).or(limits.first()) {
                    arguments.push(("table-limit", limit));
                }
                kind_among(&TABLE_KINDS).unwrap_or("PhraseDictionary")
            }
            "distortion-file" => {
                arguments.extend(["input-factor", "output-factor"].into_iter().zip(first_field.split('-')));
                "LexicalReordering"
            }
            "lmodel-file" => kind_among(&LANGUAGE_MODEL_KINDS).unwrap_or("OtherLM"),
            _ => "Generation",
        };
        let arguments =
            arguments.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Feature { kind: kind.into(), arguments, ..Feature::default() }
    }

    /// Each weight in a section, with its line number.
    fn weights_in<'a>(&'a self, section: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        self.values(section).flat_map(|(line, weights)| tokens(weights).map(move |weight| (line, weight)))
    }

    /// Sets the field that stands for `key` on a model's line. A table's `kind` is written as its code.
    /// Returns false if the line is no model's, or if the old style has no such field for it. `table-limit`
    /// is set in `[ttable-limit]` instead, for the line's table or else the first, and always gives true.
    pub(super) fn set_old_style(&mut self, line: usize, key: &str, mut value: &str) -> bool {
        if key == "table-limit" {
            let table = self.values("ttable-file").position(|(number, _)| number == line);
            self.set_table_limit(table.unwrap_or(0), value);
            return true;
        }
        if key == "kind"
            && let Some((code, _)) = TABLE_KINDS.iter().find(|(_, kind)| *kind == value)
        {
            value = code;
        }

        let section =
            MODEL_SECTIONS.iter().find(|section| self.values(section.name).any(|(number, _)| number == line));
        let Some(position) = section.and_then(|section| tokens(section.keys).position(|known| known == key))
        else {
            return false;
        };
        self.edit(line, |content| {
            let mut fields: Vec<&str> = tokens(content).collect();
            if let Some(field) = fields.get_mut(position) {
                *field = value;
            }
            fields.join(" ")
        });
        true
    }

    /// Adds a text table with these source and target factors, and without a table limit.
    pub fn add_old_style_table(&mut self, [source, target]: [&str; 2], path: &str, weights: &[String]) {
        let table = self.values("ttable-file").count();
        // The code 0 stands for a text table.
        self.append("ttable-file", &format!("0 {source} {target} {} {path}", weights.len()));
        for weight in weights {
            self.append("weight-t", weight);
        }
        self.set_table_limit(table, "0");
    }

    /// Sets the weight of the language model on a line.
    pub(super) fn set_old_style_language_model_weight(&mut self, line: usize, weight: f32) {
        let mut weights: Vec<String> =
            self.weights_in("weight-l").map(|(_, weight)| weight.to_owned()).collect();
        let index = self.values("lmodel-file").position(|(number, _)| number == line);
        if let Some(old) = index.and_then(|index| weights.get_mut(index)) {
            *old = decimal(weight);
        }
        self.replace("weight-l", &weights);
    }

    fn table_limits(&self) -> Vec<&str> {
        self.values("ttable-limit").flat_map(|(_, limits)| tokens(limits)).collect()
    }

    /// Sets the limit of the table with this index. A table without a limit has the first one, or Moses'
    /// default if there is none, so a limit is first written out for each table, one a line.
    fn set_table_limit(&mut self, table: usize, value: &str) {
        const DEFAULT_LIMIT: &str = "20";
        let mut limits: Vec<String> = self.table_limits().into_iter().map(str::to_owned).collect();
        let shared = limits.first().cloned().unwrap_or_else(|| DEFAULT_LIMIT.into());
        limits.resize(limits.len().max(self.values("ttable-file").count()), shared);
        value.clone_into(&mut limits[table]);

        let lines: Vec<usize> = self.values("ttable-limit").map(|(line, _)| line).collect();
        for (index, limit) in limits.into_iter().enumerate() {
            match lines.get(index) {
                Some(&line) => self.edit(line, |_| limit),
                None => self.append("ttable-limit", &limit),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::file;

    #[test]
    fn models_take_their_weights_in_turn() {
        let text = "[ttable-file]\n0 0 0 2 a\n12 0 0 1 b\n[ttable-limit]\n7\n[weight-t]\n1\n2\n3\n\
            [distortion-file]\n0-1 monotonicity-f 2 c\n[weight-d]\n4\n5\n6\n";
        let ini = Ini::read(file(text).path()).unwrap();
        // The two unnamed features are the word penalty and the unknown-word penalty.
        let [distortion, _, _, reordering, text_table, compact] = &ini.features()[..] else {
            panic!("{ini}")
        };
        // The second argument of `weights` is how many the feature must have.
        assert_eq!(ini.weights(distortion, 1).unwrap(), [4.0]);
        assert_eq!(ini.weights(reordering, 2).unwrap(), [5.0, 6.0]);
        assert_eq!(reordering.factors(), ["0", "1"]);
        assert_eq!(ini.weights(text_table, 2).unwrap(), [1.0, 2.0]);
        assert_eq!(ini.weights(compact, 1).unwrap(), [3.0]);
        assert_eq!(compact.name, "PhraseDictionaryCompact0");
        assert_eq!(compact.get("table-limit"), Some("7"));
    }
}
