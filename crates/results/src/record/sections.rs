//! A run whose datasets need different variants, such as killers beside classic puzzles.
//!
//! The run's own plan and datasets are its first section. Every analysis is of one section, as if that were the whole run.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Dataset, Run, StoredPlan};

/// Some datasets, and the plan that they were measured by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section {
    pub plan: StoredPlan,
    pub datasets: Vec<Dataset>,
}

impl Run {
    /// Each section as a run of its own.
    pub fn sections(&self) -> Vec<Cow<'_, Self>> {
        if self.more_sections.is_empty() {
            return vec![Cow::Borrowed(self)];
        }
        let alone = |(plan, datasets): (&StoredPlan, &[Dataset])| {
            let (plan, datasets) = (plan.clone(), datasets.to_vec());
            Cow::Owned(Self { plan, datasets, more_sections: Vec::new(), ..self.clone() })
        };
        self.plans().map(alone).collect()
    }

    /// The opposite of `sections`. All but the plans and the datasets is taken from the first.
    pub fn of_sections(sections: Vec<Self>) -> Self {
        let mut sections = sections.into_iter();
        let first = sections.next().expect("a run has a section");
        let more = sections.map(|Self { plan, datasets, .. }| Section { plan, datasets });
        Self { more_sections: more.collect(), ..first }
    }

    /// The plan of each section, with its datasets.
    pub fn plans(&self) -> impl Iterator<Item = (&StoredPlan, &[Dataset])> {
        let more = self.more_sections.iter().map(|section| (&section.plan, &section.datasets[..]));
        std::iter::once((&self.plan, &self.datasets[..])).chain(more)
    }

    pub fn plan_mut(&mut self, section: usize) -> (&mut StoredPlan, &mut [Dataset]) {
        match section.checked_sub(1).map(|at| &mut self.more_sections[at]) {
            Some(Section { plan, datasets }) => (plan, datasets),
            None => (&mut self.plan, &mut self.datasets),
        }
    }

    pub fn all_datasets(&self) -> impl Iterator<Item = &Dataset> {
        self.plans().flat_map(|(_, datasets)| datasets)
    }
}
