//! A buffered stream of bytes that can be looked into before it is consumed.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::sync::Arc;

/// The longest line, CSV record, JSON string or XML tag.
pub const LONGEST_LINE: usize = 16 << 20;

const READ_SIZE: usize = 64 << 10;

pub struct Input {
    bytes: Box<dyn Read + Send>,
    /// The file that `bytes` reads, if they are its own and need no decoding.
    file: Option<Arc<File>>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    consumed: u64,
    finished: bool,
}

/// An error whose text is ready to show after the file's name.
pub fn refusal(cause: impl Into<String>) -> io::Error {
    io::Error::other(cause.into())
}

pub fn too_long(what: &str) -> String {
    format!("{what} is longer than the limit of {} MiB", LONGEST_LINE >> 20)
}

impl Input {
    pub fn new(bytes: impl Read + Send + 'static) -> Self {
        let (bytes, buffer) = (Box::new(bytes), vec![0; 2 * READ_SIZE]);
        Self { bytes, file: None, buffer, start: 0, end: 0, consumed: 0, finished: false }
    }

    pub fn of_file(file: File) -> Self {
        let file = Arc::new(file);
        Self { file: Some(file.clone()), ..Self::new(file) }
    }

    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Adds to what is buffered. False at the end of the stream.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if self.buffer.len() - self.end < READ_SIZE {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            self.buffer.resize(self.buffer.len().max(self.end + READ_SIZE), 0);
        }
        while !self.finished {
            match self.bytes.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.finished = true,
                Ok(length) => {
                    self.end += length;
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    /// Buffers more while `undecided` holds. It asks for no more than it must: a person may be typing.
    pub fn peek_while(&mut self, undecided: impl Fn(&[u8]) -> bool) -> io::Result<&[u8]> {
        while self.buffered().len() < READ_SIZE && undecided(self.buffered()) && self.read_more()? {
        }
        Ok(self.buffered())
    }

    /// Buffers more until `find`, which sees each byte from `start` on once, gives a position. It
    /// returns that offset, or else where the stream ended or `LONGEST_LINE` was passed.
    #[inline]
    pub fn peek_until(
        &mut self,
        mut start: usize,
        mut find: impl FnMut(&[u8]) -> Option<usize>,
    ) -> io::Result<usize> {
        loop {
            if let Some(at) = find(&self.buffered()[start..]) {
                return Ok(start + at);
            }
            start = self.buffered().len();
            if start > LONGEST_LINE || !self.read_more()? {
                return Ok(start);
            }
        }
    }

    /// The file, and the offset in it of the next byte, if it can be read at any offset.
    pub fn place_in_file(&self) -> Option<(Arc<File>, u64)> {
        self.file.clone().map(|file| (file, self.consumed))
    }

    /// Passes over bytes of the file that were read some other way.
    pub fn skip_in_file(&mut self, length: u64) -> io::Result<()> {
        (self.start, self.end, self.finished) = (0, 0, false);
        self.consumed += length;
        let mut file = self.file.as_deref().ok_or_else(|| refusal("it is not a file"))?;
        file.seek(SeekFrom::Start(self.consumed)).map(drop)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.peek_while(<[u8]>::is_empty)
    }

    fn consume(&mut self, length: usize) {
        self.start += length;
        self.consumed += length as u64;
    }
}
