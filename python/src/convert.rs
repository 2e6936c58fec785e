//! Converts between Python and the library: keyword arguments to settings, results to dictionaries,
//! and errors to exceptions. Settings and results travel as JSON.

use lexfill::Error;
use lexfill::keywords::SettingsBuilder;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pyo3::create_exception!(lexfill, InputError, PyValueError, "An input file is malformed.");
pyo3::create_exception!(
    lexfill,
    JobError,
    PyRuntimeError,
    "Each input is well formed, but together they give no result."
);

/// Builds a job's settings from a JSON object of keyword arguments.
pub fn read_settings<T: Default + Serialize + DeserializeOwned>(keywords: &str) -> PyResult<T> {
    let keywords: Map<String, Value> =
        serde_json::from_str(keywords).map_err(|error| PyValueError::new_err(error.to_string()))?;
    let mut builder = SettingsBuilder::<T>::default();
    for (name, value) in keywords {
        // A final underscore lets Python spell a flag that is one of its reserved words, as in `class_`.
        let key = name.trim_end_matches('_').replace('_', "-");
        if !builder.valid_keys().contains(&key.as_str()) {
            return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")));
        }
        builder.set(&key, value).map_err(|error| PyValueError::new_err(format!("{name}: {error}")))?;
    }
    Ok(builder.finish())
}

/// Converts a job's result to JSON.
pub fn to_json(result: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(result).map_err(|error| JobError::new_err(error.to_string()))
}

/// Chooses the exception for an error. Given an error number, Python picks the subclass of `OSError`.
pub fn to_exception(error: Error) -> PyErr {
    let message = error.help().map_or_else(|| error.to_string(), |help| format!("{error}; {help}"));
    match error {
        Error::Io { path, source } => match source.raw_os_error() {
            Some(number) => PyOSError::new_err((number, source.kind().to_string(), path.into_os_string())),
            None => PyOSError::new_err(message),
        },
        Error::Input { .. } => InputError::new_err(message),
        Error::Call { .. } => PyValueError::new_err(message),
        Error::Job { .. } => JobError::new_err(message),
    }
}
