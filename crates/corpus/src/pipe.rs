//! Reading a pipe or terminal without being stuck there when a stop is requested.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use solver::Stop;

pub struct Pipe {
    /// `None` for standard input.
    path: Option<PathBuf>,
    file: Option<File>,
    stop: Stop,
}

impl Pipe {
    pub fn new(path: Option<PathBuf>, stop: &Stop) -> Self {
        Self { path, file: None, stop: stop.clone() }
    }
}

/// An ordinary open of a FIFO waits for a writer, and no signal ends that wait.
fn open_at_once(path: &Path) -> io::Result<File> {
    let file =
        rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK, Mode::empty())?;
    rustix::fs::fcntl_setfl(&file, OFlags::empty())?;
    Ok(file.into())
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = match (&mut self.file, &self.path) {
            (Some(file), _) => file,
            (slot, Some(path)) => slot.insert(open_at_once(path)?),
            (slot, None) => slot.insert(io::stdin().as_fd().try_clone_to_owned()?.into()),
        };
        let wait = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        while !self.stop.requested() {
            match poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&wait)) {
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                _ => return file.read(buffer),
            }
        }
        Err(io::Error::other("interrupted"))
    }
}
