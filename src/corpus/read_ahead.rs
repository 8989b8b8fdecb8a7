//! Parsing a plain file on many threads.
//!
//! Where lines of one length follow each other, every block of them starts at a known offset. So
//! any thread can read and parse a later block, on the guess that the run goes on. The reader takes
//! the blocks in order, and goes back to reading line by line at the first that is not plain.

use std::collections::VecDeque;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::text::PlainRun;
use super::{BATCH, Contents, ReadOptions};
use crate::grid::{Puzzle, parse_plain_lines};

pub struct Block {
    pub puzzles: Vec<Puzzle>,
    pub contents: Contents,
}

/// A block that one thread fills in, and that any other waits for. It holds `None` if not plain.
type Slot = OnceLock<Mutex<Option<Block>>>;

struct Shared {
    run: PlainRun,
    digest: bool,
    /// The number of the first block that is not yet taken, and the slots from that one on.
    queue: Mutex<(u64, VecDeque<Arc<Slot>>)>,
}

pub struct ReadAhead {
    shared: Arc<Shared>,
    blocks_taken: u64,
}

/// Lets a thread that does not hold the reader parse for it.
#[derive(Clone, Default)]
pub struct Helper(Arc<Mutex<Weak<Shared>>>);

impl Helper {
    /// Parses one more block, unless `most` are already waiting.
    pub fn parse_ahead(&self, most: usize) {
        let Some(shared) = self.0.lock().ok().and_then(|shared| shared.upgrade()) else { return };
        let slot = Arc::<Slot>::default();
        let number = match shared.queue.lock().as_deref_mut() {
            Ok((first, slots)) if slots.len() < most => {
                slots.push_back(slot.clone());
                *first + slots.len() as u64 - 1
            }
            _ => return,
        };
        shared.fill(&slot, number);
    }
}

impl ReadAhead {
    pub fn start(run: PlainRun, ReadOptions { helper, digest, .. }: &ReadOptions) -> Self {
        let shared = Arc::new(Shared { run, digest: *digest, queue: Mutex::default() });
        *helper.0.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&shared);
        Self { shared, blocks_taken: 0 }
    }

    pub fn next_block(&mut self) -> Option<Block> {
        let slot = {
            let (first, slots) = &mut *self.shared.queue.lock().ok()?;
            *first += 1;
            slots.pop_front().unwrap_or_default()
        };
        let block = self.shared.fill(&slot, self.blocks_taken).lock().ok()?.take()?;
        self.blocks_taken += 1;
        Some(block)
    }

    pub fn lines_taken(&self) -> u64 {
        self.blocks_taken * BATCH as u64
    }
}

impl Shared {
    fn fill<'a>(&self, slot: &'a Slot, number: u64) -> &'a Mutex<Option<Block>> {
        slot.get_or_init(|| Mutex::new(self.parse(number)))
    }

    /// Reads in small pieces, which are parsed while they are still in the nearest caches.
    fn parse(&self, number: u64) -> Option<Block> {
        const PIECE: usize = 512;
        let PlainRun { file, offset, line_end } = &self.run;
        let stride = 81 + line_end.len();
        let mut buffer = [0; PIECE * 83];
        let bytes = &mut buffer[..PIECE * stride];
        let mut block = Block { puzzles: Vec::with_capacity(BATCH), contents: Contents::default() };
        for first in (0..BATCH).step_by(PIECE) {
            let line = number * BATCH as u64 + first as u64;
            file.read_exact_at(bytes, offset + line * stride as u64).ok()?;
            if parse_plain_lines(bytes, line_end, PIECE, &mut block.puzzles) < PIECE {
                return None;
            }
            block.contents.append(Contents::of(&block.puzzles[first..], self.digest));
        }
        Some(block)
    }
}
