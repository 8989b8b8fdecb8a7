//! gzip, xz and zstd. Each may have several parts, as `cat` and parallel compressors make them.

use std::io::{self, BufRead, Read};

use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::input::{Input, refusal};

/// What a decoder may keep of the text before. `xz -9` needs 64 MiB, and `zstd --long` 128.
const LARGEST_WINDOW_MIB: u32 = 256;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Xz,
    Zstd,
}

impl Compression {
    /// By a file's first four bytes.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', ..] => Some(Self::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn undo(self, input: Input) -> Input {
        match self {
            Self::Gzip => Input::new(Explained(Gzip(MultiGzDecoder::new(input)))),
            Self::Xz => Input::new(Explained(XzReader::new_mem_limit(
                input,
                true,
                (LARGEST_WINDOW_MIB + 1) << 10,
            ))),
            Self::Zstd => {
                let mut frame = FrameDecoder::new();
                frame.set_max_window_size(u64::from(LARGEST_WINDOW_MIB) << 20);
                Input::new(Explained(Zstd { input, frame }))
            }
        }
    }
}

/// Puts a decoder's errors into plain words.
pub struct Explained<R>(pub R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => refusal("the compressed file ends early"),
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                refusal(format!("the compressed file is damaged: {error}"))
            }
            io::ErrorKind::OutOfMemory => refusal(format!(
                "its compression window is over the limit of {LARGEST_WINDOW_MIB} MiB; unpack it first"
            )),
            _ => error,
        })
    }
}

/// The crate takes the zeros that fill a tape's or a disk's last block for a damaged header.
struct Gzip(MultiGzDecoder<Input>);

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).or_else(|error| {
            // With nothing left, the header may be one that was cut off.
            let is_padding = self.0.header().is_none()
                && !self.0.get_mut().fill_buf()?.is_empty()
                && self.0.get_mut().bytes().all(|byte| matches!(byte, Ok(0)));
            if is_padding { Ok(0) } else { Err(error) }
        })
    }
}

/// The crate's own reader stops after one frame, and leaves the checksum to its caller.
struct Zstd {
    input: Input,
    frame: FrameDecoder,
}

impl Read for Zstd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { input, frame } = self;
        while frame.can_collect() == 0 {
            let stated = frame.get_checksum_from_data();
            let step = if !frame.is_finished() {
                frame.decode_blocks(&mut *input, BlockDecodingStrategy::UptoBlocks(1)).map(drop)
            } else if stated.is_some() && stated != frame.get_calculated_checksum() {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    "a checksum does not match",
                ));
            } else if input.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                frame.reset(&mut *input)
            };
            match step {
                Ok(()) => {}
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => drop(io::copy(&mut input.take(length.into()), &mut io::sink())?),
                Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                    return Err(io::ErrorKind::OutOfMemory.into());
                }
                Err(_) if input.fill_buf()?.is_empty() => {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                Err(cause) => {
                    return Err(io::Error::new(io::ErrorKind::InvalidData, cause.to_string()));
                }
            }
        }
        frame.read(buffer)
    }
}
