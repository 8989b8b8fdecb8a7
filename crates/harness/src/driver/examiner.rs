//! One solver, with a referee that checks what it says.

use results::record::{Settings, Status};
use solver::grid::{Kind, Puzzle};
use solver::{Limits, Stop};

use super::Referee;
use crate::timing::{Outcome, Runner};
use crate::variant::Variant;

pub struct Examiner {
    runner: Box<dyn Runner>,
    referee: Referee,
    limits: Limits,
}

pub struct Examined {
    pub outcome: Outcome,
    pub status: Status,
    /// What went wrong, in words.
    pub fault: Option<String>,
}

impl Examiner {
    pub fn new(variant: &Variant, settings: &Settings, stop: &Stop) -> Self {
        Self {
            runner: variant.runner(settings.timeout()),
            referee: Referee::new(std::slice::from_ref(variant), settings, stop),
            limits: settings.limits().with_stop(stop),
        }
    }

    /// It checks a built-in variant as it does any other.
    pub fn strict(self) -> Self {
        Self { referee: self.referee.trusting_nobody(), ..self }
    }

    pub fn warm_up(&mut self, kind: Kind) {
        self.runner.warm_up(kind, std::time::Duration::ZERO, &self.limits);
    }

    /// The puzzles are of one kind.
    pub fn examine(&mut self, puzzles: &[Puzzle]) -> Vec<Examined> {
        let mut outcomes = Vec::new();
        self.runner.run(puzzles, &self.limits, &mut outcomes);
        let truths = self.referee.truths(puzzles, &[&outcomes]);
        let examined =
            puzzles.iter().zip(outcomes).zip(truths).map(|((puzzle, outcome), truth)| Examined {
                status: self.referee.status(0, puzzle, &outcome, truth),
                fault: self.referee.fault(0, puzzle, &outcome, truth),
                outcome,
            });
        examined.collect()
    }

    pub fn examine_one(&mut self, puzzle: &Puzzle) -> Examined {
        self.examine(std::slice::from_ref(puzzle)).remove(0)
    }
}
