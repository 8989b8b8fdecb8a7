//! A digest of what is really run, by which two builds are told apart.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use object::{Object, ObjectSection, SectionKind};
use xxhash_rust::xxh3::Xxh3;

use crate::builds::files_below;

/// Java is given a folder of classes, and any folder could be that. This bounds the search.
const MAX_FILES_LOOKED_AT: usize = 10_000;

/// Each word of a command, and each word inside a word, as a command for `sh -c` has them.
pub fn pieces_of(words: &[OsString]) -> Vec<PathBuf> {
    let pieces = words.iter().flat_map(|word| {
        let text = word.to_string_lossy();
        let inner = shell_words::split(&text).unwrap_or_default();
        let is_whole = inner.len() < 2 || Path::new(word).exists();
        if is_whole { vec![word.into()] } else { inner.into_iter().map(PathBuf::from).collect() }
    });
    pieces.collect()
}

/// The files that a word stands for in `directory`.
pub fn files_named(word: &Path, directory: &Path) -> Vec<PathBuf> {
    let path = directory.join(word);
    if path.is_dir() && !word.as_os_str().is_empty() {
        let files = files_below(&path).take(MAX_FILES_LOOKED_AT);
        files.filter(|file| file.extension().is_some_and(|ending| ending == "class")).collect()
    } else {
        Vec::from_iter(path.is_file().then_some(path))
    }
}

/// A word that names files counts by their contents, and any other by itself. `build_folder` differs from
/// build to build, so its path does not count.
pub fn digest_of(words: &[PathBuf], directory: &Path, build_folder: Option<&Path>) -> String {
    let (mut hasher, folder) =
        (Xxh3::new(), build_folder.map(|folder| folder.as_os_str().as_encoded_bytes()));
    let mut add = |bytes: &[u8]| {
        let mut start = 0;
        for (at, length) in folder.iter().flat_map(|folder| {
            memchr::memmem::find_iter(bytes, folder).map(|at| (at, folder.len()))
        }) {
            hasher.update(&bytes[start..at]);
            start = at + length;
        }
        hasher.update(&bytes[start..]);
        hasher.update(b"\0");
    };
    let mut files: Vec<Vec<PathBuf>> =
        words.iter().map(|word| files_named(word, directory)).collect();
    // Otherwise the program is an interpreter, which may differ between machines.
    if let Some(program) = words.first().filter(|_| files.iter().all(Vec::is_empty)) {
        files[0].extend(on_path(program));
    }
    for (word, files) in words.iter().zip(files) {
        if files.is_empty() {
            add(word.as_os_str().as_encoded_bytes());
        }
        // The libraries beside an installed program may differ between machines.
        let is_own =
            word.is_relative() || build_folder.is_some_and(|folder| word.starts_with(folder));
        let libraries =
            is_own.then(|| libraries_beside(&directory.join(word))).flatten().unwrap_or_default();
        for bytes in files.iter().chain(&libraries).filter_map(|file| std::fs::read(file).ok()) {
            loaded_parts(&bytes).unwrap_or(vec![&bytes]).into_iter().for_each(&mut add);
        }
    }
    format!("{:016x}", hasher.digest())
}

/// The shared libraries in a file's folder whose names it holds, and which it may therefore load.
fn libraries_beside(file: &Path) -> Option<Vec<PathBuf>> {
    let (bytes, own) = (std::fs::read(file).ok()?, file.canonicalize().ok()?);
    let is_named = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.split('.').skip(1).any(|ending| ending == "so" || ending == "dylib")
            && memchr::memmem::find(&bytes, name.as_bytes()).is_some()
            && path.canonicalize().is_ok_and(|path| path != own)
    };
    let paths = file.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
    let mut libraries = Vec::from_iter(paths.filter(is_named));
    libraries.sort();
    Some(libraries)
}

pub fn on_path(program: &Path) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

/// The sections of a program or library, less those that say where and when it was built. `None` for
/// any other file, or one that has more appended to it, as a packed script has.
fn loaded_parts(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    const MAX_FOR_HEADERS: u64 = 1 << 16;
    let file = object::File::parse(bytes).ok()?;
    let end = file
        .sections()
        .filter_map(|section| section.file_range())
        .map(|(start, length)| start + length)
        .max()?;
    let loaded = file
        .sections()
        .filter(|section| section.address() != 0 && section.kind() != SectionKind::Note);
    let parts = loaded
        .filter(|section| section.name() != Ok(".gnu_debuglink"))
        .map(|section| section.data().ok());
    parts.collect::<Option<_>>().filter(|_| bytes.len() as u64 <= end + MAX_FOR_HEADERS)
}
