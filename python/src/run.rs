//! `dokubench.run`, `ablate` and `load`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use harness::files::load_run;
use pyo3::prelude::*;
use results::analysis::{all_faults, warnings};
use results::record::Run;

use crate::work::Work;

/// A run's report files by name, its text for a terminal, and its warnings.
type Reports = (HashMap<String, Vec<u8>>, String, Vec<String>);

/// The arguments are those of the program, as the keywords of `run` are its flags.
#[pyfunction]
pub fn run(py: Python, arguments: Vec<OsString>) -> PyResult<Reports> {
    let work = Work::default();
    work.detached(py, || {
        let (options, details) = cli::run_options(&arguments, &work)?;
        Ok(reports(&commands::run::run(&options, &work)?.run, details, &work))
    })
}

#[pyfunction]
pub fn load(py: Python, path: PathBuf) -> PyResult<Reports> {
    let work = Work::default();
    work.detached(py, || Ok(reports(&load_run(&path)?, false, &work)))
}

fn reports(run: &Run, details: bool, work: &Work) -> Reports {
    let doubts = [work.warnings(), warnings(run), all_faults(run, cli::MAX_CAUSES)].concat();
    (pages::files(run).into_iter().collect(), pages::terminal(run, details), doubts)
}
