//! Jobs in, results out in the same order, on a rayon pool and in fixed memory.
//!
//! There is no reading or writing thread: each thread fetches its own job, and whichever completes
//! the next result delivers it. So `-j 1` really is one thread.

use std::collections::BTreeMap;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::corpus::Helper;
use crate::error::{Error, Result};
use crate::solver::Stop;

/// How many jobs for each thread may be finished while an earlier, slow one is not.
const WINDOW: u64 = 32;
const TICK: Duration = Duration::from_millis(50);

/// One thread's part.
pub trait Stage {
    type Job;
    type Output: Send;

    fn work(&mut self, job: Self::Job) -> Self::Output;
}

pub struct Pipeline<'a> {
    pub threads: usize,
    /// Ends the pipeline early. Results that are not whole by then are dropped.
    pub stop: &'a Stop,
    pub helper: &'a Helper,
}

struct Source<F> {
    next: F,
    issued: u64,
    ended: Option<Result<()>>,
}

struct Sink<F, T> {
    deliver: F,
    delivered: u64,
    waiting: BTreeMap<u64, T>,
    result: Result<()>,
}

/// A panic is passed on by the pool, after the other threads have been stopped.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.request();
        }
    }
}

impl Pipeline<'_> {
    /// If `next` fails, the jobs before that are still delivered. `tick` runs on this thread.
    pub fn run<S: Stage>(
        &self,
        next: impl FnMut() -> Result<Option<S::Job>> + Send,
        new_stage: impl Fn() -> S + Sync,
        deliver: impl FnMut(S::Output) -> Result<()> + Send,
        mut tick: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let &Self { threads, stop, helper } = self;
        let source = Mutex::new(Source { next, issued: 0, ended: None });
        let sink =
            Mutex::new(Sink { deliver, delivered: 0, waiting: BTreeMap::new(), result: Ok(()) });
        let room = Condvar::new();
        let serve = || {
            let _guard = StopOnPanic(stop);
            let mut stage = new_stage();
            loop {
                helper.parse_ahead(threads);
                let Some((number, job)) = lock(&source).issue(stop) else { return };
                let output = stage.work(job);
                let mut sink = lock(&sink);
                sink.accept(number, output, stop);
                room.notify_all();
                while number >= sink.delivered + WINDOW * threads as u64 && !stop.requested() {
                    sink = room.wait_timeout(sink, TICK).unwrap_or_else(PoisonError::into_inner).0;
                }
            }
        };

        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool
            .map_err(|cause| Error::new(format_args!("cannot start {threads} threads: {cause}")))?;
        let ticked = pool.in_place_scope(|scope| {
            let (running, finished) = channel::<()>();
            for running in vec![running; threads] {
                scope.spawn(|_| (serve(), drop(running)).0);
            }
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                tick().inspect_err(|_| stop.request())?;
            }
            Ok(())
        });
        let (written, read) = (lock(&sink).result.clone(), lock(&source).ended.take());
        ticked.and(written).and(read.unwrap_or(Ok(())))
    }
}

impl<J, F: FnMut() -> Result<Option<J>>> Source<F> {
    fn issue(&mut self, stop: &Stop) -> Option<(u64, J)> {
        if self.ended.is_some() || stop.requested() {
            return None;
        }
        match (self.next)() {
            Ok(Some(job)) => {
                self.issued += 1;
                return Some((self.issued - 1, job));
            }
            // A stop shows up as an error in whatever was being read.
            Err(error) if !stop.requested() => self.ended = Some(Err(error)),
            _ => self.ended = Some(Ok(())),
        }
        None
    }
}

impl<T, F: FnMut(T) -> Result<()>> Sink<F, T> {
    fn accept(&mut self, number: u64, output: T, stop: &Stop) {
        if stop.requested() {
            return;
        }
        self.waiting.insert(number, output);
        while self.result.is_ok()
            && let Some(output) = self.waiting.remove(&self.delivered)
        {
            self.result = (self.deliver)(output).inspect_err(|_| stop.request());
            self.delivered += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    /// Job 0 finishes only once twenty later ones have.
    struct SlowFirst<'a>(&'a AtomicU64);

    impl Stage for SlowFirst<'_> {
        type Job = u64;
        type Output = u64;

        fn work(&mut self, job: u64) -> u64 {
            while job == 0 && self.0.load(Ordering::SeqCst) < 20 {
                std::thread::yield_now();
            }
            self.0.fetch_add(1, Ordering::SeqCst);
            job
        }
    }

    #[test]
    fn others_pass_a_slow_job_and_all_before_an_error_arrive_in_order() {
        let (finished, mut jobs, mut delivered) = (AtomicU64::new(0), 0..500, Vec::new());
        let result = Pipeline { threads: 3, stop: &Stop::default(), helper: &Helper::default() }
            .run(
                || jobs.next().map(Some).ok_or(Error::new("damage")),
                || SlowFirst(&finished),
                |job| {
                    delivered.push(job);
                    Ok(())
                },
                || Ok(()),
            );
        assert_eq!(result.unwrap_err().to_string(), "damage");
        assert_eq!(delivered, (0..500).collect::<Vec<_>>());
    }
}
