//! The extension module `lexfill._lexfill`, through which the Python package calls the Rust library.
//!
//! The functions that users call, with their parameters and docstrings, are in `python/lexfill/`. They pass
//! their settings here as JSON. Each job runs without the GIL, and returns its result as JSON.

mod convert;
mod running;
mod threads;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use bytes::Bytes;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use serde_json::json;

use self::convert::{InputError, JobError, read_settings, to_exception, to_json};
use self::running::{interruptible, log};
use self::threads::{Threads, shared_pool};

// The jobs make many small allocations, which the system's allocator serves more slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `Model.translate` checks for Ctrl-C after each batch of this many words.
const BATCH_SIZE: usize = 1024;

/// A candidate's target, confidence and signal.
type Candidate = (String, f32, String);

#[pyclass(frozen)]
struct Model {
    model: lexfill::Model,
    /// The model's file, for pickling.
    content: Bytes,
}

#[pymethods]
impl Model {
    /// Opens the file at `path` or, if it is given, the `content` of a pickled model.
    #[new]
    fn new(py: Python<'_>, path: PathBuf, content: Option<&[u8]>, threads: Threads) -> PyResult<Self> {
        let pool = shared_pool(py, threads)?;
        let open = || match content {
            Some(content) => lexfill::Model::from_content(&path, content),
            None => lexfill::Model::open_with_content(&path),
        };
        let (model, content) = py.detach(|| pool.install(open)).map_err(to_exception)?;
        Ok(Self { model, content })
    }

    fn content<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.content)
    }

    fn translate(
        &self,
        py: Python<'_>,
        words: Vec<PyBackedStr>,
        settings: &str,
        threads: Threads,
    ) -> PyResult<Vec<Vec<Candidate>>> {
        let job = read_settings(settings)?;
        let pool = shared_pool(py, threads)?;
        let words: Vec<&str> = words.iter().map(|word| &**word).collect();

        let mut lists = Vec::new();
        for batch in words.chunks(BATCH_SIZE) {
            py.check_signals()?;
            let translated =
                py.detach(|| pool.install(|| self.model.translate(batch, &job))).map_err(to_exception)?;
            for candidates in translated {
                let fields = |found: lexfill::Candidate| (found.target, found.confidence, found.signal);
                lists.push(candidates.into_iter().map(fields).collect());
            }
        }
        Ok(lists)
    }
}

#[pyclass(frozen)]
struct Marker {
    marker: Mutex<lexfill::Marker>,
    threads: Threads,
}

#[pymethods]
impl Marker {
    #[new]
    fn new(py: Python<'_>, settings: &str, seed: u64, threads: Threads) -> PyResult<Self> {
        let job = read_settings(settings)?;
        let marker = interruptible(py, threads, move |progress| lexfill::Marker::new(&job, seed, progress))?;
        Ok(Self { marker: marker.into(), threads })
    }

    fn mark(&self, py: Python<'_>, line: &str) -> PyResult<String> {
        let pool = shared_pool(py, self.threads)?;
        let (marked, notes) = py.detach(|| {
            let mut marker = self.marker.lock().unwrap_or_else(PoisonError::into_inner);
            let marker = &mut *marker;
            (pool.install(|| marker.mark(line)), marker.take_notes())
        });
        log(py, &notes)?;
        marked.map_err(to_exception)
    }
}

/// Runs the job with this `name`. `inputs` and `others` are the paths that it takes beside its settings: its
/// texts, and then its output or its references.
#[pyfunction]
fn run_job(
    py: Python<'_>,
    name: &str,
    inputs: Vec<PathBuf>,
    others: Vec<PathBuf>,
    settings: &str,
    seed: u64,
    threads: Threads,
) -> PyResult<String> {
    let input = inputs.first().cloned().unwrap_or_default();
    let output = others.first().cloned().unwrap_or_default();
    // This reads the settings of the type that the call needs, and makes the call.
    macro_rules! run {
        (|$job:ident, $progress:ident| $call:expr) => {{
            let $job = read_settings(settings)?;
            to_json(&interruptible(py, threads, move |$progress| $call)?)
        }};
    }
    match name {
        "train" => {
            run!(|job, progress| lexfill::train(&job, &output, seed, progress).map(|it| it.to_string()))
        }
        "adapt" => run!(|job, progress| lexfill::adapt(&job, &output, seed, progress)),
        "oov" => run!(|job, progress| lexfill::oov(&job, &inputs, seed, progress)),
        "augment" => run!(|job, progress| lexfill::augment(&job, &inputs, &output, seed, progress)),
        "decode" => run!(|job, progress| lexfill::decode_file(&job, &input, progress)),
        "score" => run!(|job, progress| lexfill::score(&job, &others, &inputs, seed, progress)),
        "compare" => run!(|job, progress| lexfill::compare(&job, &inputs, seed, progress)),
        "run" => run!(|job, progress| lexfill::run(&job, &input, seed, progress)),
        _ => Err(JobError::new_err(format!("there is no job named {name}"))),
    }
}

/// Returns the metric's name, the score, its details and its parts.
#[pyfunction]
#[allow(clippy::type_complexity)]
fn score_sentences(
    py: Python<'_>,
    hypotheses: Vec<PyBackedStr>,
    references: Vec<Vec<Option<PyBackedStr>>>,
    metric: &Metric,
    threads: Threads,
) -> PyResult<(String, f64, Option<String>, Vec<(&'static str, Vec<f64>)>)> {
    let hypotheses: Vec<&str> = hypotheses.iter().map(|line| &**line).collect();
    let references: Vec<Vec<Option<&str>>> =
        references.iter().map(|lines| lines.iter().map(Option::as_deref).collect()).collect();
    let score = || lexfill::score_sentences(&metric.0, &hypotheses, &references);

    // A single sentence is scored on the calling thread, which is much quicker than handing it over.
    let result = if hypotheses.len() == 1 {
        score()
    } else {
        let pool = shared_pool(py, threads)?;
        py.detach(|| pool.install(score))
    };
    let lexfill::Statistics { metric, score, details, parts } = result.map_err(to_exception)?;
    Ok((metric, score, details, parts))
}

/// A metric's settings, which are parsed once for many calls of [`score_sentences`].
#[pyclass(frozen)]
struct Metric(lexfill::Measuring);

#[pymethods]
impl Metric {
    #[new]
    fn new(settings: &str) -> PyResult<Self> {
        read_settings(settings).map(Self)
    }
}

/// Returns each job's settings with their defaults, as JSON. The tests hold the package's parameters to these.
#[pyfunction]
fn default_settings() -> String {
    let defaults = json!({
        "train": lexfill::Training::default(),
        "adapt": lexfill::Adapting::default(),
        "oov": lexfill::Finding::default(),
        "augment": lexfill::Augmenting::default(),
        "decode": lexfill::Decoding::default(),
        "score": lexfill::Measuring::default(),
        "compare": lexfill::Comparing::default(),
        "run": lexfill::Running::default(),
        "translate": lexfill::Translating::default(),
    });
    defaults.to_string()
}

#[pymodule(name = "_lexfill")]
mod module {
    #[pymodule_export]
    use super::{InputError, JobError, Marker, Metric, Model, default_settings, run_job, score_sentences};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
