//! Work on all cores, with the GIL released and Ctrl-C honoured.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use commands::{Label, Observer};
use harness::flow::in_parallel;
use harness::machine;
use messages::error::Result;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use solver::Stop;

const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub struct Work {
    pub stop: Stop,
    /// What Python raised meanwhile: an interrupt, or an exception in the user's rule.
    raised: Arc<Mutex<Option<PyErr>>>,
    warnings: Arc<Mutex<Vec<String>>>,
}

pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

impl Work {
    pub fn raise(&self, error: PyErr) {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        self.stop.request();
    }

    pub fn warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The work gets a thread of its own, as only the one that Python called gets signals.
    pub fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| {
            std::thread::scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                let worker = scope.spawn(move || {
                    let _running = running;
                    machine::apply_simd_variable().and_then(|()| work())
                });
                while ended.recv_timeout(BETWEEN_SIGNALS) == Err(mpsc::RecvTimeoutError::Timeout) {
                    Python::attach(|py| py.check_signals())
                        .unwrap_or_else(|error| self.raise(error));
                }
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        });
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        raised.map_or_else(|| result.map_err(value_error), Err)
    }

    /// The outputs of all jobs, in order. The first job that fails ends it.
    pub fn map<State, Job, Output: Send>(
        &self,
        py: Python,
        threads: Option<usize>,
        jobs: impl Iterator<Item = Job> + Send,
        new_state: impl Fn() -> State + Sync + Send,
        work: impl Fn(&mut State, Job) -> Result<Vec<Output>> + Sync + Send,
    ) -> PyResult<Vec<Output>> {
        self.detached(py, || {
            let mut all = Vec::new();
            let mut sink =
                |outputs: Result<Vec<Output>>| outputs.map(|outputs| all.extend(outputs));
            let threads = threads.unwrap_or_else(machine::cores).clamp(1, 1024);
            in_parallel(threads, &self.stop, new_state, jobs, work, &mut sink)?;
            Ok(all)
        })
    }
}

impl Observer for Work {
    fn tell(&self, label: Label, text: &str) {
        if matches!(label, Label::Warning | Label::Error) {
            self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(text.to_owned());
        }
    }

    fn stop(&self) -> Stop {
        self.stop.clone()
    }
}
