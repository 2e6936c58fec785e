//! Reading a TOML table into settings, with the line of any key that is unknown or wrong.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use crate::error::{Error, Result};

pub type Keys = BTreeMap<Spanned<String>, Value>;

pub struct Document<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text).map_err(|error| {
            self.error(error.span().unwrap_or_default().start, error.message(), "correct the TOML")
        })
    }

    /// serde cannot refuse unknown keys through flattened structs, so the defaults list them.
    pub fn settings<T: Default + Serialize + DeserializeOwned>(&self, keys: &Keys) -> Result<T> {
        let defaults = serde_json::json!(T::default());
        let mut table = Table::new();
        for (spanned, value) in keys {
            let (key, at) = (spanned.get_ref(), spanned.span().start);
            let Some(default) = defaults.get(key) else {
                let known: Vec<&str> =
                    defaults.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect();
                return Err(self.error(
                    at,
                    format!("unknown key `{key}`"),
                    format!("the keys here are {}", known.join(", ")),
                ));
            };
            // A list of one needs no brackets.
            let value = if default.is_array() && !value.is_array() {
                Value::Array(vec![value.clone()])
            } else {
                value.clone()
            };
            table.insert(key.clone(), value);
            table.clone().try_into::<T>().map_err(|error| {
                self.error(
                    at,
                    format!("`{key}`: {}", error.message().replace("usize", "whole number")),
                    "correct the value",
                )
            })?;
        }
        Ok(table.try_into().expect("the last key was checked with all the others"))
    }

    pub fn error(&self, offset: usize, problem: impl Into<String>, help: impl Into<String>) -> Error {
        Error::at_line(
            self.path,
            1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count(),
            problem,
            help,
        )
    }
}
