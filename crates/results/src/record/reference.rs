//! Comparing a stored run against another of its variants.

use std::borrow::Cow;

use solver::search::Model;

use super::{Dataset, Pair, Run, Score, Step, StoredPlan};

impl Run {
    /// Makes `name` the reference of each section that has it, and says whether any does.
    pub fn set_reference(&mut self, name: &str) -> bool {
        let mut is_found = false;
        for section in 0..=self.more_sections.len() {
            let (plan, datasets) = self.plan_mut(section);
            if let Some(reference) = plan.position_of(name) {
                plan.set_reference(reference, datasets);
                is_found = true;
            }
        }
        is_found
    }

    /// The default reference is the last variant. Where that has faults, the last without any takes its place.
    pub fn with_sound_reference(&self) -> Cow<'_, Self> {
        let mut run = Cow::Borrowed(self);
        for (at, section) in self.sections().iter().enumerate() {
            let variants = &section.plan.variants;
            let mut backwards = (0..variants.len()).rev().filter(|&at| !variants[at].is_control());
            let reference = section.plan.reference();
            if backwards.next() == Some(reference)
                && section.is_faulty(reference)
                && let Some(sound) = backwards.find(|&variant| !section.is_faulty(variant))
            {
                let (plan, datasets) = run.to_mut().plan_mut(at);
                plan.set_reference(sound, datasets);
            }
        }
        run
    }
}

impl StoredPlan {
    /// By its label, or else by its spec, with a model's words in any order.
    fn position_of(&self, name: &str) -> Option<usize> {
        let spec = name.parse::<Model>().map_or(name.to_owned(), |model| model.to_string());
        let by_name = self.variants.iter().position(|variant| variant.name == name);
        by_name.or_else(|| self.variants.iter().position(|variant| variant.spec == spec))
    }

    /// The steps keep their positions, by which `Results::unfinished` names them.
    fn set_reference(&mut self, to: usize, datasets: &mut [Dataset]) {
        let stored = self.pairs.clone();
        let places = (0..stored.len()).filter(|&at| stored[at].change == Step::Reference);
        let others = (0..self.variants.len()).filter(|&from| from != to);
        let moved = Vec::from_iter(places.zip(others));
        for Dataset { results, .. } in datasets {
            let scores = results.pairs.clone();
            let recorded = |from, to| {
                let mut all = stored.iter().zip(&scores);
                // A step may have been scored by guesses, which a reference never is.
                let has_nodes =
                    [from, to].iter().all(|&at: &usize| !results.variants[at].nodes.is_empty());
                Some(*all.find(|(pair, _)| has_nodes && (pair.from, pair.to) == (from, to))?.1)
            };
            let turned = |Score { wins, ties, losses }| Score { wins: losses, ties, losses: wins };
            for &(at, from) in &moved {
                let score = recorded(from, to).or_else(|| recorded(to, from).map(turned));
                results.pairs[at] = score.unwrap_or_default();
            }
        }
        for (at, from) in moved {
            self.pairs[at] = Pair { change: Step::Reference, from, to };
        }
    }
}
