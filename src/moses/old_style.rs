//! Inis from before Moses 2.0: a section for each kind of model, with fields by position, and a
//! `[weight-…]` section that lists the weights of all models of that kind in a row.

use super::ini::{Feature, Ini};
use crate::text::tokens;

const TABLE_TYPES: [(&str, &str); 5] = [
    ("0", "PhraseDictionaryMemory"),
    ("1", "PhraseDictionaryBinary"),
    ("2", "PhraseDictionaryOnDisk"),
    ("6", "PhraseDictionaryMemory"),
    ("12", "PhraseDictionaryCompact"),
];
const MODEL_TYPES: [(&str, &str); 4] = [("0", "SRILM"), ("1", "IRSTLM"), ("8", "KENLM"), ("9", "KENLM")];

/// Each section's fields, by the keys that the new style has for them.
const LAYOUTS: [(&str, &str, &str); 4] = [
    ("distortion-file", "weight-d", "factors type num-features path"),
    ("lmodel-file", "weight-l", "kind factor order path"),
    ("generation-file", "weight-generation", "input-factor output-factor num-features path"),
    ("ttable-file", "weight-t", "kind input-factor output-factor num-features path"),
];

impl Ini {
    pub fn is_old_style(&self) -> bool {
        self.values("ttable-file").next().is_some()
    }

    /// The features that Moses makes of such an ini.
    pub(super) fn old_style_features(&self) -> Vec<Feature> {
        let weights_in = |section| {
            self.values(section)
                .flat_map(|(line, values)| tokens(values).map(move |value| (line, value.to_owned())))
        };
        let plain = |kind: &str, weight: Option<(usize, String)>| Feature {
            line: 0,
            kind: kind.into(),
            name: format!("{kind}0"),
            arguments: Vec::new(),
            weights: weight,
        };
        let mut features: Vec<Feature> = weights_in("weight-d")
            .next()
            .map(|weight| plain("Distortion", Some(weight)))
            .into_iter()
            .collect();
        features.extend([
            plain("WordPenalty", weights_in("weight-w").next()),
            plain("UnknownWordPenalty", weights_in("weight-u").next()),
        ]);
        let limits: Vec<&str> = self.table_limits();
        for (section, weight_section, keys) in LAYOUTS {
            let mut weights = weights_in(weight_section).skip(usize::from(section == "distortion-file"));
            for (nth, (line, fields)) in self.values(section).enumerate() {
                let mut feature = Feature { line, ..plain("", None) };
                feature.arguments = tokens(keys)
                    .zip(tokens(fields))
                    .map(|(key, value)| (key.to_owned(), value.to_owned()))
                    .collect();
                let first = tokens(fields).next().unwrap_or_default();
                let named = |types: &[(&str, &'static str)], other| {
                    types.iter().find(|(code, _)| *code == first).map_or(other, |&(_, kind)| kind)
                };
                let mut add =
                    |key: &str, value: &str| feature.arguments.push((key.to_owned(), value.to_owned()));
                let kind = match section {
                    "ttable-file" => {
                        limits.get(nth).or(limits.first()).inspect(|limit| add("table-limit", limit));
                        named(&TABLE_TYPES, "PhraseDictionary")
                    }
                    "distortion-file" => {
                        ["input-factor", "output-factor"]
                            .into_iter()
                            .zip(first.split('-'))
                            .for_each(|(key, factors)| add(key, factors));
                        "LexicalReordering"
                    }
                    "lmodel-file" => named(&MODEL_TYPES, "OtherLM"),
                    _ => "Generation",
                };
                feature.arguments.retain(|(key, _)| key != "kind" && key != "factors");
                let own: Vec<_> = weights
                    .by_ref()
                    .take(feature.get("num-features").and_then(|count| count.parse().ok()).unwrap_or(1))
                    .collect();
                let text = own.iter().map(|(_, weight)| weight.as_str()).collect::<Vec<_>>().join(" ");
                let name =
                    format!("{kind}{}", features.iter().filter(|earlier| earlier.kind == kind).count());
                features.push(Feature {
                    kind: kind.into(),
                    name,
                    weights: Some((own.first().map_or(line, |&(line, _)| line), text)),
                    ..feature
                });
            }
        }
        features
    }

    /// Sets the field that stands for `key`, and returns whether the old style has one.
    pub(super) fn set_old_style(&mut self, line: usize, key: &str, value: &str) -> bool {
        if key == "table-limit" {
            let nth = self.values("ttable-file").position(|(number, _)| number == line);
            self.set_table_limit(nth.unwrap_or(0), value);
            return true;
        }
        let value = TABLE_TYPES
            .iter()
            .find(|(_, kind)| key == "kind" && *kind == value)
            .map_or(value, |(code, _)| code);
        let layout =
            LAYOUTS.iter().find(|(section, ..)| self.values(section).any(|(number, _)| number == line));
        let Some(field) = layout.and_then(|(.., keys)| tokens(keys).position(|known| known == key)) else {
            return false;
        };
        self.edit(line, |fields| {
            tokens(fields)
                .enumerate()
                .map(|(at, old)| if at == field { value } else { old })
                .collect::<Vec<_>>()
                .join(" ")
        });
        true
    }

    /// Adds a text table without a limit.
    pub fn add_old_style_table(&mut self, factors: [&str; 2], path: &str, weights: &[String]) {
        let nth = self.values("ttable-file").count();
        self.append("ttable-file", &format!("0 {} {} {} {path}", factors[0], factors[1], weights.len()));
        weights.iter().for_each(|weight| self.append("weight-t", weight));
        self.set_table_limit(nth, "0");
    }

    fn table_limits(&self) -> Vec<&str> {
        self.values("ttable-limit").flat_map(|(_, limits)| tokens(limits)).collect()
    }

    /// A lone limit stands for every table, so it is first written out for each.
    fn set_table_limit(&mut self, nth: usize, value: &str) {
        let mut limits: Vec<String> = self.table_limits().into_iter().map(str::to_owned).collect();
        let shared = limits.first().cloned().unwrap_or_else(|| "20".into());
        limits.resize(limits.len().max(self.values("ttable-file").count()), shared);
        value.clone_into(&mut limits[nth]);
        let lines: Vec<usize> = self.values("ttable-limit").map(|(line, _)| line).collect();
        lines.iter().zip(&limits).for_each(|(&line, limit)| self.edit(line, |_| limit.clone()));
        limits.iter().skip(lines.len()).for_each(|limit| self.append("ttable-limit", limit));
    }
}
