//! The Python extension module `lexfill._lexfill`, a thin wrapper around the Rust library.
//!
//! Each function turns its keyword arguments into the library's settings, runs the job without holding
//! the GIL, and converts the result. The doc comments on the classes and functions are their docstrings.

mod convert;
mod running;
mod threads;

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;

use self::convert::{InputError, JobError, Keywords, Paths, read_settings, to_exception, to_python};
use self::running::{interruptible, log};
use self::threads::shared_pool;

/// `Model.translate` checks for Ctrl-C after each batch of this many words.
const BATCH_SIZE: usize = 1024;

/// A proposed translation of a word.
#[pyclass(module = "lexfill", frozen, get_all, eq)]
#[derive(PartialEq)]
struct Candidate {
    target: String,
    /// The chance that the translation is right, from 0 to 1.
    confidence: f32,
    /// The candidate source that proposed it, such as `compound`. `copy` is the word as its own translation.
    signal: String,
}

impl From<lexfill::Candidate> for Candidate {
    fn from(lexfill::Candidate { target, confidence, signal, .. }: lexfill::Candidate) -> Self {
        Self { target, confidence, signal }
    }
}

#[pymethods]
impl Candidate {
    fn __repr__(&self) -> String {
        format!(
            "Candidate(target={:?}, confidence={:.3}, signal={:?})",
            self.target, self.confidence, self.signal
        )
    }
}

/// A model that `train` wrote. Opening it is quick, and threads and forked processes may share it.
#[pyclass(module = "lexfill", frozen)]
struct Model(lexfill::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let pool = shared_pool(py)?;
        py.detach(|| pool.install(|| lexfill::Model::open(&path))).map(Self).map_err(to_exception)
    }

    /// Returns a list of candidates for each word, best first.
    #[pyo3(signature = (words, **settings))]
    fn translate(
        &self,
        py: Python<'_>,
        words: Vec<String>,
        settings: Option<&Keywords<'_>>,
    ) -> PyResult<Vec<Vec<Candidate>>> {
        let job = read_settings(settings)?;
        let pool = shared_pool(py)?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();

        let mut lists = Vec::new();
        for batch in words.chunks(BATCH_SIZE) {
            py.check_signals()?;
            let translated =
                py.detach(|| pool.install(|| self.0.translate(batch, &job))).map_err(to_exception)?;
            for candidates in translated {
                lists.push(candidates.into_iter().map(Candidate::from).collect());
            }
        }
        Ok(lists)
    }
}

/// Reads a system once, and then gives single lines their options as Moses' XML markup.
#[pyclass(module = "lexfill", frozen)]
struct Marker(Mutex<lexfill::Marker>);

#[pymethods]
impl Marker {
    #[new]
    #[pyo3(signature = (*, seed = 1, **settings))]
    fn new(py: Python<'_>, seed: u64, settings: Option<&Keywords<'_>>) -> PyResult<Self> {
        let job = read_settings(settings)?;
        interruptible(py, move |progress| lexfill::Marker::new(&job, seed, progress))
            .map(|marker| Self(marker.into()))
    }

    /// Returns the line with tags around the words, phrases and terms that have options.
    fn mark(&self, py: Python<'_>, line: &str) -> PyResult<String> {
        let pool = shared_pool(py)?;
        let (marked, notes) = py.detach(|| {
            let mut marker = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let marker = &mut *marker;
            (pool.install(|| marker.mark(line)), marker.take_notes())
        });
        log(py, &notes)?;
        marked.map_err(to_exception)
    }
}

/// Learns from a system's phrase table, and from word vectors and dictionaries if they are given.
/// Writes the model to `output`, and returns a summary.
#[pyfunction]
#[pyo3(signature = (output, *, seed = 1, **settings))]
fn train(py: Python<'_>, output: PathBuf, seed: u64, settings: Option<&Keywords<'_>>) -> PyResult<String> {
    let job = read_settings(settings)?;
    interruptible(py, move |progress| {
        lexfill::train(&job, &output, seed, progress).map(|trained| trained.to_string())
    })
}

/// Writes to the folder `output` a copy of a system that is adapted to the domain of `source_text` and
/// `target_text`, with a model for augmenting that copy. Returns what was learned.
#[pyfunction]
#[pyo3(signature = (output, *, seed = 1, **settings))]
fn adapt<'py>(
    py: Python<'py>,
    output: PathBuf,
    seed: u64,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Bound<'py, PyAny>> {
    let job = read_settings(settings)?;
    let result = interruptible(py, move |progress| lexfill::adapt(&job, &output, seed, progress))?;
    to_python(py, &result)
}

/// Lists the unknown words of the files `texts`: those that a system cannot translate.
#[pyfunction]
#[pyo3(signature = (texts, *, seed = 1, **settings))]
fn oov<'py>(
    py: Python<'py>,
    texts: Paths,
    seed: u64,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Bound<'py, PyAny>> {
    let job = read_settings(settings)?;
    let result = interruptible(py, move |progress| lexfill::oov(&job, &texts.into_vec(), seed, progress))?;
    to_python(py, &result)
}

/// Writes to the folder `output` a copy of a system that has options for the unknown words, rare
/// words, phrases and terms in the files `input`.
#[pyfunction]
#[pyo3(signature = (input, output, *, seed = 1, **settings))]
fn augment<'py>(
    py: Python<'py>,
    input: Paths,
    output: PathBuf,
    seed: u64,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Bound<'py, PyAny>> {
    let job = read_settings(settings)?;
    let result = interruptible(py, move |progress| {
        lexfill::augment(&job, &input.into_vec(), &output, seed, progress)
    })?;
    to_python(py, &result)
}

/// Returns one line with its options as Moses' XML markup. For more lines, a `Marker` is much faster.
#[pyfunction]
#[pyo3(signature = (line, *, seed = 1, **settings))]
fn mark(py: Python<'_>, line: &str, seed: u64, settings: Option<&Keywords<'_>>) -> PyResult<String> {
    Marker::new(py, seed, settings)?.mark(py, line)
}

/// Scores the files `input` against the files `references`, as sacreBLEU does.
#[pyfunction]
#[pyo3(signature = (references, input, *, seed = 12345, **settings))]
fn score<'py>(
    py: Python<'py>,
    references: Paths,
    input: Paths,
    seed: u64,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Bound<'py, PyAny>> {
    let job = read_settings(settings)?;
    let result = interruptible(py, move |progress| {
        lexfill::score(&job, &references.into_vec(), &input.into_vec(), seed, progress)
    })?;
    to_python(py, &result)
}

/// Scores files of `translations`, and tests whether each differs significantly from the first.
#[pyfunction]
#[pyo3(signature = (translations, *, seed = 1, **settings))]
fn compare<'py>(
    py: Python<'py>,
    translations: Paths,
    seed: u64,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Bound<'py, PyAny>> {
    let job = read_settings(settings)?;
    let result =
        interruptible(py, move |progress| lexfill::compare(&job, &translations.into_vec(), seed, progress))?;
    to_python(py, &result)
}

#[pymodule(name = "_lexfill")]
mod module {
    #[pymodule_export]
    use super::{
        Candidate, InputError, JobError, Marker, Model, adapt, augment, compare, mark, oov, score, train,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
