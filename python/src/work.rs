//! Work on all cores, with the GIL released and Ctrl-C honoured.

use std::sync::{Arc, Mutex, PoisonError};

use corpus::error::{Error, Result};
use harness::driver::{Sink, in_parallel, machine};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use solver::Stop;

#[derive(Clone, Default)]
pub struct Work {
    pub stop: Stop,
    /// What Python raised meanwhile: an interrupt, or an exception in the user's rule.
    raised: Arc<Mutex<Option<PyErr>>>,
}

pub struct Watching<'a, F>(&'a Work, F);

pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn thread_count(threads: Option<usize>) -> usize {
    threads.unwrap_or_else(machine::cores).clamp(1, 1024)
}

impl Work {
    pub fn raise(&self, error: PyErr) {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        self.stop.request();
    }

    /// A sink that also looks for signals.
    pub fn sink<F>(&self, accept: F) -> Watching<'_, F> {
        Watching(self, accept)
    }

    pub fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| machine::apply_simd_variable().and_then(|()| work()));
        self.raised
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .map_or_else(|| result.map_err(value_error), Err)
    }

    /// The outputs of all jobs, in order. The first job that fails ends it.
    pub fn map<State, Job, Output: Send>(
        &self,
        py: Python,
        threads: Option<usize>,
        mut jobs: impl Iterator<Item = Job> + Send,
        new_state: impl Fn() -> State + Sync + Send,
        work: impl Fn(&mut State, Job) -> Result<Vec<Output>> + Sync + Send,
    ) -> PyResult<Vec<Output>> {
        self.detached(py, || {
            let mut all = Vec::new();
            let mut sink = self.sink(|outputs: Result<Vec<Output>, Error>| {
                outputs.map(|outputs| all.extend(outputs))
            });
            in_parallel(
                thread_count(threads),
                &self.stop,
                new_state,
                |_| Ok(jobs.next()),
                work,
                &mut sink,
            )?;
            Ok(all)
        })
    }
}

impl<T, F: FnMut(T) -> Result<()> + Send> Sink<T> for Watching<'_, F> {
    fn accept(&mut self, output: T) -> Result<()> {
        self.1(output)
    }

    /// It is called on the thread that Python called, which is the only one that gets signals.
    fn tick(&mut self) -> Result<()> {
        Python::attach(|py| py.check_signals()).unwrap_or_else(|error| self.0.raise(error));
        Ok(())
    }
}
