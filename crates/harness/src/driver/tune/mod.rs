//! Searching for the best variant for some puzzles.
//!
//! It is a series of races. In each, the leader meets its neighbours and the seeds, on a sample that grows
//! as the losers drop out. When the leader holds, the next race is on more puzzles, or has more distant rivals.

mod jury;
mod space;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use corpus::error::{Result, bail};
use results::record::{Part, Tuning, Without};
use solver::grid::Kind;

pub use jury::Jury;
use jury::{HOPELESS, Score};
use space::Point;
pub use space::Space;

use super::in_parallel;
use crate::variant::Variant;

/// The parts of the budget by which the search ends, and that the final run may plan to use.
const SEARCHING: f64 = 0.6;
const FINAL_RUN: f64 = 0.2;
/// A run repeats its timings, and checks and counts besides.
const COST_OF_A_RUN: f64 = 3.0;
const FIRST_SAMPLE: usize = 16;
/// After each heat of a race, a variant stays in if it costs at most so many times as much as the best.
const MARGINS: [f64; 3] = [3.0, 1.5, f64::INFINITY];
const FINALISTS: usize = 4;

pub struct Tuner<'a> {
    pub space: Space<'a>,
    pub jury: Jury<'a>,
    pub start: Instant,
    pub threads: usize,
    /// Builds a variant, if it needs that.
    pub build: &'a dyn Fn(&Variant) -> Result<()>,
}

pub struct Tuned {
    /// The winner, the other finalists, and then the winner less each of its parts.
    pub variants: Vec<Variant>,
    pub tuning: Tuning,
    /// How many puzzles of each dataset a run of those can afford.
    pub affordable: u64,
}

/// The search as it goes.
struct Tournament<'a> {
    tuner: &'a Tuner<'a>,
    /// Each point that was asked for, with its variant if it is allowed.
    variants: BTreeMap<Point, Option<Variant>>,
    work: Duration,
}

impl Tuner<'_> {
    pub fn tune(&self) -> Result<Tuned> {
        let mut tournament =
            Tournament { tuner: self, variants: BTreeMap::new(), work: Duration::ZERO };
        let (ranking, size) = tournament.search()?;
        let Some(winner) = ranking.first() else {
            bail!(
                "no variant finished the first puzzles rightly within the budget; `dokubench run` shows why"
            )
        };
        let mut finalists: Vec<Score> = ranking.iter().take(FINALISTS).cloned().collect();
        let mut parts = Vec::new();
        for (dimension, point) in self.space.parts(&winner.point) {
            let known = finalists.iter().position(|score| score.point == point);
            let without = match known {
                Some(at) => Without::Variant(at),
                None if tournament.variant(&point)?.is_none() => Without::NotAllowed,
                None => {
                    let score = match ranking.iter().find(|score| score.point == point) {
                        Some(ranked) => Some(ranked.clone()),
                        None => tournament.measure_part(point, winner, size)?,
                    };
                    score.map_or(Without::TooCostly(HOPELESS), |score| {
                        finalists.push(score);
                        Without::Variant(finalists.len() - 1)
                    })
                }
            };
            parts.push(Part {
                name: self.space.name_of(dimension, winner.point[dimension]),
                without,
            });
        }
        let work: Duration = finalists.iter().map(|score| score.work).sum();
        let affordable = self.jury.budget.as_secs_f64() * FINAL_RUN
            / (work.as_secs_f64() * COST_OF_A_RUN)
            * size as f64;
        let tried = tournament.variants.values().flatten().count() as u64;
        let variants = finalists
            .iter()
            .filter_map(|score| tournament.variants[&score.point].clone())
            .collect();
        Ok(Tuned {
            variants,
            tuning: Tuning { tried, is_for_nodes: self.jury.is_for_nodes, parts },
            affordable: (affordable as u64).max(1),
        })
    }

    fn kinds(&self) -> Vec<Kind> {
        self.jury.datasets.iter().map(|puzzles| puzzles[0].kind()).collect()
    }
}

impl Tournament<'_> {
    /// It returns the last ranking that was finished, and the size of its sample.
    fn search(&mut self) -> Result<(Vec<Score>, usize)> {
        let (space, all) =
            (&self.tuner.space, self.tuner.jury.datasets.iter().map(Vec::len).max().unwrap_or(0));
        let (mut size, mut is_wide) = (FIRST_SAMPLE.min(all), false);
        let (mut ranking, mut ranked_on) = (Vec::<Score>::new(), size);
        loop {
            let mut entrants: Vec<Point> =
                ranking.iter().take(FINALISTS).map(|score| score.point.clone()).collect();
            let near = entrants.first().map(|leader| space.neighbours(leader)).unwrap_or_default();
            let far: Vec<Point> =
                near.iter().filter(|_| is_wide).flat_map(|point| space.neighbours(point)).collect();
            entrants.extend([space.seeds(), near, far].concat());
            let began = self.spent();
            let result = self.race(&entrants, size, ranking.is_empty())?;
            if result.is_empty() {
                return Ok((ranking, ranked_on));
            }
            // A gain this small is noise, and would keep two equals trading places.
            let holds = ranking.first().is_some_and(|leader| {
                result
                    .iter()
                    .find(|score| score.point == leader.point)
                    .is_some_and(|score| score.cost() <= result[0].cost() * 1.02)
            });
            let is_quick = (self.spent() - began) * 16 < self.tuner.jury.budget;
            (ranking, ranked_on) = (result, size);
            match (holds, size == all) {
                (true, true) if is_wide => return Ok((ranking, ranked_on)),
                (true, true) => is_wide = true,
                (false, _) if !is_quick => {}
                _ => size = all.min(size * if is_quick { 4 } else { 2 }),
            }
        }
    }

    /// Those that finished, best first. It is empty if the time ran out before the last heat.
    fn race(&mut self, entrants: &[Point], size: usize, is_first: bool) -> Result<Vec<Score>> {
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
            scores = self.heat(&field, size, is_first)?;
            if self.is_over() && !is_first {
                return Ok(Vec::new());
            }
            let best = scores.first().map_or(0.0, Score::cost);
            let stays = |score: &&Score| {
                score.cost() <= best * margin || Some(&score.point) == favourite.as_ref()
            };
            field = scores.iter().filter(stays).map(|score| score.point.clone()).collect();
            field.sort_by_key(|point| Some(point) != favourite.as_ref());
        }
        Ok(scores)
    }

    /// The first of the field to finish sets the bound for the rest. With `must_rank`, it runs even after the time is up.
    fn heat(&mut self, field: &[Point], size: usize, must_rank: bool) -> Result<Vec<Score>> {
        const AT_ONCE: usize = 8;
        let (tuner, mut scores, mut rest) = (self.tuner, Vec::<Score>::new(), field);
        while !rest.is_empty()
            && (!self.is_over()
                || (must_rank && scores.is_empty() && self.spent() < tuner.jury.budget))
        {
            let group;
            (group, rest) =
                rest.split_at(if scores.is_empty() { 1 } else { rest.len().min(AT_ONCE) });
            let variants = group
                .iter()
                .map(|point| Ok(self.variant(point)?.map(|variant| (point, variant))))
                .collect::<Result<Vec<_>>>()?;
            let (mut variants, bound) = (variants.into_iter().flatten(), scores.first().cloned());
            let jury = &tuner.jury;
            let score = |(): &mut (), (point, variant): (&Point, Variant)| {
                jury.score(point, &variant, size, bound.as_ref())
            };
            let work = &mut self.work;
            let mut collect = |score: Option<Score>| {
                let bounded =
                    bound.as_ref().map_or(Duration::ZERO, |bound| bound.work * HOPELESS as u32);
                *work += score.as_ref().map_or(bounded, |score| score.work);
                scores.extend(score);
                Ok(())
            };
            in_parallel(
                tuner.threads,
                tuner.jury.stop,
                || (),
                |_| Ok(variants.next()),
                score,
                &mut collect,
            )?;
            // A part must be worth more than the noise of a timing.
            let price: f64 = if jury.is_for_nodes { 1.0001 } else { 1.01 };
            let priced = |score: &Score| score.cost() * price.powi(parts_in(&score.point) as i32);
            scores.sort_by(|a, b| priced(a).total_cmp(&priced(b)));
        }
        Ok(scores)
    }

    fn measure_part(&mut self, point: Point, winner: &Score, size: usize) -> Result<Option<Score>> {
        let Some(variant) = self.variant(&point)? else { return Ok(None) };
        // A small sample is enough to tell whether a run can afford it.
        let (jury, few) = (&self.tuner.jury, size.min((size / 8).max(FIRST_SAMPLE / 2)));
        let bound = self.variants[&winner.point]
            .as_ref()
            .and_then(|best| jury.score(&winner.point, best, few, None));
        let score = bound.and_then(|bound| jury.score(&point, &variant, few, Some(&bound)));
        Ok(score.map(|score| Score { work: score.work.mul_f64(size as f64 / few as f64), ..score }))
    }

    fn variant(&mut self, point: &Point) -> Result<Option<Variant>> {
        if !self.variants.contains_key(point) {
            let Tuner { space, build, jury: Jury { settings, stop, .. }, .. } = self.tuner;
            let variant = space.variant(point)?;
            if let Some(variant) = &variant {
                build(variant)?;
                variant.prepare(&self.tuner.kinds(), settings.timeout(), stop)?;
            }
            self.variants.insert(point.clone(), variant);
        }
        Ok(self.variants[point].clone())
    }

    /// For nodes no clock may decide anything, or the result could not be repeated.
    fn spent(&self) -> Duration {
        if self.tuner.jury.is_for_nodes { self.work } else { self.tuner.start.elapsed() }
    }

    fn is_over(&self) -> bool {
        self.spent() > self.tuner.jury.budget.mul_f64(SEARCHING) || self.tuner.jury.stop.requested()
    }
}

fn parts_in(point: &Point) -> usize {
    point.iter().filter(|&&option| option > 0).count()
}
