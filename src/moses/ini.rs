//! Reads, edits and prints a moses.ini.
//!
//! The file has `[section]` lines, each followed by its values, one on a line. `#` starts a comment
//! anywhere, and a repeated section appends. An [`Ini`] keeps the lines as text, so that edits preserve the
//! user's comments and order. A line is identified by its number, which edits never change.
//!
//! [`Ini`] has more methods in `old_style.rs`, `overrides.rs` (for Moses' flags) and `paths.rs` (for the
//! files that an ini names). An *old-style* ini is from before Moses 2.0. In place of `[feature]` and
//! `[weight]` it has sections for each kind of model, whose fields go by position.

use std::fmt;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use nom::bytes::complete::is_not;
use nom::character::complete::char;
use nom::combinator::{all_consuming, rest};
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};

use super::flags::Flags;
use crate::error::{Error, Result, quoted};
use crate::io::read_lines;
use crate::text::{counted, decimal, tokens};

/// A Moses token has at most this many factors.
const MAX_FACTORS: usize = 4;

/// The lines of a moses.ini, with any edits.
#[derive(Clone, Debug)]
pub struct Ini {
    path: PathBuf,
    lines: Vec<Line>,
    /// How many lines the file on disk has.
    lines_in_file: usize,
    /// The highest number that any line has been given.
    last_number: usize,
}

#[derive(Clone, Debug)]
struct Line {
    /// The line's number in the file. Added values count on from the file's end, and added headings and blank
    /// lines have 0.
    number: usize,
    section: String,
    text: String,
    /// Whether this is a value from the command line that fails [`fits_ini`]. It counts like any other, but
    /// is not printed.
    is_flag_only: bool,
}

impl Line {
    /// The line without its comment and surrounding blanks.
    fn content(&self) -> &str {
        if self.is_flag_only { &self.text } else { content(&self.text) }
    }

    fn is_value(&self) -> bool {
        self.is_flag_only || (!self.content().is_empty() && section_name(self.content()).is_none())
    }
}

/// A line of the `[feature]` section: `Kind key=value ...`.
#[derive(Clone, Debug, Default)]
pub struct Feature {
    /// The number of the feature's line in the ini.
    pub line: usize,
    /// The line's first word, such as `KENLM`.
    pub kind: String,
    /// The `name` argument, or else the kind and a number, as Moses names the feature: `KENLM0`.
    pub name: String,
    pub arguments: Vec<(String, String)>,
    /// The number of the line with the feature's weights, and those weights as text.
    pub(super) weights: Option<(usize, String)>,
}

impl Feature {
    /// An argument's value. If the key is repeated, the last counts.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.arguments.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The feature's first weight: 1 if the ini has no line for its weights, and 0 if the line starts with no
    /// number. This is meant for features with one score. A language model with `oov-feature` has a second
    /// weight, which is ignored.
    pub(super) fn first_weight(&self) -> f32 {
        let Some((_, weights)) = &self.weights else { return 1.0 };
        tokens(weights).next().and_then(|first| first.parse().ok()).unwrap_or(0.0)
    }

    /// The source factors and the target factors, each as a list such as "0,1". The default is "0".
    pub fn factors(&self) -> [&str; 2] {
        ["input-factor", "output-factor"].map(|key| self.get(key).unwrap_or("0"))
    }

    /// How many source factors and how many target factors the feature uses, each capped at [`MAX_FACTORS`].
    pub fn factor_counts(&self) -> [usize; 2] {
        self.factors().map(|list| list.split(',').count().min(MAX_FACTORS))
    }
}

impl Ini {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with_flags(path, &Flags::default())
    }

    /// Reads the ini as Moses sees it when it is started with these flags.
    pub fn read_with_flags(path: &Path, flags: &Flags) -> Result<Self> {
        let mut section = String::new();
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(read_lines(path)?) {
            if let Some(name) = section_name(content(&text)) {
                name.clone_into(&mut section);
            }
            lines.push(Line { number, section: section.clone(), text, is_flag_only: false });
        }
        if section.is_empty() {
            return Err(Error::in_file(
                path,
                "the file has no [section], so it is no moses.ini",
                "name a phrase table with --table",
            ));
        }

        let mut ini =
            Self { path: path.to_owned(), lines_in_file: lines.len(), last_number: lines.len(), lines };
        // If lexfill wrote the ini and its folder has moved since, the paths of its tables are corrected.
        ini.follow_moved_folder()?;
        ini.override_with(flags)?;
        Ok(ini)
    }

    /// Changes the ini as these flags of Moses do.
    pub fn override_with(&mut self, flags: &Flags) -> Result<()> {
        self.apply_flags(flags);
        // Sections such as `[weight-overwrite]` are worked into `[feature]` and `[weight]`.
        self.apply_override_sections()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A section's values with their line numbers.
    pub fn values<'a>(&'a self, section: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        self.entries().filter(move |(_, name, _)| *name == section).map(|(number, _, value)| (number, value))
    }

    /// A section's first value.
    pub fn first(&self, section: &str) -> Option<&str> {
        self.entries().find(|(_, name, _)| *name == section).map(|(.., value)| value)
    }

    /// Whether a section that acts as a switch is turned on by its first value. Without a value it is off.
    pub fn is_on(&self, section: &str) -> bool {
        self.first(section).is_some_and(is_true)
    }

    /// Every value with its line number and section.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        self.lines
            .iter()
            .filter(|line| line.is_value())
            .map(|line| (line.number, line.section.as_str(), line.content()))
    }

    /// The features in the ini's order, each with its name and its weights.
    pub fn features(&self) -> Vec<Feature> {
        if self.is_old_style() {
            return self.old_style_features();
        }
        let mut unnamed_counts = HashMap::<&str, usize>::default();
        let mut features = Vec::new();
        for (line, text) in self.values("feature") {
            let kind = tokens(text).next().unwrap_or_default();
            let mut feature = Feature { line, kind: kind.to_owned(), ..Feature::default() };
            for (key, value) in tokens(text).filter_map(key_and_value) {
                feature.arguments.push((key.to_owned(), value.to_owned()));
            }
            if let Some(name) = feature.get("name") {
                feature.name = name.to_owned();
            } else {
                let count = unnamed_counts.entry(kind).or_default();
                feature.name = format!("{kind}{count}");
                *count += 1;
            }
            feature.weights =
                self.weights_named(&feature.name).map(|(line, numbers)| (line, numbers.to_owned()));
            features.push(feature);
        }
        features
    }

    /// The value of an argument that the feature must have.
    pub(super) fn required<'a>(&self, feature: &'a Feature, key: &str) -> Result<&'a str> {
        let help = if self.is_old_style() {
            "Moses needs all of the line's fields too"
        } else {
            "add it; Moses needs it too"
        };
        feature
            .get(key)
            .ok_or_else(|| self.error(feature.line, format!("{} has no {key}", feature.name), help))
    }

    /// How many scores each line of the feature's table has.
    pub(super) fn score_count(&self, feature: &Feature) -> Result<usize> {
        Ok(self.parse::<u8>(feature.line, self.required(feature, "num-features")?)?.into())
    }

    /// The line number and the text of a feature's weights. If several lines have them, the last wins.
    pub(super) fn weights_named(&self, feature: &str) -> Option<(usize, &str)> {
        let weights = self.values("weight").filter_map(|(line, value)| Some((line, key_and_value(value)?)));
        weights.filter(|(_, (name, _))| *name == feature).last().map(|(line, (_, numbers))| (line, numbers))
    }

    /// A feature's `count` weights. Without a line for it, all are 1. A line with more or fewer is an error.
    pub fn weights(&self, feature: &Feature, count: usize) -> Result<Vec<f32>> {
        let Some(&(line, ref numbers)) = feature.weights.as_ref() else { return Ok(vec![1.0; count]) };
        let weights: Vec<f32> =
            tokens(numbers).map(|number| self.parse(line, number)).collect::<Result<_>>()?;
        if weights.len() != count {
            let problem = format!(
                "{} has {} for {}",
                feature.name,
                counted(weights.len(), "weight"),
                counted(count, "score")
            );
            return Err(self.error(line, problem, "give one weight for each score"));
        }
        Ok(weights)
    }

    /// Parses a number, and blames the given line if that fails.
    pub fn parse<T: std::str::FromStr>(&self, line: usize, number: &str) -> Result<T> {
        number.parse().map_err(|_| {
            self.error(
                line,
                format!("{} is not the number that belongs here", quoted(number)),
                "correct the line",
            )
        })
    }

    /// An error about a line. A line that was added, as by a flag, has no place in the file to point at, so
    /// its error is reported as a wrong call.
    pub fn error(&self, line: usize, problem: impl Into<String>, help: impl Into<String>) -> Error {
        if (1..=self.lines_in_file).contains(&line) {
            Error::at_line(&self.path, line, problem, help)
        } else {
            Error::call(problem, help)
        }
    }

    /// Replaces all values of a section.
    pub fn replace(&mut self, section: &str, values: &[String]) {
        self.lines.retain(|line| line.section != section || !line.is_value());
        for value in values {
            self.append(section, value);
        }
    }

    /// Removes a feature of a new-style ini, with its weights. An old-style ini stays as it is.
    pub fn remove_feature(&mut self, feature: &Feature) {
        if !self.is_old_style() {
            let is_weights = |line: &Line| {
                line.section == "weight"
                    && key_and_value(line.content()).is_some_and(|(name, _)| name == feature.name)
            };
            self.lines.retain(|line| line.number != feature.line && !is_weights(line));
        }
    }

    /// Sets the weight of the word penalty, if the ini has that feature.
    pub fn set_word_penalty(&mut self, weight: f32) {
        let Some(feature) = self.features().into_iter().find(|feature| feature.kind == "WordPenalty") else {
            return;
        };
        let (section, value) = if self.is_old_style() {
            ("weight-w", decimal(weight))
        } else {
            ("weight", format!("{}= {}", feature.name, decimal(weight)))
        };
        match feature.weights {
            Some((line, _)) => self.edit(line, |_| value),
            None => self.append(section, &value),
        }
    }

    /// Sets the first weight of the language model on a line.
    pub fn set_first_weight(&mut self, line: usize, weight: f32) {
        if self.is_old_style() {
            self.set_old_style_language_model_weight(line, weight);
            return;
        }
        let Some(feature) = self.features().into_iter().find(|feature| feature.line == line) else { return };
        let first = format!("{}= {}", feature.name, decimal(weight));
        match feature.weights {
            Some((line, old)) => {
                self.edit(line, |_| tokens(&old).skip(1).fold(first, |all, next| all + " " + next))
            }
            None => self.append("weight", &first),
        }
    }

    /// Adds a KenLM language model over words.
    pub fn add_language_model(&mut self, path: &str, order: usize, weight: f32) {
        if self.is_old_style() {
            // The code 8 stands for KenLM.
            self.append("lmodel-file", &format!("8 0 {order} {path}"));
            self.append("weight-l", &decimal(weight));
            return;
        }
        let name = self.free_name("DomainLM");
        self.append("feature", &format!("KENLM name={name} factor=0 path={path} order={order}"));
        self.append("weight", &format!("{name}= {}", decimal(weight)));
    }

    /// A name that no feature has: the `prefix` with the first free number.
    pub fn free_name(&self, prefix: &str) -> String {
        let taken: Vec<String> = self.features().into_iter().map(|feature| feature.name).collect();
        (0..).map(|number| format!("{prefix}{number}")).find(|name| !taken.contains(name)).unwrap_or_default()
    }

    /// Changes the kind of the feature on a line.
    pub fn set_kind(&mut self, line: usize, kind: &str) {
        if self.is_old_style() {
            self.set_old_style(line, "kind", kind);
        } else {
            self.edit(line, |content| {
                [kind].into_iter().chain(tokens(content).skip(1)).collect::<Vec<_>>().join(" ")
            });
        }
    }

    /// Sets `key=value` on a feature's line. Returns false if the ini is old-style and has no field for the
    /// key.
    pub fn set_argument(&mut self, line: usize, key: &str, value: &str) -> bool {
        if self.is_old_style() {
            return self.set_old_style(line, key, value);
        }
        let argument = format!("{key}={value}");
        let has_key = |token: &str| key_and_value(token).is_some_and(|(name, _)| name == key);
        self.edit(line, |content| {
            let mut words: Vec<&str> =
                tokens(content).map(|token| if has_key(token) { &argument } else { token }).collect();
            if !tokens(content).any(has_key) {
                words.push(&argument);
            }
            words.join(" ")
        });
        true
    }

    /// Rewrites a line's value, and keeps its comment.
    pub(super) fn edit(&mut self, line: usize, rewrite: impl FnOnce(&str) -> String) {
        if let Some(line) = self.lines.iter_mut().find(|candidate| candidate.number == line) {
            line.text = line.text.replacen(line.content(), &rewrite(line.content()), 1);
        }
    }

    /// Adds a value after the section's last one, and the section itself if need be.
    pub fn append(&mut self, section: &str, value: &str) {
        self.last_number += 1;
        let added = |text: &str| Line {
            number: if text == value { self.last_number } else { 0 },
            section: section.to_owned(),
            text: text.to_owned(),
            is_flag_only: false,
        };
        match self.lines.iter().rposition(|line| line.section == section && !line.content().is_empty()) {
            Some(last) => self.lines.insert(last + 1, added(value)),
            None => self.lines.extend(["", &format!("[{section}]"), value].map(added)),
        }
    }

    /// Like [`Self::append`], for a value from the command line, which may be any text. One that fails
    /// [`fits_ini`] is read like any other, but left out when the ini is printed.
    pub(super) fn append_from_flag(&mut self, section: &str, value: &str) {
        self.append(section, value);
        if let Some(line) = self.lines.iter_mut().find(|line| line.number == self.last_number) {
            line.is_flag_only = !fits_ini(value);
        }
    }
}

impl fmt::Display for Ini {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().filter(|line| !line.is_flag_only).try_for_each(|line| writeln!(f, "{}", line.text))
    }
}

/// Whether a value can be written into an ini. Moses takes a leading `[` for a section's name, and `#` for
/// the start of a comment.
pub fn fits_ini(value: &str) -> bool {
    !value.trim_start().starts_with('[') && !value.contains('#')
}

/// Whether Moses reads this value of a switch as "on".
pub fn is_true(value: &str) -> bool {
    ["true", "yes", "y", "1"].iter().any(|yes| yes.eq_ignore_ascii_case(value))
}

fn content(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_ascii()
}

fn section_name(content: &str) -> Option<&str> {
    let parsed: IResult<&str, &str> =
        all_consuming(delimited(char('['), is_not("]"), char(']'))).parse(content);
    parsed.ok().map(|(_, name)| name)
}

fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let parsed: IResult<&str, (&str, &str)> = separated_pair(is_not("="), char('='), rest).parse(text);
    parsed.ok().map(|(_, pair)| pair)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_fails, file};

    const INI: &str = "# tuned\n[feature]\nKENLM name=A path=a=b\nKENLM path=c # big\n\n[dl]\n6\n[feature]\nKENLM\n\n[weight]\nA= 1\nA= 0.5\n";

    #[test]
    fn features_are_named_and_weighted_as_in_moses() {
        let ini = Ini::read(file(INI).path()).unwrap();
        let features = ini.features();
        assert_eq!(
            features.iter().map(|feature| &feature.name).collect::<Vec<_>>(),
            ["A", "KENLM0", "KENLM1"]
        );
        assert_eq!(features[0].get("path"), Some("a=b"));
        // A section goes by the name in the file: only as a flag is `dl` short for `distortion-limit`.
        assert_eq!((ini.first("dl"), ini.first("distortion-limit")), (Some("6"), None));
        // Of A's two lines of weights the last wins, and KENLM0 has none.
        assert_eq!(ini.weights(&features[0], 1).unwrap(), [0.5]);
        assert_eq!(ini.weights(&features[1], 2).unwrap(), [1.0, 1.0]);
        assert_fails(ini.weights(&features[0], 2), ":13: A has 1 weight for 2 scores");
    }

    #[test]
    fn edits_keep_comments_and_order() {
        let mut ini = Ini::read(file(INI).path()).unwrap();
        ini.append("feature", "Distortion");
        ini.set_argument(4, "path", "/d");
        ini.set_argument(4, "order", "3");
        ini.append("stack", "9");
        let expected = INI.replace("path=c", "path=/d order=3").replace("KENLM\n", "KENLM\nDistortion\n")
            + "\n[stack]\n9\n";
        assert_eq!(ini.to_string(), expected);
    }
}
