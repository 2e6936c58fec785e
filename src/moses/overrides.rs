//! Applies Moses' flags to an ini, and then the sections that change its features and weights.
//!
//! Tuning, for example, passes `-weight-overwrite 'LM0= 0.4'`. Here that becomes a line of `[weight]`, so the
//! rest of lexfill need not know the sections that override others.

use super::flags::Flags;
use super::ini::Ini;
use crate::error::{Result, quoted};
use crate::text::tokens;

/// These sections are refused in an old-style ini (from before Moses 2.0), which has no `[feature]` to apply
/// them to.
const NEW_STYLE_SECTIONS: [&str; 4] =
    ["feature-add", "feature-name-overwrite", "feature-overwrite", "weight-add"];

impl Ini {
    /// As in Moses, a flag with n values replaces the first n values of its section, and the others stay.
    pub(super) fn apply_flags(&mut self, flags: &Flags) {
        for (section, given) in &flags.0 {
            let mut values = given.clone();
            values.extend(self.values(section).skip(given.len()).map(|(_, value)| value.to_owned()));
            // A switch has no value on the command line, but needs one in an ini. If the ini has one already,
            // that stays.
            if values.is_empty() {
                values.push("true".to_owned());
            }
            self.replace(section, &[]);
            for value in &values {
                // Unlike `append`, this leaves the value out of a printed ini if an ini cannot hold it.
                self.append_from_flag(section, value);
            }
        }
    }

    /// Moves what sections such as `[feature-add]` and `[weight-overwrite]` say into `[feature]` and
    /// `[weight]`. An old-style ini is left as it is, or refused if it has one of the [`NEW_STYLE_SECTIONS`].
    pub(super) fn apply_override_sections(&mut self) -> Result<()> {
        if self.is_old_style() {
            let refused = self.entries().find(|(_, section, _)| NEW_STYLE_SECTIONS.contains(section));
            let Some((line, section, _)) = refused else { return Ok(()) };
            let problem = format!("`{section}` cannot be applied to an old-style ini");
            return Err(self.error(
                line,
                problem,
                "convert the ini with Moses' convert-moses-ini-to-v2.perl",
            ));
        }

        for (_, feature) in self.take("feature-add") {
            self.append("feature", &feature);
        }
        for (_, renaming) in self.take("feature-name-overwrite") {
            self.overwrite_kinds(&renaming);
        }
        for (line, change) in self.take("feature-overwrite") {
            self.overwrite_feature(line, &change)?;
        }

        // Added weights count only for a feature that has none yet.
        for (_, weights) in self.take("weight-add") {
            let name = weights.split('=').next().unwrap_or_default();
            if self.weights_named(name).is_none() {
                self.append("weight", &weights);
            }
        }
        let overwritten: Vec<String> =
            self.take("weight-overwrite").into_iter().map(|(_, text)| text).collect();
        self.overwrite_weights(&overwritten.join(" "));
        Ok(())
    }

    /// Changes features' kinds, which are the first words of their lines. `renaming` has pairs of an old and
    /// a new kind, such as `SRILM KENLM`.
    fn overwrite_kinds(&mut self, renaming: &str) {
        let kinds: Vec<&str> = tokens(renaming).collect();
        for [old, new] in kinds.as_chunks().0 {
            for feature in self.features() {
                if feature.kind == *old {
                    self.set_kind(feature.line, new);
                }
            }
        }
    }

    /// Empties a section, and returns its values with their line numbers.
    fn take(&mut self, section: &str) -> Vec<(usize, String)> {
        let values = self.values(section).map(|(line, value)| (line, value.to_owned())).collect();
        self.replace(section, &[]);
        values
    }

    /// Sets a feature's arguments. `change` reads `Name key=value ...`, and stands on the given line.
    fn overwrite_feature(&mut self, line: usize, change: &str) -> Result<()> {
        let name = tokens(change).next().unwrap_or_default();
        let feature = self.features().into_iter().find(|feature| feature.name == name).ok_or_else(|| {
            self.error(
                line,
                format!("`feature-overwrite` names no feature: {}", quoted(name)),
                "correct the name",
            )
        })?;
        for (key, value) in tokens(change).filter_map(|argument| argument.split_once('=')) {
            self.set_argument(feature.line, key, value);
        }
        Ok(())
    }

    /// Appends weights, which then hide the earlier ones. The `text` reads `A= 1 B= 2 x`, where `x` stands
    /// for the old weight in that position, or for 1 if there is none.
    fn overwrite_weights(&mut self, text: &str) {
        let words: Vec<&str> = tokens(text).collect();
        for feature in words.chunk_by(|_, next| !next.ends_with('=')) {
            // `weights_named` gives the line number and the text of the feature's latest weights.
            let (_, old_weights) = self.weights_named(feature[0].trim_end_matches('=')).unwrap_or_default();
            let mut line = feature.to_vec();
            for (position, word) in line.iter_mut().enumerate() {
                if *word == "x" {
                    *word = tokens(old_weights).nth(position.saturating_sub(1)).unwrap_or("1");
                }
            }
            self.append("weight", &line.join(" "));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::file;

    #[test]
    fn flags_and_sections_end_up_in_features_and_weights() {
        let text = "[feature]\nSRILM name=L path=a\n[weight]\nL= 1 2\n[weight-add]\nL= 9 9\n[mapping]\n0 T 0\n1 T 1\n";
        // A `|` separates the arguments. As in Moses, the unnamed `Distortion` gets the name `Distortion0`.
        let flags = "-feature-add|Distortion|-feature-overwrite|L path=b|Distortion0 tuneable=false|-mapping|0 T 1|\
            -feature-name-overwrite|SRILM KENLM|-weight-overwrite|L= x 3|-weight-add|L= 8 8|Distortion0= 4";
        let flags = Flags::parse(&flags.split('|').map(String::from).collect::<Vec<_>>()).unwrap();
        let ini = Ini::read_with_flags(file(text).path(), &flags).unwrap();
        let [model, distortion] = &ini.features()[..] else { panic!("{ini}") };
        assert_eq!(
            (&*model.kind, model.get("path"), distortion.get("tuneable")),
            ("KENLM", Some("b"), Some("false"))
        );
        // `L` has weights already, so `weight-add` is ignored for it, and `x 3` turns `1 2` into `1 3`.
        assert_eq!(
            [ini.weights(model, 2).unwrap(), ini.weights(distortion, 1).unwrap()].concat(),
            [1.0, 3.0, 4.0]
        );
        // The flag has replaced only the first of the two values.
        assert_eq!(ini.values("mapping").map(|(_, step)| step).collect::<Vec<_>>(), ["0 T 1", "1 T 1"]);
    }
}
