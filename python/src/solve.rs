//! `dokubench.solve`.

use std::sync::Arc;

use harness::driver::Referee;
use harness::rules::UserRule;
use harness::timing::Runner;
use harness::variant::Variant;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use results::record::{Settings, Status};
use solver::grid::{Kind, Layout};
use solver::search::Prune;

use crate::rows::{Input, OutputArray, Writer};
use crate::work::{Work, value_error};

const RULE_NAME: &str = "rule";

struct Solved {
    status: Status,
    /// The solutions, the nodes and the guesses.
    counts: [u64; 3],
    text: Option<Box<str>>,
}

struct PythonRule(Arc<Py<PyAny>>, Work);

impl Prune for PythonRule {
    fn prune(&mut self, candidates: &mut [u32], layout: &Layout) -> bool {
        let call = |py: Python| -> PyResult<bool> {
            let list = PyList::new(py, &*candidates)?;
            let has_failed =
                self.0.call1(py, (&list, layout.side, layout.box_rows()))?.is_truthy(py)?;
            if list.len() != candidates.len() {
                return Err(value_error("a rule must not change the length of its list"));
            }
            candidates.copy_from_slice(&list.extract::<Vec<u32>>()?);
            Ok(!has_failed)
        };
        !self.1.stop.requested()
            && Python::attach(call).map_err(|error| self.1.raise(error)).unwrap_or(false)
    }
}

fn variant_of(name: &str, rule: Option<Py<PyAny>>, work: &Work) -> corpus::error::Result<Variant> {
    let Some(rule) = rule.map(Arc::new) else { return Variant::built_in(name) };
    let work = work.clone();
    let rule = UserRule::in_process(
        RULE_NAME,
        Arc::new(move || Box::new(PythonRule(rule.clone(), work.clone()))),
    )?;
    // This refuses an outside solver, whose command would take the rule's name.
    Variant::built_in(name)?;
    Variant::with_rules(&format!("{name}+{RULE_NAME}"), &[rule])
}

/// With an array of puzzles, the solutions are written to `grids`, and the counts are arrays too.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    puzzles: Input,
    mut grids: Option<OutputArray>,
    variant: &str,
    rule: Option<Py<PyAny>>,
    limits: (u64, u64),
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyDict>> {
    let (work, rows, is_array) = (Work::default(), puzzles.rows()?, grids.is_some());
    let variant = variant_of(variant, rule, &work).map_err(value_error)?;
    let (max_solutions, max_nodes) = limits;
    let settings =
        Settings { max_solutions: max_solutions.max(1), max_nodes, ..Settings::default() };
    let limits = settings.limits().with_stop(&work.stop);
    let writers = grids
        .as_mut()
        .map(|grids| grids.writers(rows.job_length()))
        .transpose()?
        .unwrap_or_default();
    let jobs =
        rows.jobs().zip(writers.into_iter().map(Some).chain(std::iter::repeat_with(|| None)));
    let new_state = || {
        (
            variant.runner(settings.timeout()),
            Referee::new(std::slice::from_ref(&variant), &settings, &work.stop),
            Vec::new(),
        )
    };
    let solved = work.map(
        py,
        threads,
        jobs,
        new_state,
        |(runner, referee, outcomes), (range, mut writer): (_, Option<Writer>)| {
            let (puzzles, symbols) = rows.puzzles(range.clone())?;
            for (row, puzzle) in
                range.zip(&puzzles).filter(|(_, puzzle)| puzzle.kind() != Kind::CLASSIC)
            {
                variant.check_takes_kind(&format!("row {row}"), puzzle.kind())?;
            }
            Runner::run(runner.as_mut(), &puzzles, &limits, outcomes);
            let truths = referee.truths(&puzzles, &[outcomes]);
            let solved = outcomes.iter().zip(truths).enumerate().map(|(at, (outcome, truth))| {
                let status = referee.status(0, &puzzles[at], outcome, truth);
                let digits = outcome.digits().filter(|_| !status.is_fault());
                if let (Some(write), Some(digits)) = (&mut writer, digits) {
                    write(at, digits);
                }
                let text = digits
                    .zip(symbols.get(at))
                    .map(|(digits, symbols)| symbols.text(digits).into());
                Solved {
                    status,
                    counts: [
                        outcome.solutions,
                        outcome.nodes.unwrap_or(0),
                        outcome.guesses.unwrap_or(0),
                    ],
                    text,
                }
            });
            Ok(solved.collect())
        },
    )?;

    let (columns, names) = (
        PyDict::new(py),
        Vec::from_iter(
            Status::ALL.iter().map(|&status| (status, PyString::new(py, status.name()))),
        ),
    );
    columns.set_item(
        "solution",
        (!is_array).then(|| Vec::from_iter(solved.iter().map(|each| each.text.as_deref()))),
    )?;
    columns.set_item(
        "status",
        PyList::new(
            py,
            solved.iter().map(|each| {
                names.iter().find(|(status, _)| *status == each.status).map(|(_, name)| name)
            }),
        )?,
    )?;
    for (at, name) in ["solutions", "nodes", "guesses"].into_iter().enumerate() {
        let counts = Vec::from_iter(solved.iter().map(|each| each.counts[at] as i64));
        if is_array {
            columns.set_item(name, counts.into_pyarray(py))?
        } else {
            columns.set_item(name, counts)?
        }
    }
    Ok(columns)
}
