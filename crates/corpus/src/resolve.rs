//! From what a user typed to named datasets: labels, folders, zip files and pipes.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use solver::Stop;
use tempfile::NamedTempFile;

use super::{Archive, Builtin, Origin, Source};
use crate::error::{Context, Result, bail};
use crate::words::printable;

/// A dataset with the parts that its name can be made from: folders first, its own name last.
struct Found {
    parts: Vec<String>,
    shown: usize,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subfolders {
    Skip,
    Read,
}

/// With `pooled`, each folder or zip file is one dataset. Otherwise each of its files is.
pub fn resolve(arguments: &[impl AsRef<OsStr>], pooled: bool, stop: &Stop) -> Result<Vec<Source>> {
    resolve_with(arguments, pooled, Subfolders::Skip, stop)
}

pub fn resolve_with(
    arguments: &[impl AsRef<OsStr>],
    pooled: bool,
    subfolders: Subfolders,
    stop: &Stop,
) -> Result<Vec<Source>> {
    check_stdin_once(arguments)?;
    let mut all = Vec::new();
    for argument in arguments {
        let (label, path) = split_label(argument.as_ref());
        let mut found = expand(path, subfolders, stop)?;
        let is_several = path.is_dir() || matches!(found[0].origin, Origin::Member { .. });
        if pooled && is_several {
            let own =
                if path == Path::new("-") { vec!["stdin".to_owned()] } else { parts_of(path) };
            let parts = if own.is_empty() { vec![path.display().to_string()] } else { own };
            found = vec![Found { parts, shown: 1, origin: pool_of(path, found) }];
        }
        if let Some(label) = label {
            let alone = found.len() == 1;
            for dataset in &mut found {
                let own = dataset.parts.split_off(dataset.parts.len() - 1).concat();
                dataset.parts = vec![if alone { label.clone() } else { format!("{label}/{own}") }];
            }
        }
        all.append(&mut found);
    }
    Ok(name(all))
}

pub fn check_stdin_once(arguments: &[impl AsRef<OsStr>]) -> Result<()> {
    let paths = arguments.iter().map(|argument| split_label(argument.as_ref()).1);
    if paths.filter(|&path| path == Path::new("-")).count() > 1 {
        bail!("standard input (`-`) can be given only once");
    }
    Ok(())
}

/// The files of a folder or zip file, as one dataset.
pub fn pool(path: &Path, stop: &Stop) -> Result<Origin> {
    Ok(pool_of(path, expand(path, Subfolders::Skip, stop)?))
}

fn pool_of(path: &Path, files: Vec<Found>) -> Origin {
    let parts = files.into_iter().map(|file| Source::new(String::new(), file.origin));
    Origin::Pool { path: path.to_owned(), parts: parts.collect() }
}

fn split_label(argument: &OsStr) -> (Option<String>, &Path) {
    let bytes = argument.as_bytes();
    match memchr::memchr(b'=', bytes) {
        Some(at) if at > 0 && fs::symlink_metadata(argument).is_err() => {
            let label = String::from_utf8_lossy(&bytes[..at]).into_owned();
            (Some(label), Path::new(OsStr::from_bytes(&bytes[at + 1..])))
        }
        _ => (None, Path::new(argument)),
    }
}

fn expand(path: &Path, subfolders: Subfolders, stop: &Stop) -> Result<Vec<Found>> {
    let text = path.to_string_lossy();
    if text.starts_with(Builtin::PREFIX) {
        let origin = Origin::Builtin(Builtin::named(&text)?);
        return Ok(vec![Found { parts: vec![text.into_owned()], shown: 1, origin }]);
    }
    if text == "-" {
        return expand_pipe(Path::new("stdin"), Origin::pipe(None, stop));
    }
    let kind = fs::metadata(path).cannot("read", path)?;
    if kind.is_file() {
        return expand_file(path);
    }
    if !kind.is_dir() {
        return expand_pipe(path, Origin::pipe(Some(path.to_owned()), stop));
    }
    let files = files_in(path, subfolders)?;
    if files.is_empty() {
        bail!("{}: no puzzles: the folder has no files to read", path.display());
    }
    let found =
        files.iter().map(|file| expand(file, subfolders, stop)).collect::<Result<Vec<_>>>()?;
    Ok(found.into_iter().flatten().collect())
}

fn files_in(folder: &Path, subfolders: Subfolders) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
    let (mut paths, mut files): (Vec<PathBuf>, _) = (entries.cannot("read", folder)?, Vec::new());
    paths.sort();
    for path in paths.into_iter().filter(|path| is_dataset(path)) {
        // This fails on a loop of links, and so ends it.
        if !fs::metadata(&path).cannot("read", &path)?.is_dir() {
            files.push(path);
        } else if subfolders == Subfolders::Read {
            files.extend(files_in(&path, subfolders)?);
        }
    }
    Ok(files)
}

fn is_dataset(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.') && !name.to_uppercase().starts_with("README")
}

fn is_zip(head: &[u8]) -> bool {
    // A member, an empty archive, and the two marks of an archive that was ready to be split.
    [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00"]
        .iter()
        .any(|mark| head.starts_with(*mark))
}

fn expand_file(path: &Path) -> Result<Vec<Found>> {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(4).read_to_end(&mut head)).cannot("read", path)?;
    if is_zip(&head) {
        return expand_zip(path, None);
    }
    Ok(vec![Found { parts: parts_of(path), shown: 1, origin: Origin::File(path.to_owned()) }])
}

/// A zip file's index is at its end, so one that comes down a pipe goes to a temporary file first.
fn expand_pipe(path: &Path, origin: Origin) -> Result<Vec<Found>> {
    if let Origin::Pipe { input, terminal: false, .. } = &origin
        && let Ok(mut input) = input.lock()
        && let Some(input) = input.as_mut()
        && is_zip(input.peek_while(|head| head.len() < 4).cannot("read", path)?)
    {
        let mut spool = NamedTempFile::new().cannot("make a temporary copy of", path)?;
        io::copy(input, &mut spool).cannot("make a temporary copy of", path)?;
        return expand_zip(path, Some(spool));
    }
    Ok(vec![Found { parts: parts_of(path), shown: 1, origin }])
}

fn expand_zip(path: &Path, spool: Option<NamedTempFile>) -> Result<Vec<Found>> {
    let archive = Archive::new(path, spool);
    let mut members = archive.names().cannot("read the damaged or cut-off zip file", path)?;
    if members.iter().any(|member| member == "[Content_Types].xml" || member == "mimetype") {
        bail!(
            "{}: workbooks and documents are not supported; save the sheet as CSV",
            path.display()
        );
    }
    let is_hidden = |part: &str| part.starts_with('.') && part != "." && part != "..";
    members.retain(|member| {
        !member.ends_with('/') && !member.split('/').any(is_hidden) && is_dataset(Path::new(member))
    });
    members.sort();
    if members.is_empty() {
        bail!("{}: no puzzles: the zip file has no members to read", path.display());
    }
    let found = members.into_iter().map(|member| {
        let parts =
            parts_of(path).into_iter().chain(member.split('/').map(str::to_owned)).collect();
        let origin = Origin::Member { archive: archive.clone(), member };
        Found { parts, shown: 1, origin }
    });
    Ok(found.collect())
}

fn parts_of(path: &Path) -> Vec<String> {
    let parts = path.iter().map(|part| part.to_string_lossy().into_owned());
    parts.filter(|part| part != "/" && part != ".").collect()
}

/// Lengthens names with folders until they differ, and numbers those that still do not.
fn name(mut all: Vec<Found>) -> Vec<Source> {
    let name_of = |found: &Found| found.parts[found.parts.len() - found.shown..].join("/");
    loop {
        let mut paths: HashMap<String, HashSet<&[String]>> = HashMap::new();
        for found in &all {
            paths.entry(name_of(found)).or_default().insert(&found.parts);
        }
        let grows =
            |found: &Found| found.shown < found.parts.len() && paths[&name_of(found)].len() > 1;
        let growing: Vec<usize> = (0..all.len()).filter(|&at| grows(&all[at])).collect();
        if growing.is_empty() {
            break;
        }
        growing.into_iter().for_each(|i| all[i].shown += 1);
    }
    let mut taken = HashSet::new();
    let sources = all.into_iter().map(|found| {
        let plain = printable(&name_of(&found));
        let (mut name, mut copy) = (plain.clone(), 1);
        while !taken.insert(name.clone()) {
            copy += 1;
            name = format!("{plain} ({copy})");
        }
        Source::new(name, found.origin)
    });
    sources.collect()
}
