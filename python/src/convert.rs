//! Settings, results and errors on their way between the two languages.

use std::path::PathBuf;

use lexfill::Error;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Keywords;

pyo3::create_exception!(lexfill, InputError, PyValueError, "A file holds something that it should not.");
pyo3::create_exception!(
    lexfill,
    JobError,
    PyRuntimeError,
    "Each input is well formed, but together they give no result."
);

#[derive(FromPyObject)]
pub enum Paths {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

impl Paths {
    pub fn into_vec(self) -> Vec<PathBuf> {
        match self {
            Self::One(path) => vec![path],
            Self::Several(paths) => paths,
        }
    }
}

/// serde cannot refuse unknown keys through flattened structs, so the defaults list them.
pub fn read_settings<T: Default + Serialize + DeserializeOwned>(
    keywords: Option<&Keywords<'_>>,
) -> PyResult<T> {
    let (defaults, mut given) = (json!(T::default()), Map::new());
    for (name, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let (py, key) = (value.py(), name.to_string().trim_end_matches('_').replace('_', "-"));
        let default = defaults
            .get(&key)
            .ok_or_else(|| PyTypeError::new_err(format!("unexpected keyword argument '{name}'")))?;
        let paths = [("default", py.import("os")?.getattr("fspath")?)].into_py_dict(py)?;
        let text: String = py.import("json")?.call_method("dumps", (&value,), Some(&paths))?.extract()?;
        let wrong = |error: serde_json::Error| PyValueError::new_err(format!("{name}: {error}"));
        let value: Value = serde_json::from_str(&text).map_err(wrong)?;
        given.insert(key, if default.is_array() && !value.is_array() { json!([value]) } else { value });
        T::deserialize(&given).map_err(wrong)?;
    }
    T::deserialize(&given).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// As dictionaries and lists.
pub fn plain<'py>(py: Python<'py>, result: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1(
        "loads",
        (serde_json::to_string(result).map_err(|error| JobError::new_err(error.to_string()))?,),
    )
}

pub fn raised(error: Error) -> PyErr {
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
