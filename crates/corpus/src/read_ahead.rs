//! Parsing a plain file on many threads.
//!
//! Where lines of one length follow each other, every batch of them starts at a known offset. So
//! any thread of the reader's rayon pool can parse a later batch, on the guess that such lines go
//! on. The reader takes the batches in order, and reads line by line again from the first that is
//! not plain.

use std::collections::VecDeque;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, OnceLock};

use solver::grid::{CELLS, Puzzle, parse_plain_lines};

use super::text::PlainRun;
use super::{BATCH, Contents};

pub struct PlainBatch {
    pub puzzles: Vec<Puzzle>,
    pub contents: Contents,
}

/// A batch that one thread parses, and that any other waits for.
struct PendingBatch {
    run: PlainRun,
    number: u64,
    digest: bool,
    /// It holds `None` if the lines are not plain, or once they are taken.
    parsed: OnceLock<Mutex<Option<PlainBatch>>>,
}

pub struct ReadAhead {
    run: PlainRun,
    digest: bool,
    batches_taken: u64,
    ahead: VecDeque<Arc<PendingBatch>>,
}

impl ReadAhead {
    pub fn start(run: PlainRun, digest: bool) -> Self {
        Self { run, digest, batches_taken: 0, ahead: VecDeque::new() }
    }

    pub fn next_batch(&mut self) -> Option<PlainBatch> {
        let helpers = rayon::current_thread_index().map_or(0, |_| rayon::current_num_threads());
        while self.ahead.len() <= helpers {
            let number = self.batches_taken + self.ahead.len() as u64;
            let (run, digest, parsed) = (self.run.clone(), self.digest, OnceLock::new());
            let pending = Arc::new(PendingBatch { run, number, digest, parsed });
            if !self.ahead.is_empty() {
                let pending = Arc::downgrade(&pending);
                rayon::spawn_fifo(move || _ = pending.upgrade().as_deref().map(PendingBatch::fill));
            }
            self.ahead.push_back(pending);
        }
        let batch = self.ahead.pop_front()?.fill().lock().ok()?.take()?;
        self.batches_taken += 1;
        Some(batch)
    }

    pub fn lines_taken(&self) -> u64 {
        self.batches_taken * BATCH as u64
    }
}

impl PendingBatch {
    fn fill(&self) -> &Mutex<Option<PlainBatch>> {
        self.parsed.get_or_init(|| Mutex::new(self.parse()))
    }

    /// Reads in small pieces, which are parsed while they are still in the nearest caches.
    fn parse(&self) -> Option<PlainBatch> {
        const PIECE: usize = 512;
        let PlainRun { file, offset, line_end } = &self.run;
        let stride = CELLS + line_end.len();
        let mut buffer = [0; PIECE * (CELLS + "\r\n".len())];
        let bytes = &mut buffer[..PIECE * stride];
        let (mut puzzles, mut contents) = (Vec::with_capacity(BATCH), Contents::default());
        for first in (0..BATCH).step_by(PIECE) {
            let line = self.number * BATCH as u64 + first as u64;
            file.read_exact_at(bytes, offset + line * stride as u64).ok()?;
            if parse_plain_lines(bytes, line_end, PIECE, &mut puzzles) < PIECE {
                return None;
            }
            contents.append(Contents::of(&puzzles[first..], self.digest));
        }
        Some(PlainBatch { puzzles, contents })
    }
}
