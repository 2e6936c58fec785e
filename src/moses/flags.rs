//! Parses Moses' command line.
//!
//! Each flag `-name value ...` overrides the ini's section of that name, so `-dl 0` sets
//! `[distortion-limit]`. The plug-in and the embedded decoder take such flags, because tuning scripts call
//! them in place of Moses.

use crate::error::{Error, Result};
use crate::text::tokens;

/// The `short=long` names of flags, from Moses' `Parameter.cpp`. They hold only on the command line: in an
/// ini, Moses ignores a section such as `[dl]`.
const SHORT_FORMS: &str = "f=config i=input-file v=verbose fd=factor-delimiter b=beam-threshold \
    edt=early-discarding-threshold s=stack sd=stack-diversity wf=weight-file tot=translation-option-threshold \
    dd=disable-discarding da=phrase-drop-allowed th=threads dl=distortion-limit mp=monotone-at-punctuation \
    edc=early-distortion-cost cbp=cube-pruning-pop-limit cbd=cube-pruning-diversity cbls=cube-pruning-lazy-scoring \
    cbds=cube-pruning-deterministic-search mbr=minimum-bayes-risk lmbr=lminimum-bayes-risk con=consensus-decoding \
    du=drop-unknown mu=mark-unknown xi=xml-input xb=xml-brackets aws=alternate-weight-setting \
    T=translation-details owg=output-word-graph Ttree=tree-translation-details t=report-segmentation \
    tt=report-segmentation-enriched Tall=translation-all-details osg=output-search-graph \
    osgx=output-search-graph-extended usg=unpruned-search-graph slf=output-search-graph-slf \
    lhssg=include-lhs-in-search-graph cpt=continue-partial-translation dpb=decoding-graph-backoff \
    r=recover-input-path d=weight-d lr=weight-lr g=weight-generation I=weight-i lm=weight-l tm=weight-t w=weight-w \
    u=weight-u";

/// The full name of a flag, if `name` is its short form.
pub fn long_form(name: &str) -> Option<&'static str> {
    tokens(SHORT_FORMS).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

/// Each flag's long name, without the dash, and its values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flags(pub Vec<(String, Vec<String>)>);

impl Flags {
    /// Groups the `arguments` into flags and their values, and fails if a value comes before any flag. As in
    /// Moses, the first of a repeated flag counts, but a short form beats a long one wherever it stands.
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut given: Vec<(&str, Vec<String>)> = Vec::new();
        for argument in arguments {
            let name = argument.trim_start_matches('-');
            // A flag has one or more dashes and then a letter, so "-1" and "-" are values.
            if argument.starts_with('-') && name.starts_with(char::is_alphabetic) {
                given.push((name, Vec::new()));
            } else if let Some((_, values)) = given.last_mut() {
                values.push(argument.clone());
            } else {
                return Err(Error::call(format!("{argument:?} follows no flag"), "name the ini with -f"));
            }
        }

        let mut flags = Self::default();
        for (name, values) in &given {
            let long = long_form(name).unwrap_or(name);
            let short = given.iter().find(|(other, _)| long_form(other) == Some(long));
            if flags.get(long).is_none() {
                flags.0.push((long.to_owned(), short.map_or(values, |(_, values)| values).clone()));
            }
        }
        Ok(flags)
    }

    /// The values of the flag with this long name, if it was given.
    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.0.iter().find(|(flag, _)| flag == name).map(|(_, values)| &values[..])
    }

    /// Removes the flag with this long name, and returns its first value, if it had any.
    pub fn take(&mut self, name: &str) -> Option<String> {
        let value = self.get(name).and_then(<[String]>::first).cloned();
        self.0.retain(|(flag, _)| flag != name);
        value
    }

    /// The flags as arguments for Moses.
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
        let flags = Flags::parse(
            &["-f", "a.ini", "--dl", "-1", "-n-best-list", "-", "5", "-f", "b"].map(String::from),
        )
        .unwrap();
        assert_eq!(
            flags.arguments().collect::<Vec<_>>(),
            ["-config", "a.ini", "-distortion-limit", "-1", "-n-best-list", "-", "5"]
        );
    }
}
