//! lexfill's library in Python's terms.

mod convert;
mod running;
mod threads;

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::convert::{InputError, JobError, Paths, plain, raised, read_settings};
use self::running::{interruptible, log};
use self::threads::shared_pool;

type Keywords<'py> = Bound<'py, PyDict>;

/// So many words are translated between two looks for Ctrl-C.
const WORDS_AT_ONCE: usize = 1024;

/// A translation that may be right.
#[pyclass(module = "lexfill", frozen, get_all, eq)]
#[derive(PartialEq)]
struct Candidate {
    target: String,
    /// The chance that it is right.
    confidence: f32,
    /// What proposed it; `copy` is the word itself.
    signal: String,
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

/// What `train` wrote. Opening it is quick, and threads and forked processes may share it.
#[pyclass(module = "lexfill", frozen)]
struct Model(lexfill::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let pool = shared_pool(py)?;
        py.detach(|| pool.install(|| lexfill::Model::open(&path))).map(Self).map_err(raised)
    }

    /// For each word, its candidates, best first.
    #[pyo3(signature = (words, **settings))]
    fn translate(
        &self,
        py: Python<'_>,
        words: Vec<String>,
        settings: Option<&Keywords<'_>>,
    ) -> PyResult<Vec<Vec<Candidate>>> {
        let (how, mut all) = (read_settings(settings)?, Vec::new());
        let pool = shared_pool(py)?;
        for batch in words.iter().map(String::as_str).collect::<Vec<_>>().chunks(WORDS_AT_ONCE) {
            py.check_signals()?;
            let candidate = |lexfill::Candidate { target, confidence, signal, .. }| Candidate {
                target,
                confidence,
                signal,
            };
            all.extend(
                py.detach(|| pool.install(|| self.0.translate(batch, &how)))
                    .map_err(raised)?
                    .into_iter()
                    .map(|found| found.into_iter().map(candidate).collect()),
            );
        }
        Ok(all)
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

    /// The line with tags around the words that have options.
    fn mark(&self, py: Python<'_>, line: &str) -> PyResult<String> {
        let pool = shared_pool(py)?;
        let (marked, notes) = py.detach(|| {
            let mut marker = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let marker = &mut *marker;
            (pool.install(|| marker.mark(line)), marker.take_notes())
        });
        log(py, &notes)?;
        marked.map_err(raised)
    }
}

/// Learns translations, writes the model to `output`, and returns a summary.
#[pyfunction]
#[pyo3(signature = (output, *, seed = 1, **settings))]
fn train(py: Python<'_>, output: PathBuf, seed: u64, settings: Option<&Keywords<'_>>) -> PyResult<String> {
    let job = read_settings(settings)?;
    interruptible(py, move |progress| {
        lexfill::train(&job, &output, seed, progress).map(|trained| trained.to_string())
    })
}

/// The words of `texts` that a system cannot translate.
#[pyfunction]
#[pyo3(signature = (texts, *, seed = 1, **settings))]
fn oov<'py>(
    py: Python<'py>,
    texts: Paths,
    seed: u64,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Bound<'py, PyAny>> {
    let job = read_settings(settings)?;
    plain(py, &interruptible(py, move |progress| lexfill::oov(&job, &texts.into_vec(), seed, progress))?)
}

/// Writes to the folder `output` a copy of a system that has options for the gaps of `input`.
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
    plain(
        py,
        &interruptible(py, move |progress| {
            lexfill::augment(&job, &input.into_vec(), &output, seed, progress)
        })?,
    )
}

/// One line with its options as Moses' XML markup. For more lines, keep a `Marker`.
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
    plain(
        py,
        &interruptible(py, move |progress| {
            lexfill::score(&job, &references.into_vec(), &input.into_vec(), seed, progress)
        })?,
    )
}

/// Scores files of `translations`, and tests each against the first.
#[pyfunction]
#[pyo3(signature = (translations, *, seed = 1, **settings))]
fn compare<'py>(
    py: Python<'py>,
    translations: Paths,
    seed: u64,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Bound<'py, PyAny>> {
    let job = read_settings(settings)?;
    plain(
        py,
        &interruptible(py, move |progress| lexfill::compare(&job, &translations.into_vec(), seed, progress))?,
    )
}

#[pymodule(name = "_lexfill")]
mod module {
    #[pymodule_export]
    use super::{Candidate, InputError, JobError, Marker, Model, augment, compare, mark, oov, score, train};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
