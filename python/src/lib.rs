//! The native part of the Python package. `dokubench/__init__.py` gives it its public form.

mod generate;
mod rate;
mod rows;
mod score;
mod solve;
mod work;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the program, whose launcher is at `path`, and returns its exit code.
#[pyfunction]
fn program(py: Python, path: PathBuf, arguments: Vec<OsString>) -> u8 {
    harness::outside::PROGRAM.get_or_init(|| path);
    py.detach(|| cli::main([vec!["dokubench".into()], arguments].concat()))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        generate::generate, program, rate::rate, rows::plain_forms, score::score, solve::solve,
    };
}
