//! Starting a copy of this very program as a worker, for a library, a user's rule or a side of a duel.
//!
//! The program may be one that only links dokubench, and has arguments of its own. So the request goes
//! through the environment, where dokubench looks for it before anything else runs.

use std::ffi::OsString;
use std::sync::OnceLock;

use results::record::Role;
use serde::{Deserialize, Serialize};
use solver::grid::BoxShape;

use crate::process::Program;

const VARIABLE: &str = "DOKUBENCH_WORKER";

/// The words that start this program, where that is not the process's own executable, as under Python.
pub static PROGRAM: OnceLock<Vec<OsString>> = OnceLock::new();

pub fn own_program() -> Vec<OsString> {
    let executable = || std::env::current_exe().map_or("dokubench".into(), OsString::from);
    PROGRAM.get().cloned().unwrap_or_else(|| vec![executable()])
}

/// What a worker is to serve.
#[derive(Clone, Serialize, Deserialize)]
pub struct WorkerRequest {
    pub spec: String,
    /// The shape of the boxes, if it is not the usual one.
    pub boxes: Option<String>,
    /// Each as `NAME=PATH#SYMBOL`.
    pub functions: Vec<(Role, String)>,
    /// Whether it checks those instead of solving.
    pub checks_rules: bool,
}

impl WorkerRequest {
    pub fn new(spec: String, boxes: Option<BoxShape>) -> Self {
        let boxes = boxes.filter(|boxes| !boxes.is_usual()).map(|boxes| boxes.to_string());
        Self { spec, boxes, functions: Vec::new(), checks_rules: false }
    }

    /// The variable is inherited, so it counts only in the child of the process that set it.
    pub fn of_this_process() -> Option<Self> {
        let (parent, request): (u32, Self) =
            serde_json::from_str(&std::env::var(VARIABLE).ok()?).ok()?;
        (parent == std::os::unix::process::parent_id()).then_some(request)
    }

    /// The arguments are those of `dokubench worker`, by which `check --against` can start any build.
    pub(super) fn to(&self, mut words: Vec<OsString>) -> Program {
        words.extend(["worker".into(), self.spec.clone().into()]);
        words.extend(self.boxes.as_ref().map(|boxes| format!("--box={boxes}").into()));
        let value = serde_json::json!([std::process::id(), self]).to_string();
        Program { words, directory: None, variable: Some((VARIABLE, value)) }
    }
}
