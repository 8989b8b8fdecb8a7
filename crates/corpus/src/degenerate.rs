//! Datasets that are probably not what their user meant to measure.

use serde::{Deserialize, Serialize};
use solver::Limits;
use solver::grid::{BoxShape, Kind, Puzzle};
use solver::search::Model;

use super::StatedCount;
use super::file_reader::Parsed;
use crate::words::those_that_apply;

/// So many of a dataset's first puzzles are searched, each for so many nodes.
const EXAMINED: usize = 16;
const MAX_NODES: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Degenerate {
    AllFull,
    AllEmpty,
    /// Over a quarter of its first puzzles have no solution.
    Unsolvable {
        examined: u64,
        unsolvable: u64,
        /// Those of the unsolvable whose givens clash.
        clashing: u64,
        /// The rows and columns of a box with which none is found unsolvable.
        better_box: Option<(usize, usize)>,
    },
}

/// What a reader keeps of its puzzles, to tell in the end whether they are degenerate.
#[derive(Default)]
pub struct Evidence {
    has_blank: bool,
    has_clue: bool,
    first: Vec<Puzzle>,
}

impl Evidence {
    pub fn add(&mut self, Parsed { puzzles, metadata, .. }: &Parsed) {
        self.has_blank = self.has_blank || !puzzles.iter().all(Puzzle::is_full);
        self.has_clue = self.has_clue
            || puzzles.iter().any(|puzzle| puzzle.clues() > 0 || puzzle.parts().has_sums());
        let is_known_unsolvable = |at: usize| {
            let stated = metadata.binary_search_by_key(&at, |&(position, _)| position);
            stated.is_ok_and(|found| metadata[found].1.count == Some(StatedCount::Exactly(0)))
        };
        let others = (0..puzzles.len()).filter(|&at| !is_known_unsolvable(at));
        let room = EXAMINED - self.first.len();
        self.first.extend(others.take(room).map(|at| puzzles[at].clone()));
    }

    pub fn degenerate(&self) -> Option<Degenerate> {
        match (self.has_blank, self.has_clue) {
            (false, _) => Some(Degenerate::AllFull),
            (_, false) => Some(Degenerate::AllEmpty),
            _ => self.unsolvable(),
        }
    }

    fn unsolvable(&self) -> Option<Degenerate> {
        let kind = self.first.first()?.kind();
        let mut solver = "mrv+singles".parse::<Model>().ok()?.solver();
        let limits = Limits::default().with_max_solutions(1).with_max_nodes(MAX_NODES);
        let mut count_unsolvable = |boxes: BoxShape| {
            let each = self.first.iter().map(|puzzle| puzzle.clone().with_boxes(Some(boxes)));
            let answers = each.map(|puzzle| solver.solve(&puzzle, &limits));
            answers.filter(|answer| answer.solutions == 0 && !answer.is_capped()).count() as u64
        };
        let (examined, unsolvable) = (self.first.len() as u64, count_unsolvable(kind.boxes()));
        if unsolvable * 4 <= examined {
            return None;
        }
        let shapes = (2..kind.side()).filter_map(|rows| BoxShape::new(rows, kind.side() / rows));
        let mut shapes =
            shapes.filter(|boxes| boxes.side() == kind.side() && kind != Kind::Pencilmarks);
        let better_box = shapes.find(|&boxes| count_unsolvable(boxes) == 0);
        Some(Degenerate::Unsolvable {
            examined,
            unsolvable,
            clashing: self.first.iter().filter(|puzzle| puzzle.has_clash()).count() as u64,
            better_box: better_box.map(|boxes| (boxes.rows(), boxes.columns())),
        })
    }
}

impl Degenerate {
    pub fn warning(self, dataset: &str, kind: Kind) -> String {
        match self {
            Self::AllFull => format!(
                "Every puzzle of {dataset} is a full grid, with nothing to solve. These may be its answers."
            ),
            Self::AllEmpty => format!(
                "Every puzzle of {dataset} is an empty grid. Its givens may be in a form that is not read."
            ),
            Self::Unsolvable { examined, unsolvable, clashing, better_box } => {
                let which = match examined {
                    1 => "its puzzle".to_owned(),
                    _ => format!("{unsolvable} of its first {examined} puzzles"),
                };
                let facts = those_that_apply([
                    (true, format!("{which} cannot be solved")),
                    (clashing == unsolvable, "the givens clash".to_owned()),
                    (
                        (1..unsolvable).contains(&clashing),
                        format!("the givens clash in {clashing} of those"),
                    ),
                ]);
                let cause = match better_box {
                    Some((rows, columns)) => format!("They fit other boxes: try --box {rows}x{columns}."),
                    None => "If that is not meant, they may have other boxes (--box) or other constraints, \
                             be of another kind, or be answers that were read as puzzles (--column).".to_owned(),
                };
                format!("With {dataset} read as {kind} puzzles, {}. {cause}", facts.join(", and "))
            }
        }
    }
}
