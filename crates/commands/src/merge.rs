//! `merge`: joining the shards of one plan.

use std::path::PathBuf;

use harness::files::{
    Folder, Opening, Permission, check_row_files, folder_of, load_run, merge_row_files, move_paths,
    run_file,
};
use messages::error::Result;
use results::record;

use crate::run::StoredRun;
use crate::run::store::store;

pub struct Options {
    /// Run folders, or their `run.json`.
    pub shards: Vec<PathBuf>,
    pub folder: PathBuf,
    pub force: bool,
}

pub fn merge(options: &Options) -> Result<StoredRun> {
    let named = options.shards.iter().map(|path| Ok((path.display().to_string(), load_run(path)?)));
    let named = named.collect::<Result<Vec<_>>>()?;
    let files = Vec::from_iter(options.shards.iter().map(|path| run_file(path)));
    let mut run = record::merge(&named)?;
    let permission = Permission::new(options.force).reading(&files);
    let folder = Folder::open(&options.folder, Opening::Empty, permission)?;
    let shards =
        Vec::from_iter(files.iter().zip(&named).map(|(file, (_, run))| (folder_of(file), run)));
    check_row_files(&shards)?;
    folder.check_room_for(&run)?;
    folder.clear()?;
    move_paths(&mut run, shards[0].0, folder.path())?;
    merge_row_files(&mut run, &shards, &folder)?;
    store(&folder, &run)?;
    Ok(StoredRun { run, folder: options.folder.clone() })
}
