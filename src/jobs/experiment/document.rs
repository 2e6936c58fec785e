//! Turns the keys of a TOML table into settings, and reports an unknown or wrong key with its line.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use crate::error::{Error, Result};
use crate::jobs::settings_builder::SettingsBuilder;

/// The keys and values of one TOML table. Each key knows its position in the file.
pub type Keys = BTreeMap<Spanned<String>, Value>;

/// The text of a TOML file, with its path for error messages.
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

    /// Builds settings from the `keys` of one of this document's TOML tables. A setting without a key keeps
    /// its default.
    pub fn settings<T: Default + Serialize + DeserializeOwned>(&self, keys: &Keys) -> Result<T> {
        let mut builder = SettingsBuilder::<T>::default();
        for (key, value) in keys {
            self.check_key(key, &builder.valid_keys())?;
            builder.set(key.get_ref(), to_json(value)).map_err(|error| self.wrong_value(key, &error))?;
        }
        Ok(builder.finish())
    }

    /// Makes an error that names the line of the byte `offset`.
    pub fn error(&self, offset: usize, problem: impl Into<String>, help: impl Into<String>) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::at_line(self.path, line, problem, help)
    }

    fn check_key(&self, key: &Spanned<String>, valid_keys: &[&str]) -> Result<()> {
        let name = key.get_ref().as_str();
        if valid_keys.contains(&name) {
            return Ok(());
        }
        let help = format!("the keys here are {}", valid_keys.join(", "));
        Err(self.error(key.span().start, format!("unknown key `{name}`"), help))
    }

    fn wrong_value(&self, key: &Spanned<String>, error: &serde_json::Error) -> Error {
        // serde names the Rust type that it expected, which means nothing to a user.
        let reason = error.to_string().replace("usize", "whole number");
        self.error(key.span().start, format!("`{}`: {reason}", key.get_ref()), "correct the value")
    }
}

/// Converts a value for the [`SettingsBuilder`]. JSON has no dates, `nan` or `inf`, so those become
/// strings, which a numeric setting then refuses.
fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::String(text) => text.as_str().into(),
        Value::Integer(number) => (*number).into(),
        Value::Float(number) if number.is_finite() => (*number).into(),
        Value::Float(number) => number.to_string().into(),
        Value::Boolean(flag) => (*flag).into(),
        Value::Datetime(date) => date.to_string().into(),
        Value::Array(values) => values.iter().map(to_json).collect(),
        Value::Table(table) => table.iter().map(|(key, value)| (key.clone(), to_json(value))).collect(),
    }
}
