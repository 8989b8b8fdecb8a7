//! From a file's bytes to its text: compression is undone, a byte order mark is followed, and
//! other formats are refused by name.

use std::io;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression::Compression;
use super::input::{Input, refusal};

const MAX_LAYERS: usize = 4;
/// How much of a file's start decides what it is. A tar file's mark ends here.
const HEAD: usize = 262;

const UNPACK: &str = "unpack it first, or pipe it in";
const EXPORT: &str = "save it as CSV";
const IN_PYTHON: &str =
    "load it in Python and pass it to the package `dokubench`, or save it as CSV";
const TEXT: &str = "puzzles are read from text";

/// The offset and bytes of a mark, the name of its format, and the cure.
const REFUSED: &[(usize, &[u8], &str, &str)] = &[
    (0, b"\xd0\xcf\x11\xe0", "an Excel workbook or Office document", EXPORT),
    (0, b"PK\x03\x04", "a zip file or workbook inside another archive", UNPACK),
    (0, b"BZh", "a bzip2 file", UNPACK),
    (0, b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (0, b"Rar!\x1a", "a RAR archive", UNPACK),
    (257, b"ustar", "a tar archive", UNPACK),
    (0, b"PAR1", "a Parquet file", IN_PYTHON),
    (0, b"\x93NUMPY", "a NumPy array", IN_PYTHON),
    (0, b"SQLite format 3", "an SQLite database", EXPORT),
    (0, b"%PDF", "a PDF document", TEXT),
    (0, b"\x89PNG", "a PNG image", TEXT),
    (0, b"\xff\xd8\xff", "a JPEG image", TEXT),
    (0, b"\xff\xfe\0\0", "UTF-32 text", "save it as UTF-8"),
    (0, b"\0\0\xfe\xff", "UTF-32 text", "save it as UTF-8"),
];

pub const BINARY: &str =
    "binary data, or UTF-16 without a byte order mark; if it is text, save it as UTF-8";

pub fn decode(mut input: Input) -> io::Result<Input> {
    for _ in 0..=MAX_LAYERS {
        let head = input.peek_while(|head| head.len() < 4 || first_line(head).is_none())?;
        if let Some(compression) = Compression::of(head) {
            input = compression.undo(input);
            continue;
        }
        let head = first_line(head).unwrap_or(head);
        let marked = |&&(at, mark, ..): &&(usize, &[u8], _, _)| {
            head.get(at..).is_some_and(|rest| rest.starts_with(mark))
        };
        if let Some((_, _, name, cure)) = REFUSED.iter().find(marked) {
            return Err(refusal(format!("this is {name}, which is not supported; {cure}")));
        }
        let has_mark = Encoding::for_bom(head).is_some();
        if !has_mark && head.contains(&0) {
            return Err(refusal(format!("this is {BINARY}")));
        }
        // The XML parser takes only valid UTF-8, so legacy bytes must be replaced for it.
        let is_xml = starts_xml(input.peek_while(|head| head.trim_ascii().is_empty())?);
        if !has_mark && !is_xml {
            // The decoder would change nothing, and would keep threads from sharing a plain file.
            return Ok(input);
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(is_xml.then_some(UTF_8)).utf8_passthru(true).strip_bom(true);
        return Ok(Input::new(decoder.build(input)));
    }
    Err(refusal(format!("it has more than {MAX_LAYERS} layers of compression")))
}

/// The bytes up to a line end, but at least four and at most `HEAD`. `None` if more are needed.
fn first_line(head: &[u8]) -> Option<&[u8]> {
    let length = memchr::memchr2(b'\n', b'\r', head).map_or(HEAD, |end| (end + 1).clamp(4, HEAD));
    head.get(..length)
}

pub fn starts_xml(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"<")
}
