//! The search, as a series of races. In each, the leader meets its neighbours and the seeds, on a sample that
//! grows as the losers drop out. When the leader holds, the next race is on more puzzles, or has more distant rivals.

use std::time::Duration;

use harness::flow::in_parallel;
use harness::variant::Variant;
use messages::error::Result;
use results::record::Without;

use super::cost::{HOPELESS, Score};
use super::space::Point;
use super::variants::Variants;
use super::{BUILDING, FINALISTS, FIRST_SAMPLE, MEASURING, SEARCHING, Tuner};

/// After each heat of a race, a variant stays in if it costs at most so many times as much as the best.
const MARGINS: [f64; 3] = [3.0, 1.5, f64::INFINITY];

/// The state of a search.
pub struct Races<'a> {
    tuner: &'a Tuner<'a>,
    pub variants: Variants<'a>,
    work: Duration,
    has_score: bool,
    /// Whether a variant was left out for lack of time to make it.
    pub has_skipped: bool,
}

impl<'a> Races<'a> {
    pub fn new(tuner: &'a Tuner<'a>) -> Self {
        let variants = Variants::new(tuner);
        Self { tuner, variants, work: Duration::ZERO, has_score: false, has_skipped: false }
    }

    /// It returns the ranking of the last race that was finished, or else as much as there is of the first.
    pub fn run(&mut self) -> Result<Vec<Score>> {
        let Tuner { space, meter, .. } = self.tuner;
        let all = meter.datasets.iter().map(Vec::len).max().unwrap_or(0);
        let (mut size, mut is_wide) = (FIRST_SAMPLE.min(all), false);
        let mut ranking = Vec::<Score>::new();
        loop {
            let mut entrants: Vec<Point> =
                ranking.iter().take(FINALISTS).map(|score| score.point.clone()).collect();
            let near = entrants.first().map(|leader| space.neighbours(leader)).unwrap_or_default();
            let far: Vec<Point> =
                near.iter().filter(|_| is_wide).flat_map(|point| space.neighbours(point)).collect();
            entrants.extend([space.seeds(), near, far].concat());
            let began = self.spent();
            let result = self.race(&entrants, size)?;
            if result.is_empty() || self.is_over() {
                return Ok(if ranking.is_empty() { result } else { ranking });
            }
            // A gain this small is noise, and would keep two equals trading places.
            let holds = ranking.first().is_some_and(|leader| {
                let again = result.iter().find(|score| score.point == leader.point);
                again.is_some_and(|score| score.cost() <= result[0].cost() * 1.02)
            });
            let is_quick = (self.spent() - began) * 16 < meter.budget;
            ranking = result;
            match (holds, size == all) {
                (true, true) if is_wide => return Ok(ranking),
                (true, true) => is_wide = true,
                (false, _) if !is_quick => {}
                _ => size = all.min(size * if is_quick { 4 } else { 2 }),
            }
        }
    }

    /// Those that finished, best first. A later heat that runs out of time leaves the one before it standing.
    fn race(&mut self, entrants: &[Point], size: usize) -> Result<Vec<Score>> {
        let mut field: Vec<Point> = Vec::new();
        for point in entrants {
            if !field.contains(point) {
                field.push(point.clone());
            }
        }
        let mut scores = Vec::new();
        for (heat, margin) in MARGINS.into_iter().enumerate() {
            let size = (size >> (2 * (MARGINS.len() - 1 - heat))).max(size.min(FIRST_SAMPLE / 2));
            let favourite = field.first().cloned();
            let latest = self.heat(&field, size)?;
            if latest.is_empty() || self.is_over() {
                return Ok(if scores.is_empty() { latest } else { scores });
            }
            scores = latest;
            let best = scores[0].cost();
            let stays = |score: &&Score| {
                score.cost() <= best * margin || Some(&score.point) == favourite.as_ref()
            };
            field = scores.iter().filter(stays).map(|score| score.point.clone()).collect();
            field.sort_by_key(|point| Some(point) != favourite.as_ref());
        }
        Ok(scores)
    }

    /// The first of the field to finish sets the bound for the rest.
    fn heat(&mut self, field: &[Point], size: usize) -> Result<Vec<Score>> {
        const AT_ONCE: usize = 8;
        let Tuner { meter, threads, .. } = self.tuner;
        let (mut scores, mut rest) = (Vec::<Score>::new(), field);
        while !rest.is_empty() && !self.is_over() {
            let group;
            (group, rest) =
                rest.split_at(if scores.is_empty() { 1 } else { rest.len().min(AT_ONCE) });
            let (ready_by, mut ready) = (if self.has_score { BUILDING } else { MEASURING }, vec![]);
            for point in group {
                match self.variants.get(point, ready_by)? {
                    Ok(variant) => ready.push((point, variant)),
                    Err(why) => self.has_skipped |= matches!(why, Without::NotTried),
                }
            }
            let (bound, end) = (scores.first().cloned(), self.end());
            let score = |(): &mut (), (point, variant): (&Point, Variant)| {
                meter.score(point, &variant, size, bound.as_ref(), end)
            };
            let work = &mut self.work;
            let mut collect = |score: Option<Score>| {
                let bounded =
                    bound.as_ref().map_or(Duration::ZERO, |bound| bound.work * HOPELESS as u32);
                *work += score.as_ref().map_or(bounded, |score| score.work);
                scores.extend(score);
                Ok(())
            };
            in_parallel(*threads, meter.stop, || (), ready.into_iter(), score, &mut collect)?;
            self.has_score |= !scores.is_empty();
            // A part must be worth more than the noise of a timing.
            let price: f64 = if meter.is_for_nodes { 1.0001 } else { 1.01 };
            let priced = |score: &Score| score.cost() * price.powi(parts_in(&score.point) as i32);
            scores.sort_by(|a, b| priced(a).total_cmp(&priced(b)));
        }
        Ok(scores)
    }

    /// For nodes it is an estimate that needs no clock, so that the result can be repeated.
    fn spent(&self) -> Duration {
        if self.tuner.meter.is_for_nodes { self.work } else { self.tuner.meter.start.elapsed() }
    }

    /// The share of the budget at which the clock stops the search. It is late for nodes, where the
    /// estimate should end the search, and while no variant has finished.
    fn end(&self) -> f64 {
        if self.has_score && !self.tuner.meter.is_for_nodes { SEARCHING } else { MEASURING }
    }

    fn is_over(&self) -> bool {
        let meter = &self.tuner.meter;
        (self.has_score && self.spent() > meter.budget.mul_f64(SEARCHING))
            || meter.stop_at(self.end()).requested()
    }
}

fn parts_in(point: &Point) -> usize {
    point.iter().filter(|&&option| option > 0).count()
}
