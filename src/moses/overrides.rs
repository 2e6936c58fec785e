//! What changes an ini from outside its `[feature]` and `[weight]` sections: flags, and the
//! sections that add to or overwrite those two. Once these are folded in, an ini means what it says.

use super::flags::Flags;
use super::ini::Ini;
use crate::error::{Result, quoted};
use crate::text::tokens;

/// The sections that [`Ini::fold_overrides`] takes away.
const FOLDED: [&str; 4] = ["feature-add", "feature-name-overwrite", "feature-overwrite", "weight-add"];

impl Ini {
    /// As in Moses, a flag's values replace as many of its section's, and the others stay.
    pub(super) fn override_with(&mut self, flags: &Flags) {
        for (section, values) in &flags.0 {
            let kept = self.values(section).skip(values.len()).map(|(_, value)| value.to_owned());
            let mut all: Vec<String> = values.iter().cloned().chain(kept).collect();
            // A switch has no value, but must be seen.
            all.extend(all.is_empty().then(|| "true".to_owned()));
            self.replace(section, &[]);
            all.iter().for_each(|value| self.append_from_flag(section, value));
        }
    }

    pub(super) fn fold_overrides(&mut self) -> Result<()> {
        if self.is_old_style() {
            let Some((line, section, _)) = self.entries().find(|(_, section, _)| FOLDED.contains(section))
            else {
                return Ok(());
            };
            let problem = format!("`{section}` cannot be applied to an old-style ini");
            return Err(self.error(
                line,
                problem,
                "convert the ini with Moses' convert-moses-ini-to-v2.perl",
            ));
        }
        self.take("feature-add").iter().for_each(|(_, feature)| self.append("feature", feature));
        for (_, renaming) in self.take("feature-name-overwrite") {
            for [old, new] in tokens(&renaming).collect::<Vec<_>>().as_chunks().0 {
                let renamed = self.features().into_iter().filter(|feature| feature.kind == *old);
                renamed.for_each(|feature| self.set_kind(feature.line, new));
            }
        }
        for (line, change) in self.take("feature-overwrite") {
            self.overwrite_feature(line, &change)?;
        }
        for (_, weights) in self.take("weight-add") {
            if self.weights_named(weights.split('=').next().unwrap_or_default()).is_none() {
                self.append("weight", &weights);
            }
        }
        let overwritten: Vec<String> =
            self.take("weight-overwrite").into_iter().map(|(_, text)| text).collect();
        self.overwrite_weights(&overwritten.join(" "));
        Ok(())
    }

    fn take(&mut self, section: &str) -> Vec<(usize, String)> {
        let values = self.values(section).map(|(line, value)| (line, value.to_owned())).collect();
        self.replace(section, &[]);
        values
    }

    /// `change` reads `Name key=value ...`.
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

    /// `weights` read `A= 1 B= 2 x`, where `x` keeps a weight.
    fn overwrite_weights(&mut self, weights: &str) {
        for line in tokens(weights).collect::<Vec<_>>().chunk_by(|_, next| !next.ends_with('=')) {
            let old = self.weights_named(line[0].trim_end_matches('=')).unwrap_or_default().1;
            let kept = |at: usize| tokens(old).nth(at.saturating_sub(1)).unwrap_or("1");
            let new = line.iter().enumerate().map(|(at, &word)| if word == "x" { kept(at) } else { word });
            self.append("weight", &new.collect::<Vec<_>>().join(" "));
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
        let flags = "-feature-add|Distortion|-feature-overwrite|L path=b|Distortion0 tuneable=false|-mapping|0 T 1|\
            -feature-name-overwrite|SRILM KENLM|-weight-overwrite|L= x 3|-weight-add|L= 8 8|Distortion0= 4";
        let flags = Flags::parse(&flags.split('|').map(String::from).collect::<Vec<_>>()).unwrap();
        let ini = Ini::read_under(file(text).path(), &flags).unwrap();
        let [model, distortion] = &ini.features()[..] else { panic!("{ini}") };
        assert_eq!(
            (&*model.kind, model.get("path"), distortion.get("tuneable")),
            ("KENLM", Some("b"), Some("false"))
        );
        assert_eq!(
            [ini.weights(model, 2).unwrap(), ini.weights(distortion, 1).unwrap()].concat(),
            [1.0, 3.0, 4.0]
        );
        assert_eq!(ini.values("mapping").map(|(_, step)| step).collect::<Vec<_>>(), ["0 T 1", "1 T 1"]);
    }
}
