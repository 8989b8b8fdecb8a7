//! A rule and a branching that are written in Python.

use std::sync::Arc;

use harness::variant::{UserFunction, Variant};
use pyo3::prelude::*;
use pyo3::types::PyList;
use solver::grid::Layout;
use solver::search::{Branch, Maker, Prune};

use crate::work::{Work, value_error};

/// The rule, and the branching.
pub type Functions = (Option<Py<PyAny>>, Option<Py<PyAny>>);

#[derive(Clone)]
struct Function(Arc<Py<PyAny>>, Work);

impl Function {
    /// `read` gets the list of candidates after the call, and what was returned. An exception ends all work.
    fn call<T: Default>(
        &self,
        candidates: &[u32],
        layout: &Layout,
        read: impl FnOnce(Bound<PyList>, Bound<PyAny>) -> PyResult<T>,
    ) -> T {
        let call = |py: Python| {
            let list = PyList::new(py, candidates)?;
            let returned = self.0.bind(py).call1((&list, layout.side, layout.box_rows()))?;
            read(list, returned)
        };
        if self.1.stop.requested() {
            return T::default();
        }
        Python::attach(call).map_err(|error| self.1.raise(error)).unwrap_or_default()
    }
}

impl Prune for Function {
    fn prune(&mut self, candidates: &mut [u32], layout: &Layout) -> bool {
        let left = self.call(candidates, layout, |list, has_failed| {
            if list.len() != candidates.len() {
                return Err(value_error("a rule must not change the length of its list"));
            }
            (!has_failed.is_truthy()?).then(|| list.extract::<Vec<u32>>()).transpose()
        });
        left.map(|left| candidates.copy_from_slice(&left)).is_some()
    }
}

impl Branch for Function {
    fn branch(
        &mut self,
        candidates: &[u32],
        layout: &Layout,
        alternatives: &mut Vec<(usize, usize)>,
    ) {
        let numbers: Vec<i64> = self.call(candidates, layout, |_, returned| {
            // One too many shows that there are too many, even if they never end.
            returned.try_iter()?.take(layout.side + 1).map(|number| number?.extract()).collect()
        });
        let numbers = numbers.into_iter().map(|number| number as usize);
        alternatives.extend(numbers.map(|number| (number / layout.side, number % layout.side)));
    }
}

/// A branching takes the place of the variant's own.
pub fn variant_of(
    name: &str,
    (rule, branch): Functions,
    work: &Work,
) -> messages::error::Result<Variant> {
    // This refuses an outside solver, whose command would take the names of the functions.
    let ours = Variant::built_in(name)?;
    let (mut spec, mut functions) = (ours.implementation.spec(), Vec::new());
    if let Some(rule) = rule.map(|rule| Function(rule.into(), work.clone())) {
        let maker = Maker::Rule(Arc::new(move || Box::new(rule.clone())));
        functions.push(UserFunction::in_process("rule", maker)?);
        spec += "+rule";
    }
    if let Some(branch) = branch.map(|branch| Function(branch.into(), work.clone())) {
        let maker = Maker::Branching(Arc::new(move || Box::new(branch.clone())));
        functions.push(UserFunction::in_process("branch", maker)?);
        let own = ours.model().map_or("", |model| model.branching.word());
        spec = format!("branch+{}", spec[own.len()..].trim_start_matches('+'));
    }
    if functions.is_empty() {
        Ok(ours)
    } else {
        Variant::with_functions(spec.trim_end_matches('+'), &functions)
    }
}
