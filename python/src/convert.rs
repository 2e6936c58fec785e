//! Converts between Python and the library: keyword arguments to settings, results to dictionaries,
//! and errors to exceptions. Settings and results travel as JSON.

use std::path::PathBuf;

use lexfill::Error;
use lexfill::keywords::SettingsBuilder;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The `**settings` of a Python call.
pub type Keywords<'py> = Bound<'py, PyDict>;

pyo3::create_exception!(lexfill, InputError, PyValueError, "An input file is malformed.");
pyo3::create_exception!(
    lexfill,
    JobError,
    PyRuntimeError,
    "Each input is well formed, but together they give no result."
);

/// An argument that may be one path or a list of paths.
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

/// Builds a job's settings from keyword arguments. An argument that is `None` keeps its default.
pub fn read_settings<T: Default + Serialize + DeserializeOwned>(
    keywords: Option<&Keywords<'_>>,
) -> PyResult<T> {
    let mut builder = SettingsBuilder::<T>::default();
    for (name, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        // A final underscore lets Python spell a flag that is one of its reserved words, as in `class_`.
        let key = name.to_string().trim_end_matches('_').replace('_', "-");
        if !builder.valid_keys().contains(&key.as_str()) {
            return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")));
        }
        serde_json::from_str(&to_json(&value)?)
            .and_then(|value| builder.set(&key, value))
            .map_err(|error| PyValueError::new_err(format!("{name}: {error}")))?;
    }
    Ok(builder.finish())
}

/// Calls `json.dumps(value, default=os.fspath)`, so that path objects become strings.
fn to_json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let py = value.py();
    let options = [("default", py.import("os")?.getattr("fspath")?)].into_py_dict(py)?;
    py.import("json")?.call_method("dumps", (value,), Some(&options))?.extract()
}

/// Converts a job's result to Python's dictionaries and lists.
pub fn to_python<'py>(py: Python<'py>, result: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(result).map_err(|error| JobError::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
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
