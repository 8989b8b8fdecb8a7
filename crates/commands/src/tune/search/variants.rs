//! Making each variant once, if there is time to build and start it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use harness::variant::{Variant, build_all};
use messages::error::Result;
use results::record::Without;
use solver::Stop;
use solver::grid::Kind;

use super::space::Point;
use super::{MEASURING, Tuner};
use crate::{Label, Observer, Progress};

/// The variants that have been built and started.
pub struct Variants<'a> {
    tuner: &'a Tuner<'a>,
    pub made: BTreeMap<Point, Variant>,
    /// How long the latest build and the latest start took. The next are expected to take as long.
    building: Duration,
    pub starting: Duration,
}

impl<'a> Variants<'a> {
    pub fn new(tuner: &'a Tuner<'a>) -> Self {
        Self { tuner, made: BTreeMap::new(), building: Duration::ZERO, starting: Duration::ZERO }
    }

    /// It makes a new one only if that is likely to be ready by this share of the budget.
    pub fn get(&mut self, point: &Point, ready_by: f64) -> Result<Result<Variant, Without>> {
        let Tuner { space, meter, observer, .. } = self.tuner;
        if let Some(variant) = self.made.get(point) {
            return Ok(Ok(variant.clone()));
        }
        let Some(variant) = space.variant(point)? else { return Ok(Err(Without::NotAllowed)) };
        let builder = variant.outside().and_then(|outside| outside.builder());
        let needs_build = builder.is_some_and(|builder| !builder.is_built());
        let expected = self.starting + if needs_build { self.building } else { Duration::ZERO };
        if !variant.is_built_in() && meter.time_left(ready_by) <= expected {
            return Ok(Err(Without::NotTried));
        }

        let kinds: Vec<Kind> = meter.datasets.iter().map(|puzzles| puzzles[0].kind()).collect();
        let (began, stop) = (Instant::now(), meter.stop_at(MEASURING));
        // The others are built already. They are passed so that builds can be compared.
        let all = self.made.values().chain([&variant]);
        let ready = build_all(all, &WithStop(*observer, stop.clone())).and_then(|()| {
            let built = Instant::now();
            if needs_build {
                self.building = built - began;
            }
            variant.prepare(&kinds, meter.settings.timeout(), &stop)?;
            self.starting = built.elapsed();
            Ok(())
        });
        if ready.is_err() && meter.time_left(MEASURING).is_zero() {
            return Ok(Err(Without::NotTried));
        }
        ready?;
        self.made.insert(point.clone(), variant.clone());
        Ok(Ok(variant))
    }
}

/// An observer, for a part of the work that has a deadline of its own.
pub struct WithStop<'a>(pub &'a dyn Observer, pub Stop);

impl Observer for WithStop<'_> {
    fn tell(&self, label: Label, text: &str) {
        self.0.tell(label, text);
    }

    fn progress(&self, progress: Progress) {
        self.0.progress(progress);
    }

    fn stop(&self) -> Stop {
        self.1.clone()
    }
}
