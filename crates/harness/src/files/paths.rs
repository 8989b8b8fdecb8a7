//! Paths relative to `run.json`, so that a baseline still works in another clone.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};

use messages::error::{Context, Result};

use results::record::{Place, Run, StoredVariant};

/// The folder that holds a file.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// The way from the folder `base` to `target`. Both must exist.
///
/// Links in `base` are resolved, since `..` leads out of the real folder. Links on the way to the
/// target are kept if it lies below the working directory: they are then part of the clone.
pub fn relative(target: &Path, base: &Path) -> Result<String> {
    let base = base.canonicalize().cannot("find", base)?;
    let stays_below = target.is_relative() && target.iter().all(|part| part != "..");
    let target: PathBuf = match target.file_name() {
        Some(name) if !stays_below => {
            folder_of(target).canonicalize().map(|folder| folder.join(name))
        }
        Some(_) => std::path::absolute(target),
        None => target.canonicalize(),
    }
    .cannot("find", target)?;
    Ok(between(&base, &target))
}

/// Where a stored path leads from the folder of its `run.json`.
pub fn resolve(folder: &Path, stored: &str) -> PathBuf {
    folder.join(decode(stored))
}

/// JSON holds only Unicode. So a byte that is not UTF-8 becomes a NUL, which no path has, and that
/// byte's code point.
fn between(base: &Path, target: &Path) -> String {
    let path = pathdiff::diff_paths(target, base).unwrap_or_else(|| target.to_owned());
    let mut text = String::new();
    for chunk in path.as_os_str().as_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().flat_map(|&byte| ['\0', byte.into()]));
    }
    if text.is_empty() { ".".to_owned() } else { text }
}

fn decode(stored: &str) -> PathBuf {
    let mut pieces = stored.split('\0');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for mut piece in pieces.map(str::chars) {
        bytes.extend(piece.next().map(|byte| byte as u8));
        bytes.extend(piece.as_str().as_bytes());
    }
    OsString::from_vec(bytes).into()
}

/// Rewrites a run's paths for a `run.json` in another folder. What they lead to need not exist.
pub fn move_paths(run: &mut Run, from: &Path, to: &Path) -> Result<()> {
    let (from, to) =
        (from.canonicalize().cannot("find", from)?, to.canonicalize().cannot("find", to)?);
    for section in 0..=run.more_sections.len() {
        let (plan, datasets) = run.plan_mut(section);
        let datasets = datasets.iter_mut().filter_map(|dataset| match &mut dataset.place {
            Place::File { path } | Place::Zip { path, .. } | Place::Pool { path } => Some(path),
            Place::Builtin { .. } | Place::Pipe => None,
        });
        let solvers =
            plan.variants.iter_mut().flat_map(|StoredVariant { launch, user_rules, .. }| {
                let libraries =
                    user_rules.iter_mut().filter_map(|rule| Some(&mut rule.library.as_mut()?.0));
                libraries.chain(launch.as_mut().map(|launch| &mut launch.directory))
            });
        for path in datasets.chain(solvers) {
            let mut target = from.clone();
            for part in decode(path).components() {
                match part {
                    Component::ParentDir => drop(target.pop()),
                    Component::CurDir => {}
                    _ => target.push(part),
                }
            }
            *path = between(&to, &target);
        }
    }
    Ok(())
}
