//! The native part of the Python package. `dokubench/__init__.py` gives it its public form.

mod functions;
mod generate;
mod rate;
mod rows;
mod run;
mod score;
mod solve;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the program, and returns its exit code.
#[pyfunction]
fn program(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::main(arguments))
}

/// Says how the program can be started as a worker.
#[pyfunction]
fn set_launcher(words: Vec<OsString>) {
    harness::outside::PROGRAM.get_or_init(|| words);
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        generate::generate,
        program,
        rate::rate,
        rows::plain_forms,
        run::{load, run},
        score::score,
        set_launcher,
        solve::solve,
    };
}
