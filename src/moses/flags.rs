//! Moses' command line: each `-name value ...` overrides the ini's section of that name.

use crate::error::{Error, Result};

/// Moses takes a short form as a flag and as a section's name.
const SHORT_FORMS: [(&str, &str); 14] = [
    ("f", "config"),
    ("i", "input-file"),
    ("v", "verbose"),
    ("s", "stack"),
    ("b", "beam-threshold"),
    ("t", "report-segmentation"),
    ("dl", "distortion-limit"),
    ("du", "drop-unknown"),
    ("mu", "mark-unknown"),
    ("th", "threads"),
    ("fd", "factor-delimiter"),
    ("xi", "xml-input"),
    ("cbp", "cube-pruning-pop-limit"),
    ("dpb", "decoding-graph-backoff"),
];

pub fn long_form(name: &str) -> &str {
    SHORT_FORMS.iter().find(|(short, _)| *short == name).map_or(name, |(_, long)| long)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flags(pub Vec<(String, Vec<String>)>);

impl Flags {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut flags = Self::default();
        for argument in arguments {
            // "-1" is a value.
            let name = argument
                .strip_prefix('-')
                .map(|name| name.trim_start_matches('-'))
                .filter(|name| name.starts_with(char::is_alphabetic));
            match (name, flags.0.last_mut()) {
                (Some(name), _) => flags.0.push((long_form(name).to_owned(), Vec::new())),
                (None, Some((_, values))) => values.push(argument.clone()),
                (None, None) => {
                    return Err(Error::call(format!("{argument:?} follows no flag"), "name the ini with -f"));
                }
            }
        }
        Ok(flags)
    }

    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.0.iter().find(|(flag, _)| flag == name).map(|(_, values)| &values[..])
    }

    /// Removes a flag, and returns its first value.
    pub fn take(&mut self, name: &str) -> Option<String> {
        let value = self.get(name).and_then(<[String]>::first).cloned();
        self.0.retain(|(flag, _)| flag != name);
        value
    }

    pub fn arguments(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .flat_map(|(name, values)| std::iter::once(format!("-{name}")).chain(values.iter().cloned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_forms_and_negative_values() {
        let flags =
            Flags::parse(&["-f", "a.ini", "--dl", "-1", "-n-best-list", "-", "5"].map(String::from)).unwrap();
        assert_eq!(
            flags.arguments().collect::<Vec<_>>(),
            ["-config", "a.ini", "-distortion-limit", "-1", "-n-best-list", "-", "5"]
        );
    }
}
