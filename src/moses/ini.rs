//! moses.ini: `[section]` lines, each followed by its values, one a line. `#` starts a comment
//! anywhere, and a repeated section appends. Edits keep the comments and the order.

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

#[derive(Clone, Debug)]
pub struct Ini {
    path: PathBuf,
    lines: Vec<Line>,
    /// How many lines the file has, and how many numbers are given out.
    length: usize,
    numbered: usize,
}

#[derive(Clone, Debug)]
struct Line {
    /// Where the line stood in the file; edits do not change it. Added lines count on from its end.
    number: usize,
    section: String,
    text: String,
    /// A flag's value that no ini can hold. It counts like any other, but is not written.
    is_flag_only: bool,
}

impl Line {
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
    pub line: usize,
    pub kind: String,
    pub name: String,
    pub arguments: Vec<(String, String)>,
    /// The line and the text of its weights.
    pub(super) weights: Option<(usize, String)>,
}

impl Feature {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.arguments.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

impl Ini {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_under(path, &Flags::default())
    }

    /// The ini as Moses sees it under these flags.
    pub fn read_under(path: &Path, flags: &Flags) -> Result<Self> {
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
        let mut ini = Self { path: path.to_owned(), length: lines.len(), numbered: lines.len(), lines };
        ini.follow_own_folder()?;
        ini.override_with(flags);
        ini.fold_overrides().map(|()| ini)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A section's values with their line numbers.
    pub fn values<'a>(&'a self, section: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        self.entries().filter(move |(_, name, _)| *name == section).map(|(number, _, value)| (number, value))
    }

    pub fn first(&self, section: &str) -> Option<&str> {
        self.entries().find(|(_, name, _)| *name == section).map(|(.., value)| value)
    }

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

    pub fn features(&self) -> Vec<Feature> {
        if self.is_old_style() {
            return self.old_style_features();
        }
        let mut unnamed = HashMap::<&str, usize>::default();
        let mut features = Vec::new();
        for (line, value) in self.values("feature") {
            let kind = tokens(value).next().unwrap_or_default();
            let arguments = tokens(value)
                .filter_map(key_and_value)
                .map(|(key, value)| (key.to_owned(), value.to_owned()));
            let mut feature =
                Feature { line, kind: kind.to_owned(), arguments: arguments.collect(), ..Feature::default() };
            feature.name = feature.get("name").map(str::to_owned).unwrap_or_else(|| {
                let count = unnamed.entry(kind).or_default();
                *count += 1;
                format!("{kind}{}", *count - 1)
            });
            feature.weights =
                self.weights_named(&feature.name).map(|(line, numbers)| (line, numbers.to_owned()));
            features.push(feature);
        }
        features
    }

    /// The last line for a feature wins.
    pub(super) fn weights_named(&self, feature: &str) -> Option<(usize, &str)> {
        let weights = self.values("weight").filter_map(|(line, value)| Some((line, key_and_value(value)?)));
        weights.filter(|(_, (name, _))| *name == feature).last().map(|(line, (_, numbers))| (line, numbers))
    }

    /// A feature's `count` weights. Without a line for it, all are 1.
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

    pub fn parse<T: std::str::FromStr>(&self, line: usize, number: &str) -> Result<T> {
        number.parse().map_err(|_| {
            self.error(
                line,
                format!("{} is not the number that belongs here", quoted(number)),
                "correct the line",
            )
        })
    }

    /// A line that is not the file's came from a flag.
    pub fn error(&self, line: usize, problem: impl Into<String>, help: impl Into<String>) -> Error {
        if (1..=self.length).contains(&line) {
            Error::at_line(&self.path, line, problem, help)
        } else {
            Error::call(problem, help)
        }
    }

    pub fn replace(&mut self, section: &str, values: &[String]) {
        self.lines.retain(|line| line.section != section || !line.is_value());
        values.iter().for_each(|value| self.append(section, value));
    }

    pub fn set_word_penalty(&mut self, weight: f32) {
        let Some(Feature { name, weights, .. }) =
            self.features().into_iter().find(|feature| feature.kind == "WordPenalty")
        else {
            return;
        };
        let (section, value) = if self.is_old_style() {
            ("weight-w", decimal(weight))
        } else {
            ("weight", format!("{name}= {}", decimal(weight)))
        };
        match weights {
            Some((line, _)) => self.edit(line, |_| value),
            None => self.append(section, &value),
        }
    }

    pub fn set_kind(&mut self, line: usize, kind: &str) {
        if self.is_old_style() {
            self.set_old_style(line, "kind", kind);
        } else {
            self.edit(line, |content| {
                [kind].into_iter().chain(tokens(content).skip(1)).collect::<Vec<_>>().join(" ")
            });
        }
    }

    /// Sets `key=value` on a feature's line, and returns whether the ini's style allows that.
    pub fn set_argument(&mut self, line: usize, key: &str, value: &str) -> bool {
        if self.is_old_style() {
            return self.set_old_style(line, key, value);
        }
        self.edit(line, |content| {
            let argument = format!("{key}={value}");
            let is_it = |token: &str| key_and_value(token).is_some_and(|(name, _)| name == key);
            let replaced = tokens(content).map(|token| if is_it(token) { &argument } else { token });
            replaced
                .chain((!tokens(content).any(is_it)).then_some(argument.as_str()))
                .collect::<Vec<_>>()
                .join(" ")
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
        self.numbered += 1;
        let added = |text: &str| Line {
            number: if text == value { self.numbered } else { 0 },
            section: section.to_owned(),
            text: text.to_owned(),
            is_flag_only: false,
        };
        match self.lines.iter().rposition(|line| line.section == section && !line.content().is_empty()) {
            Some(last) => self.lines.insert(last + 1, added(value)),
            None => self.lines.extend(["", &format!("[{section}]"), value].map(added)),
        }
    }

    /// Like [`Self::append`], for a value from the command line, which may be any text.
    pub(super) fn append_from_flag(&mut self, section: &str, value: &str) {
        self.append(section, value);
        if let Some(line) = self.lines.iter_mut().find(|line| line.number == self.numbered) {
            line.is_flag_only = !fits_ini(value);
        }
    }
}

impl fmt::Display for Ini {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().filter(|line| !line.is_flag_only).try_for_each(|line| writeln!(f, "{}", line.text))
    }
}

/// Moses takes any line that starts with `[` for a section's name, and `#` for the start of a comment.
pub fn fits_ini(value: &str) -> bool {
    !value.trim_start().starts_with('[') && !value.contains('#')
}

/// A switch's value, as Moses reads it.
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
        assert_eq!((ini.first("dl"), ini.first("distortion-limit")), (Some("6"), None));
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
