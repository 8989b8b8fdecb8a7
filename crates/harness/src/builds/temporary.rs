//! Folders that go when dokubench ends, however it ends.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use messages::error::{Context, Result};
use tempfile::TempDir;

/// It waits until its pipe from us closes. A build that is being killed may write for a moment longer.
const REMOVER: &str = r#"
trap '' HUP INT TERM
read _
for _ in 1 2 3; do chmod -R u+w "$1"; rm -rf "$1" && break; sleep 1; done 2>/dev/null"#;

pub struct TemporaryFolder {
    folder: TempDir,
    _parent: Arc<Parent>,
}

/// All the folders lie in one, so that one process can remove them.
struct Parent {
    folder: TempDir,
    remover: Child,
}

impl TemporaryFolder {
    pub fn new() -> Result<Self> {
        static PARENT: Mutex<Weak<Parent>> = Mutex::new(Weak::new());
        let mut shared = PARENT.lock().unwrap_or_else(PoisonError::into_inner);
        let parent = shared.upgrade().map_or_else(|| Parent::new().map(Arc::new), Ok)?;
        *shared = Arc::downgrade(&parent);
        let folder = TempDir::with_prefix_in("", &parent.folder)
            .cannot("make a folder in", parent.folder.path())?;
        Ok(Self { folder, _parent: parent })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Parent {
    fn new() -> Result<Self> {
        let place = std::env::temp_dir();
        let make = || {
            let folder = TempDir::with_prefix_in("dokubench-", place.canonicalize()?)?;
            let mut remover = Command::new("/bin/sh");
            remover.args(["-c", REMOVER, "remover"]).arg(folder.path()).process_group(0);
            // It keeps our standard error open, so whoever reads that to its end finds the folder gone.
            let remover = remover.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
            std::io::Result::Ok(Self { folder, remover })
        };
        make().cannot("make a folder in", &place)
    }
}

impl Drop for Parent {
    fn drop(&mut self) {
        // This closes its pipe.
        let _ = self.remover.wait();
    }
}
