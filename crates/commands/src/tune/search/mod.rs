//! Searching for the best variant for some puzzles, and choosing what the final run measures.

mod cost;
mod race;
mod space;
mod variants;

use messages::error::{Result, bail};
use results::record::{Part, Tuning, Without};

pub use cost::CostMeter;
use cost::{HOPELESS, Score};
use race::Races;
use space::Point;
pub use space::Space;
use variants::Variants;
pub use variants::WithStop;

use crate::Observer;
use harness::variant::Variant;

/// The shares of the budget by which the search's builds end, the search ends, and the winner's parts
/// are built and measured. The final run has the rest.
const BUILDING: f64 = 0.5;
const SEARCHING: f64 = 0.6;
const MEASURING: f64 = 0.8;
/// A run costs so many times its solving time, as it repeats timings and checks answers. A program is
/// also called several times. One thread may have to do it all.
const COST_OF_A_RUN: f64 = 3.0;
const COST_OF_A_PROGRAMS_RUN: f64 = 5.0;
const FIRST_SAMPLE: usize = 16;
const FINALISTS: usize = 4;

/// A search for the best variant of a space.
pub struct Tuner<'a> {
    pub space: Space<'a>,
    pub meter: CostMeter<'a>,
    pub threads: usize,
    pub observer: &'a dyn Observer,
}

/// What the final run should measure.
pub struct Tuned {
    /// The winner, the other finalists, and then the winner less each of its parts.
    pub variants: Vec<Variant>,
    pub tuning: Tuning,
    /// How many puzzles of each dataset a run of those can afford.
    pub affordable: u64,
    /// Whether lack of time changed any of this, beyond the planned end of the search.
    pub was_hurried: bool,
}

impl Tuner<'_> {
    pub fn tune(&self) -> Result<Tuned> {
        let (meter, mut races) = (&self.meter, Races::new(self));
        let ranking = races.run()?;
        let Races { mut variants, has_skipped: mut was_hurried, .. } = races;
        let Some(winner) = ranking.first() else {
            if meter.time_left(MEASURING).is_zero() {
                bail!("no variant was ready and through its first puzzles in time; raise --budget");
            }
            bail!("no variant finished the first puzzles rightly; `dokubench run` shows why")
        };
        let is_program = variants.made[&winner.point].is_program();
        let cost = if is_program { COST_OF_A_PROGRAMS_RUN } else { COST_OF_A_RUN };
        // The run starts each variant once for a trial, and once to measure it.
        let starting = 2.0 * variants.starting.as_secs_f64();
        let fitting_in_time = |scores: &[Score]| {
            let each: f64 = scores.iter().map(|score| score.per_puzzle(score.took)).sum();
            (meter.time_left(1.0).as_secs_f64() - starting * scores.len() as f64) / (each * cost)
        };

        let mut finalists = vec![winner.clone()];
        let mut admit = |score: Score| {
            if let Some(at) = finalists.iter().position(|known| known.point == score.point) {
                return Without::Variant(at);
            }
            finalists.push(score);
            if fitting_in_time(&finalists) < 1.0 {
                finalists.pop();
                return Without::NotTried;
            }
            Without::Variant(finalists.len() - 1)
        };
        for score in ranking.iter().take(FINALISTS) {
            was_hurried |= matches!(admit(score.clone()), Without::NotTried);
        }
        let mut parts = Vec::new();
        for (dimension, point) in self.space.parts(&winner.point) {
            let score = match ranking.iter().find(|score| score.point == point) {
                Some(ranked) => Ok(ranked.clone()),
                None => self.score_part(&mut variants, &point, winner)?,
            };
            let without = score.map_or_else(|why| why, &mut admit);
            was_hurried |= matches!(without, Without::NotTried);
            let name = self.space.name_of(dimension, winner.point[dimension]);
            parts.push(Part { name, without });
        }

        let work: f64 = finalists.iter().map(|score| score.per_puzzle(score.work)).sum();
        let planned = meter.budget.as_secs_f64() * (1.0 - MEASURING) / (work * cost);
        let all = meter.datasets.iter().map(Vec::len).max().unwrap_or(0) as f64;
        let fitting = fitting_in_time(&finalists);
        let tried = variants.made.len() as u64;
        Ok(Tuned {
            variants: finalists.iter().map(|score| variants.made[&score.point].clone()).collect(),
            tuning: Tuning { tried, is_for_nodes: meter.is_for_nodes, parts },
            affordable: (planned.min(fitting) as u64).max(1),
            was_hurried: was_hurried
                || fitting < planned.min(all)
                || meter.time_left(MEASURING).is_zero(),
        })
    }

    /// What the winner costs without one of its parts, or why the final run cannot show that.
    fn score_part(
        &self,
        variants: &mut Variants,
        point: &Point,
        winner: &Score,
    ) -> Result<Result<Score, Without>> {
        let variant = match variants.get(point, MEASURING)? {
            Ok(variant) => variant,
            Err(why) => return Ok(Err(why)),
        };
        // A small sample is enough to tell whether a run can afford it.
        let (meter, few) = (&self.meter, winner.size.min((winner.size / 8).max(FIRST_SAMPLE / 2)));
        let best = &variants.made[&winner.point];
        let Some(bound) = meter.score(&winner.point, best, few, None, MEASURING) else {
            return Ok(Err(Without::NotTried));
        };
        let score = meter.score(point, &variant, few, Some(&bound), MEASURING);
        let was_stopped = meter.stop_at(MEASURING).requested();
        Ok(score.ok_or(if was_stopped { Without::NotTried } else { Without::TooCostly(HOPELESS) }))
    }
}
