//! Jobs in, outputs out in the same order, on a rayon pool and in fixed memory.
//!
//! There is no reading or writing thread: each thread fetches its own job, and whichever completes
//! the next output delivers it. So `-j 1` really is one thread.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::{Duration, Instant};

use messages::error::{Error, Result};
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

/// Each thread makes its own state, and then takes the next of the `jobs` and does `work` on them.
pub fn in_parallel<State, Job, Output: Send>(
    threads: usize,
    stop: &Stop,
    new_state: impl Fn() -> State + Sync,
    mut jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(&mut State, Job) -> Output + Sync,
    sink: &mut dyn Sink<Output>,
) -> Result<()> {
    poll_in_parallel(threads, stop, new_state, |_| Ok(Poll::Ready(jobs.next())), work, sink)
        .map(drop)
}

/// As `in_parallel`, but the next job depends on the thread, which may be told to ask again later.
///
/// If `next` fails, the jobs before that are still delivered. After a `stop`, nothing more is.
/// It returns the time spent on what only one thread at a time can do.
pub fn poll_in_parallel<State, Job, Output: Send>(
    threads: usize,
    stop: &Stop,
    new_state: impl Fn() -> State + Sync,
    next: impl FnMut(&mut State) -> Result<Poll<Option<Job>>> + Send,
    work: impl Fn(&mut State, Job) -> Output + Sync,
    sink: &mut dyn Sink<Output>,
) -> Result<Duration> {
    let inlet = Mutex::new(Inlet { next, issued: 0, ended: None, busy: Duration::ZERO });
    let (waiting, busy) = (VecDeque::new(), Duration::ZERO);
    let queue = Mutex::new(Delivery { sink, delivered: 0, waiting, result: Ok(()), busy });
    let outlet = Outlet { queue, has_room: Condvar::new(), window: WINDOW * threads as u64, stop };
    let work_until_done = || {
        let mut state = new_state();
        loop {
            // `next` may have left tasks in the pool, to be done outside its lock.
            while rayon::yield_now() == Some(rayon::Yield::Executed) {}
            let issued = lock(&inlet).issue(&mut state, stop);
            match issued {
                Poll::Ready(Some((number, job))) => outlet.deliver(number, work(&mut state, job)),
                Poll::Ready(None) => return,
                Poll::Pending => std::thread::sleep(TICK),
            }
        }
    };
    on_each_thread(threads, stop, &work_until_done, &|| outlet.tick())?;
    let (inlet, queue) = (lock(&inlet), lock(&outlet.queue));
    queue.result.clone().and(inlet.ended.clone().unwrap_or(Ok(())))?;
    Ok(inlet.busy + queue.busy)
}

/// It is not generic, so that the pool's code is compiled once.
fn on_each_thread(
    threads: usize,
    stop: &Stop,
    work: &(dyn Fn() + Sync),
    tick: &dyn Fn(),
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool =
        pool.map_err(|cause| Error::new(format_args!("cannot start {threads} threads: {cause}")))?;
    let (running, caller) = (AtomicUsize::new(pool.current_num_threads()), std::thread::current());
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let ending = catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| stop.request());
            if running.fetch_sub(1, Ordering::SeqCst) == 1 {
                caller.unpark();
            }
            ending.unwrap_or_else(|panic| resume_unwind(panic));
        });
        std::thread::park_timeout(TICK);
        while running.load(Ordering::SeqCst) > 0 {
            tick();
            std::thread::park_timeout(TICK);
        }
    });
    Ok(())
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
    fn issue<State, Job>(&mut self, state: &mut State, stop: &Stop) -> Poll<Option<(u64, Job)>>
    where
        F: FnMut(&mut State) -> Result<Poll<Option<Job>>>,
    {
        if self.ended.is_some() || stop.requested() {
            return Poll::Ready(None);
        }
        let start = Instant::now();
        let next = (self.next)(state);
        self.busy += start.elapsed();
        match next {
            Ok(Poll::Pending) => return Poll::Pending,
            Ok(Poll::Ready(Some(job))) => {
                self.issued += 1;
                return Poll::Ready(Some((self.issued - 1, job)));
            }
            // A stop shows up as an error in whatever was being read.
            Err(error) if !stop.requested() => self.ended = Some(Err(error)),
            _ => self.ended = Some(Ok(())),
        }
        Poll::Ready(None)
    }
}

struct Outlet<'a, T> {
    queue: Mutex<Delivery<'a, T>>,
    has_room: Condvar,
    window: u64,
    stop: &'a Stop,
}

struct Delivery<'a, T> {
    sink: &'a mut dyn Sink<T>,
    delivered: u64,
    /// A place for each output from the next to be delivered on.
    waiting: VecDeque<Option<T>>,
    result: Result<()>,
    busy: Duration,
}

impl<T> Outlet<'_, T> {
    /// Hands on all that is now in order, and waits if this output is far ahead of the rest.
    fn deliver(&self, number: u64, output: T) {
        let mut guard = lock(&self.queue);
        let (queue, start) = (&mut *guard, Instant::now());
        let at = (number - queue.delivered) as usize;
        queue.waiting.resize_with(queue.waiting.len().max(at + 1), || None);
        queue.waiting[at] = Some(output);
        while !self.stop.requested()
            && let Some(output) = queue.waiting.front_mut().and_then(Option::take)
        {
            queue.waiting.pop_front();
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

    fn tick(&self) {
        let mut queue = lock(&self.queue);
        if !self.stop.requested() {
            queue.result = queue.sink.tick().inspect_err(|_| self.stop.request());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn others_pass_a_slow_job_and_all_before_an_error_arrive_in_order() {
        let (finished, mut jobs, mut delivered) = (AtomicUsize::new(0), 0..500, Vec::new());
        let next =
            |_: &mut ()| jobs.next().map(|job| Poll::Ready(Some(job))).ok_or(Error::new("damage"));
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
        let result = poll_in_parallel(3, &Stop::default(), || (), next, work, &mut sink);
        assert_eq!(result.unwrap_err().to_string(), "damage");
        assert_eq!(delivered, (0..500).collect::<Vec<_>>());
    }
}
