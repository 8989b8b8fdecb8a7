//! `report`: writing the reports of a stored run again, or the trend of several.

use std::path::PathBuf;

use harness::files::{Folder, Opening, Permission, folder_of, load_run, run_file};
use messages::error::{Result, bail, suggestion};
use results::record::{RUN_JSON, Run};

pub struct Options {
    /// Run folders, or their `run.json`. There is at least one.
    pub runs: Vec<PathBuf>,
    /// Beside the `run.json`, unless it is set.
    pub folder: Option<PathBuf>,
    pub force: bool,
    /// The variant to compare with, in place of the stored one. `run.json` stays as it is.
    pub reference: Option<String>,
}

pub struct Report {
    /// Each with the name that the report calls it by.
    pub runs: Vec<(String, Run)>,
    pub folder: PathBuf,
}

pub fn report(options: &Options) -> Result<Report> {
    let (files, is_single) =
        (Vec::from_iter(options.runs.iter().map(|run| run_file(run))), options.runs.len() == 1);
    let mut runs = files.iter().map(|file| load_run(file)).collect::<Result<Vec<_>>>()?;
    for (run, path) in runs.iter_mut().zip(&options.runs) {
        if let Some(name) = options.reference.as_deref().filter(|name| !run.set_reference(name)) {
            let variants = run.plans().flat_map(|(plan, _)| &plan.variants);
            let instead = suggestion(name, variants.map(|variant| variant.name.as_str()));
            bail!("--reference `{name}` is not a variant of {}; {instead}", path.display());
        }
    }
    let (home, permission) = (folder_of(&files[0]), Permission::new(options.force).reading(&files));
    let is_home = |out: &&PathBuf| is_single && out.canonicalize().ok() == home.canonicalize().ok();
    let folder = match options.folder.as_ref().filter(|out| !is_home(out)) {
        Some(out) if out.join(RUN_JSON).exists() => {
            bail!(
                "{} holds another run, whose reports would be lost; choose another --out",
                out.display()
            )
        }
        Some(out) => Folder::open(out, Opening::Empty, permission)?,
        None if is_single => Folder::open(home, Opening::Any, permission)?,
        None => bail!("several runs need a folder of their own: add -o DIR"),
    };
    let runs = Vec::from_iter(short_names(&options.runs).into_iter().zip(runs));
    let reports =
        if is_single { pages::files(&runs[0].1) } else { pages::of_several(&runs, false).0 };
    folder.write_reports(&reports)?;
    Ok(Report { runs, folder: folder.path().to_owned() })
}

/// The name of each run's folder, or where that is not enough, its path and its position.
fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let paths = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
    let short = |path: &str| {
        let path = path.strip_suffix(RUN_JSON).unwrap_or(path).trim_end_matches('/');
        path.rsplit('/').next().unwrap_or(path).to_owned()
    };
    let is_clear = |name: &String| {
        !name.is_empty() && paths.iter().filter(|path| short(path) == *name).count() == 1
    };
    let name = |(at, path): (usize, &String)| {
        Some(short(path)).filter(is_clear).unwrap_or_else(|| format!("{path} ({})", at + 1))
    };
    paths.iter().enumerate().map(name).collect()
}
