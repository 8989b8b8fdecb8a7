//! Other people's solvers, each in processes of its own: `cmd:`, `lib:` and `worker:`.

mod command;
mod library;
mod process;
mod protocol;
mod supervisor;
mod usage;
mod worker;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use protocol::serve;

use crate::error::{Context, Error, Result, bail};
use crate::record::{Launch, paths};
use crate::solver::{Abilities, Timing};
use crate::timing::Runner;
use process::{ProcessError, Program};
use supervisor::Supervisor;

#[derive(Clone)]
pub struct Outside {
    spec: String,
    form: Form,
    /// Where it runs, if not here.
    directory: Option<PathBuf>,
    /// Shared by all threads: how it failed even on the easiest puzzle, if it did.
    given_up: Arc<OnceLock<ProcessError>>,
}

#[derive(Clone)]
enum Form {
    Command(Vec<OsString>),
    Worker(Vec<OsString>),
    Library {
        path: PathBuf,
        symbol: String,
    },
    /// A built-in variant, served by some build of dokubench.
    Served {
        binary: PathBuf,
    },
}

impl Outside {
    /// `None` if the spec is not that of an outside solver.
    pub fn parse(spec: &str) -> Result<Option<Self>> {
        let words = |command: &str| match shell_words::split(command) {
            Ok(words) if words.is_empty() => bail!("`{spec}` names no program"),
            Ok(words) => Ok(words.into_iter().map(OsString::from).collect()),
            Err(cause) => bail!("cannot split `{spec}` into words: {cause}"),
        };
        let form = match spec.split_once(':') {
            Some(("cmd", command)) => Form::Command(words(command)?),
            Some(("worker", command)) => Form::Worker(words(command)?),
            Some(("lib", place)) => match place.rsplit_once('#') {
                Some((path, symbol)) if !path.is_empty() && !symbol.is_empty() => {
                    Form::Library { path: path.into(), symbol: symbol.to_owned() }
                }
                _ => bail!("`{spec}` needs a path and a symbol: lib:PATH#SYMBOL"),
            },
            Some((other, _)) => {
                bail!("`{other}:` is no kind of solver: there are cmd:, lib: and worker:")
            }
            None => return Ok(None),
        };
        Ok(Some(Self::new(spec, form)))
    }

    /// The built-in variant `spec`, as the dokubench at `binary` has it.
    pub fn served_by(binary: &Path, spec: &str) -> Self {
        Self::new(spec, Form::Served { binary: binary.to_owned() })
    }

    fn new(spec: &str, form: Form) -> Self {
        Self { spec: spec.to_owned(), form, directory: None, given_up: Arc::default() }
    }

    pub fn from_launch(spec: &str, launch: &Launch, folder: &Path) -> Result<Self> {
        let outside =
            Self::parse(&launch.spec)?.ok_or_else(|| Error::new("it is no outside solver"))?;
        Ok(Self {
            spec: spec.to_owned(),
            directory: Some(folder.join(&launch.directory)),
            ..outside
        })
    }

    /// How to start it again from a run in `folder`.
    pub fn launch(&self, folder: &Path) -> Result<Launch> {
        let directory = self.directory.as_deref().unwrap_or(Path::new("."));
        let (directory, spec) = match &self.form {
            Form::Library { path, symbol } if directory.join(path).is_file() => {
                let (path, name) =
                    (directory.join(path), path.file_name().unwrap_or_default().display());
                (paths::folder_of(&path).to_owned(), format!("lib:./{name}#{symbol}"))
            }
            _ => (directory.to_owned(), self.spec.clone()),
        };
        Ok(Launch { directory: paths::relative(&directory, folder)?, spec })
    }

    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// What would really be started, whatever name a stored run gives it.
    pub fn launched(&self) -> String {
        crate::words::printable(&match &self.form {
            Form::Command(words) | Form::Worker(words) => {
                shell_words::join(words.iter().map(|word| word.to_string_lossy()))
            }
            Form::Library { path, symbol } => {
                format!(
                    "{}#{symbol}",
                    self.directory.clone().unwrap_or_default().join(path).display()
                )
            }
            Form::Served { binary } => binary.display().to_string(),
        })
    }

    pub fn abilities(&self) -> Abilities {
        match self.form {
            Form::Command(_) => {
                Abilities { counts_solutions: false, timing: Timing::Batch, ..Abilities::ALL }
            }
            _ => Abilities::ALL,
        }
    }

    /// Starts it once, so that a mistyped name is an error before any solving. For `cmd:`, it gives
    /// the start-up cost.
    pub fn probe(&self, timeout: Duration) -> Result<Option<Duration>> {
        let program = self.program();
        let probed = match self.form {
            Form::Command(_) => command::startup_cost(&program, timeout),
            // Whatever else goes wrong with a user's worker is its failure, and is reported as one.
            Form::Worker(_) => program.start().map(|_| None),
            Form::Library { .. } | Form::Served { .. } => {
                worker::greet(&program, timeout).map(|()| None)
            }
        };
        probed.map_err(|cause| Error::new(format_args!("cannot start {}: {cause}", self.spec)))
    }

    pub fn runner(&self, timeout: Duration) -> Box<dyn Runner> {
        let (program, given_up) = (self.program(), self.given_up.clone());
        match self.form {
            Form::Command(_) => {
                Box::new(Supervisor::new(command::Command { program, timeout }, given_up))
            }
            _ => Box::new(Supervisor::new(worker::Worker::new(program, timeout), given_up)),
        }
    }

    /// For `lib:`, its function in this very process. Only `dokubench worker` may use it.
    pub fn load_library(&self) -> Result<Option<Box<dyn Runner>>> {
        let Form::Library { path, symbol } = &self.form else { return Ok(None) };
        Ok(Some(Box::new(library::Library::load(path, symbol).cannot("load", path)?)))
    }

    fn program(&self) -> Program {
        let serving =
            |binary: PathBuf, spec: String| vec![binary.into(), "worker".into(), spec.into()];
        let words = match &self.form {
            Form::Command(words) | Form::Worker(words) => words.clone(),
            Form::Served { binary } => serving(binary.clone(), self.spec.clone()),
            Form::Library { path, symbol } => {
                serving(this_binary(), format!("lib:{}#{symbol}", path.display()))
            }
        };
        Program { words, directory: self.directory.clone() }
    }
}

pub fn this_binary() -> PathBuf {
    std::env::current_exe().unwrap_or_else(|_| "dokubench".into())
}
