//! Builds a job's settings from keys and values, such as an experiment's TOML keys or Python's
//! keyword arguments.
//!
//! Plain deserialisation would not do. serde cannot refuse unknown keys in flattened structs, and its
//! errors do not say which key was wrong. So the serialised defaults list the valid keys, and the
//! settings are deserialised anew after each key.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Collects the keys of the settings `T` one at a time, and checks each value as it comes.
pub struct SettingsBuilder<T> {
    /// Every valid key with its default value.
    defaults: Value,
    /// The keys that were set, with their values.
    given: Map<String, Value>,
    settings: T,
}

impl<T: Default + Serialize> Default for SettingsBuilder<T> {
    fn default() -> Self {
        let settings = T::default();
        Self { defaults: json!(settings), given: Map::new(), settings }
    }
}

impl<T: DeserializeOwned> SettingsBuilder<T> {
    /// Lists the keys that the settings have.
    pub fn valid_keys(&self) -> Vec<&str> {
        self.defaults.as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
    }

    /// Sets a key, which the caller must have checked against [`Self::valid_keys`]. Where a list is expected,
    /// a single value stands for a list of one. After an error, every later call fails too until that key is
    /// set to a valid value.
    pub fn set(&mut self, key: &str, value: Value) -> serde_json::Result<()> {
        let needs_brackets = self.defaults[key].is_array() && !value.is_array();
        self.given.insert(key.to_owned(), if needs_brackets { json!([value]) } else { value });
        self.settings = T::deserialize(&self.given)?;
        Ok(())
    }

    /// Returns the settings, as of the last call of [`Self::set`] that succeeded, with defaults for the keys
    /// that were not set.
    pub fn finish(self) -> T {
        self.settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::guarding::Guarding;

    #[test]
    fn a_single_value_makes_a_list_and_a_wrong_type_fails() {
        let mut builder = SettingsBuilder::<Guarding>::default();
        assert!(builder.valid_keys().contains(&"min-confidence"));
        builder.set("block", json!("words.txt")).unwrap();
        assert!(builder.set("min-confidence", json!("high")).is_err());
        assert_eq!(builder.finish(), Guarding { min_confidence: None, block: vec!["words.txt".into()] });
    }
}
