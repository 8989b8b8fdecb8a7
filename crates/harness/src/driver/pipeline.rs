//! Jobs in, outputs out in the same order, on a rayon pool and in fixed memory.
//!
//! There is no reading or writing thread: each thread fetches its own job, and whichever completes
//! the next output delivers it. So `-j 1` really is one thread.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use corpus::error::{Error, Result};
use solver::Stop;

/// How many jobs for each thread may be finished while an earlier, slow one is not.
const WINDOW: u64 = 32;
const TICK: Duration = Duration::from_millis(50);

/// Where outputs end up.
pub trait Sink<T>: Send {
    fn accept(&mut self, output: T) -> Result<()>;

    /// Called twenty times a second, even while no output comes.
    fn tick(&mut self) -> Result<()> {
        Ok(())
    }
}

impl<T, F: FnMut(T) -> Result<()> + Send> Sink<T> for F {
    fn accept(&mut self, output: T) -> Result<()> {
        self(output)
    }
}

/// Each thread makes its own state, and then takes jobs from `next` and does `work` on them.
///
/// If `next` fails, the jobs before that are still delivered. After a `stop`, nothing more is.
/// It returns the time spent on what only one thread at a time can do.
pub fn in_parallel<State, Job, Output: Send>(
    threads: usize,
    stop: &Stop,
    new_state: impl Fn() -> State + Sync,
    next: impl FnMut(&State) -> Result<Option<Job>> + Send,
    work: impl Fn(&mut State, Job) -> Output + Sync,
    sink: &mut impl Sink<Output>,
) -> Result<Duration> {
    let inlet = Mutex::new(Inlet { next, issued: 0, ended: None, busy: Duration::ZERO });
    let outlet = Outlet::new(sink, threads, stop);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|cause| Error::new(format_args!("cannot start {threads} threads: {cause}")))?;
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let _running = Running(&outlet);
            let mut state = new_state();
            loop {
                // `next` may have left tasks in the pool, to be done outside its lock.
                while rayon::yield_now() == Some(rayon::Yield::Executed) {}
                let Some((number, job)) = lock(&inlet).issue(&state, stop) else { return };
                outlet.deliver(number, work(&mut state, job));
            }
        });
        outlet.tick_until_all_have_ended();
    });
    let (inlet, queue) = (lock(&inlet), lock(&outlet.queue));
    queue.result.clone().and(inlet.ended.clone().unwrap_or(Ok(())))?;
    Ok(inlet.busy + queue.busy)
}

/// A panic is passed on by the pool, after the other threads have been stopped.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Inlet<F> {
    next: F,
    issued: u64,
    ended: Option<Result<()>>,
    busy: Duration,
}

impl<F> Inlet<F> {
    fn issue<State, Job>(&mut self, state: &State, stop: &Stop) -> Option<(u64, Job)>
    where
        F: FnMut(&State) -> Result<Option<Job>>,
    {
        if self.ended.is_some() || stop.requested() {
            return None;
        }
        let start = Instant::now();
        let next = (self.next)(state);
        self.busy += start.elapsed();
        match next {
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

struct Outlet<'a, S, T> {
    queue: Mutex<Delivery<'a, S, T>>,
    has_room: Condvar,
    has_ended: Condvar,
    window: u64,
    stop: &'a Stop,
}

struct Delivery<'a, S, T> {
    sink: &'a mut S,
    delivered: u64,
    waiting: BTreeMap<u64, T>,
    threads_running: usize,
    result: Result<()>,
    busy: Duration,
}

impl<'a, S: Sink<T>, T> Outlet<'a, S, T> {
    fn new(sink: &'a mut S, threads: usize, stop: &'a Stop) -> Self {
        let queue = Mutex::new(Delivery {
            sink,
            delivered: 0,
            waiting: BTreeMap::new(),
            threads_running: threads,
            result: Ok(()),
            busy: Duration::ZERO,
        });
        Self {
            queue,
            has_room: Condvar::new(),
            has_ended: Condvar::new(),
            window: WINDOW * threads as u64,
            stop,
        }
    }

    /// Hands on all that is now in order, and waits if this output is far ahead of the rest.
    fn deliver(&self, number: u64, output: T) {
        let mut guard = lock(&self.queue);
        let (queue, start) = (&mut *guard, Instant::now());
        queue.waiting.insert(number, output);
        while !self.stop.requested()
            && let Some(output) = queue.waiting.remove(&queue.delivered)
        {
            queue.result = queue.sink.accept(output).inspect_err(|_| self.stop.request());
            queue.delivered += 1;
        }
        queue.busy += start.elapsed();
        self.has_room.notify_all();
        while number >= guard.delivered + self.window && !self.stop.requested() {
            guard =
                self.has_room.wait_timeout(guard, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn tick_until_all_have_ended(&self) {
        let mut queue = lock(&self.queue);
        while queue.threads_running > 0 {
            let waited = self.has_ended.wait_timeout(queue, TICK);
            let (guard, wait) = waited.unwrap_or_else(PoisonError::into_inner);
            queue = guard;
            if wait.timed_out() && !self.stop.requested() {
                queue.result = queue.sink.tick().inspect_err(|_| self.stop.request());
            }
        }
    }
}

/// Counts a thread out however it ends, and stops the others if it panics.
struct Running<'a, 'b, S, T>(&'a Outlet<'b, S, T>);

impl<S, T> Drop for Running<'_, '_, S, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop.request();
        }
        lock(&self.0.queue).threads_running -= 1;
        self.0.has_ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    #[test]
    fn others_pass_a_slow_job_and_all_before_an_error_arrive_in_order() {
        let (finished, mut jobs, mut delivered) = (AtomicU64::new(0), 0..500, Vec::new());
        let next = |_: &()| jobs.next().map(Some).ok_or(Error::new("damage"));
        // Job 0 finishes only once twenty later ones have.
        let work = |_: &mut (), job: u64| {
            while job == 0 && finished.load(Ordering::SeqCst) < 20 {
                std::thread::yield_now();
            }
            finished.fetch_add(1, Ordering::SeqCst);
            job
        };
        let mut sink = |job| {
            delivered.push(job);
            Ok(())
        };
        let result = in_parallel(3, &Stop::default(), || (), next, work, &mut sink);
        assert_eq!(result.unwrap_err().to_string(), "damage");
        assert_eq!(delivered, (0..500).collect::<Vec<_>>());
    }
}
