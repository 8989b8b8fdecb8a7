//! Other people's solvers, each in processes of its own: `cmd:`, `lib:`, `worker:` and `sat:`.

mod call;
mod cnf;
mod command;
mod conversation;
mod digest;
mod library;
mod observations;
mod origin;
mod own_worker;
mod profile;
mod protocol;
mod sat;
mod spec;
mod supervisor;
mod suspension;
mod worker;

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use messages::error::{Context, Result, bail};
use messages::words::{printable, shortened};
use results::record::{Abilities, Launch, Observed, Timing};
use solver::engines::Auto;
use solver::grid::{Kind, Puzzle};
use solver::{Limits, Solver, Stop};

pub use cnf::{Encoding, formula};
pub use digest::digest_of;
pub use library::load_function;
pub use own_worker::{PROGRAM, WorkerRequest, own_program};
pub use protocol::{GREETING, serve};
pub use spec::{spec_hint, starts_with_options};
pub(crate) use worker::Worker;

use crate::builds::Builder;
use crate::files::paths;
use crate::process::{ProcessError, Program, Streams};
use crate::timing::Outcome;
use crate::timing::{Runner, until_timeout};
use command::CommandSolver;
use observations::{Log, Topic};
use sat::SatSolver;
use spec::{Form, shell_hint};
use supervisor::{Attempt, Supervisor};

#[derive(Clone)]
pub struct Outside {
    spec: String,
    form: Form,
    /// Where it runs, if not here.
    directory: Option<PathBuf>,
    builder: Option<Arc<Builder>>,
    /// Whether the user named it as a `git:` revision.
    pub is_revision: bool,
    /// What `prepare` found, for a form whose calls depend on it.
    prepared: Arc<OnceLock<Prepared>>,
    log: Log,
}

enum Prepared {
    Command(CommandSolver),
    Sat(SatSolver),
}

impl Outside {
    /// `None` if the spec is not that of an outside solver.
    pub fn parse(spec: &str) -> Result<Option<Self>> {
        Ok(Form::parse(spec)?.map(|form| Self::new(spec, form)))
    }

    /// What `request` names, as the dokubench that `program` starts has it.
    pub fn served_by(program: Vec<OsString>, request: WorkerRequest) -> Self {
        Self::new(&request.spec.clone(), Form::Served { program, request })
    }

    fn new(spec: &str, form: Form) -> Self {
        Self {
            spec: spec.to_owned(),
            form,
            directory: None,
            builder: None,
            is_revision: false,
            prepared: Arc::default(),
            log: Log::default(),
        }
    }

    /// The spec may have `{out}` in it, if there is a builder.
    pub fn built(spec: &str, builder: Option<Arc<Builder>>) -> Result<Self> {
        let is_split = !spec.starts_with("lib");
        let whole =
            builder.as_ref().map_or(spec.to_owned(), |builder| builder.with_out(spec, is_split));
        let Some(form) = Form::parse(&whole)? else {
            bail!("`{spec}` is no outside solver: those start with cmd:, lib:, worker: or sat:")
        };
        Ok(Self {
            directory: builder.as_ref().map(|builder| builder.directory()),
            builder,
            ..Self::new(spec, form)
        })
    }

    /// If both are SAT solvers, it takes the encoding of `spec`.
    pub fn take_encoding(&mut self, spec: &str) -> Result<()> {
        if let (Form::Sat { encoding, .. }, Some(Form::Sat { encoding: other, .. })) =
            (&mut self.form, Form::parse(spec)?)
        {
            *encoding = other;
        }
        Ok(())
    }

    pub fn builder(&self) -> Option<&Builder> {
        self.builder.as_deref()
    }

    pub fn from_launch(spec: &str, launch: &Launch, folder: &Path) -> Result<Self> {
        let home = paths::resolve(folder, &launch.directory);
        let builder = launch.build.clone().map(|build| Builder::new(build, &home).map(Arc::new));
        let outside = Self::built(&launch.spec, builder.transpose()?)?;
        Ok(Self {
            spec: spec.to_owned(),
            directory: outside.directory.clone().or(Some(home)),
            ..outside
        })
    }

    /// How to start it again from a run in `folder`.
    pub fn launch(&self, folder: &Path) -> Result<Launch> {
        let directory = self.place();
        let (directory, spec) = match (&self.form, self.builder()) {
            (_, Some(builder)) => (builder.home().to_owned(), self.spec.clone()),
            (Form::Library { path, .. }, None) if directory.join(path).is_file() => {
                let here = Path::new(".").join(path.file_name().unwrap_or_default());
                (paths::folder_of(&directory.join(path)).to_owned(), self.library_spec(&here))
            }
            _ => (directory.to_owned(), self.spec.clone()),
        };
        let spec = match (&self.form, spec.strip_prefix("sat:")) {
            (Form::Sat { encoding, .. }, Some(command)) => {
                format!("sat,encoding={}:{command}", encoding.name())
            }
            _ => spec,
        };
        let build = self.builder().map(|builder| builder.build.clone());
        Ok(Launch { directory: paths::relative(&directory, folder)?, spec, build })
    }

    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// Whether it is a built-in variant in a process of its own, with no rule of the user's.
    pub fn is_pure(&self) -> bool {
        matches!(&self.form, Form::Served { request, .. } if request.functions.is_empty())
    }

    /// Whether it is a `cmd:` solver.
    pub fn is_program(&self) -> bool {
        matches!(self.form, Form::Command { .. })
    }

    /// Whether it may say that it was capped in a run with no node cap.
    pub fn has_own_limits(&self) -> bool {
        matches!(self.form, Form::Sat { .. })
    }

    /// What would really be started, whatever name a stored run gives it.
    pub fn launched(&self) -> String {
        let build = self.builder().and_then(|builder| builder.build.command.as_deref());
        let build = build.map(|command| printable(&format!("{command} && "))).unwrap_or_default();
        let Form::Library { path, symbol, .. } = &self.form else {
            return build + &self.program().shown();
        };
        let path = self.directory.clone().unwrap_or_default().join(path);
        build + &printable(&format!("{}#{symbol}", path.display()))
    }

    /// A `cmd:` solver is taken to be timed by batch until it has been prepared.
    pub fn abilities(&self) -> Abilities {
        match (&self.form, self.prepared.get()) {
            (Form::Command { .. }, prepared) => {
                let timing = match prepared {
                    Some(Prepared::Command(command)) => command.timing(),
                    _ => Timing::Batch,
                };
                Abilities { counts_solutions: false, timing, ..Abilities::ALL }
            }
            (&Form::Library { count_only, .. } | &Form::Worker { count_only, .. }, _) => {
                Abilities { gives_grid: !count_only, ..Abilities::ALL }
            }
            (Form::Sat { .. } | Form::Served { .. }, _) => Abilities::ALL,
        }
    }

    /// Starts it before any solving, so that a mistyped name is an error, and to learn how it reads and writes.
    /// If it fails on one of `kinds`, though it works, this returns the end of a sentence that says so.
    pub fn prepare(
        &self,
        kinds: &[Kind],
        timeout: Duration,
        stop: &Stop,
    ) -> Result<Option<String>> {
        self.start(kinds.first().copied().unwrap_or_default(), timeout, stop)?;
        let attempt = |puzzle: &Puzzle| {
            let (limits, mut outcomes) =
                (Limits::default().with_max_solutions(1).with_stop(stop), Vec::new());
            let mut runner = self.runner(trial_time_limit(timeout));
            runner.run(std::slice::from_ref(puzzle), &limits, &mut outcomes);
            outcomes.swap_remove(0)
        };
        let solves = |outcome: &Outcome, puzzle: &Puzzle| {
            outcome.solutions == 1 && outcome.solution.iter().all(|grid| grid.solves(puzzle))
        };
        let can_solve = |puzzle: Puzzle| solves(&attempt(&puzzle), &puzzle);
        for kind in Kind::distinct(kinds.iter().copied())
            .into_iter()
            .filter(|kind| !kind.is_classic() && !matches!(self.form, Form::Sat { .. }))
        {
            let puzzle = if kind.parts().is_empty() {
                Puzzle::trivial(kind, 0)
            } else {
                Puzzle::needing_parts(kind)
            };
            let (outcome, parts) = (attempt(&puzzle), puzzle.kind().parts().listed());
            if solves(&outcome, &puzzle) {
                continue;
            } else if puzzle.has_parts()
                && outcome.solution.is_some_and(|grid| grid.solves(&puzzle.without_parts()))
            {
                return Ok(Some(format!(
                    "ignores the {parts} of {kind} puzzles: it solved this trial puzzle as a plain one: {puzzle}"
                )));
            } else if can_solve(Puzzle::trivial(Kind::CLASSIC, 0)) {
                let why = if puzzle.has_parts() {
                    format!("not this trial puzzle, so it may ignore its {parts}: {puzzle}")
                } else {
                    format!("no trivial {kind} one")
                };
                return Ok(Some(format!(
                    "cannot take {kind} puzzles: it solves a trivial 9x9 puzzle, but {why}"
                )));
            }
        }
        Ok(None)
    }

    fn start(&self, kind: Kind, timeout: Duration, stop: &Stop) -> Result<()> {
        let (program, log, hint) = (self.program(), &self.log, shell_hint(&self.spec));
        let first_word = program.words[0].to_string_lossy().into_owned();
        let keep = |prepared| drop(self.prepared.set(prepared));
        let result = match self.form {
            Form::Command { options, .. } => {
                CommandSolver::prepare(program, options, kind, timeout, log, stop)
                    .map(Prepared::Command)
                    .map(keep)
            }
            Form::Sat { encoding, .. } => SatSolver::prepare(program, encoding, timeout, log, stop)
                .map(Prepared::Sat)
                .map(keep),
            // Whatever else goes wrong with a user's worker is its failure, and is reported as one.
            Form::Worker { .. } => program.start(Streams::Pipes).map(drop),
            Form::Library { .. } | Form::Served { .. } => {
                self.worker(timeout).start(stop).map(drop)
            }
        };
        match (result, hint) {
            _ if stop.requested() => bail!("interrupted before the run began"),
            (Err(cause), Some(hint)) => bail!("cannot start {}: {cause}; {hint}", self.spec),
            (Err(cause), None) if Path::new(&first_word).is_file() && !first_word.contains('/') => {
                bail!(
                    "cannot start {}: {cause}; for the file in this folder, write `./{first_word}`",
                    self.spec
                )
            }
            (Err(cause), None) => bail!("cannot start {}: {cause}", self.spec),
            (Ok(()), Some(hint)) => log.remark(Topic::Shell, hint),
            (Ok(()), None) => {}
        }
        Ok(())
    }

    /// A `cmd:` or `sat:` solver must have been prepared.
    pub fn runner(&self, timeout: Duration) -> Box<dyn Runner> {
        let solver: Box<dyn Attempt> = match self.prepared.get() {
            Some(Prepared::Command(command)) => command.solver(),
            Some(Prepared::Sat(solver)) => Box::new(solver.clone()),
            None => Box::new(self.worker(timeout)),
        };
        Box::new(Supervisor::new(solver, self.is_pure(), self.log.clone()))
    }

    /// What its runners have seen. It is an error if one of them was stopped by a fault of ours.
    pub fn observed(&self) -> Result<Observed> {
        let seen = self.log.lock().clone();
        if let Some(ProcessError::Ours(cause)) = seen.given_up {
            bail!("cannot run {}: {cause}", self.spec);
        }
        Ok(Observed {
            startup_ns: seen.startup.map(|time| time.as_nanos() as u64),
            peak_memory_bytes: seen.peak_memory_bytes,
            remarks: seen.remarks.into_iter().map(|(_, text)| text).collect(),
        })
    }

    /// For `lib:`, its function in this very process. Only `dokubench worker` may use it.
    pub fn load_library(&self) -> Result<Option<Box<dyn Runner>>> {
        let Form::Library { path, symbol, flags, count_only } = &self.form else { return Ok(None) };
        let library =
            library::Library::load(path, symbol, *flags, *count_only).cannot("load", path)?;
        Ok(Some(Box::new(library)))
    }

    pub(crate) fn worker(&self, timeout: Duration) -> Worker {
        let (program, log) = (self.program(), self.log.clone());
        Worker {
            program,
            timeout,
            count_only: !self.abilities().gives_grid,
            is_library: matches!(self.form, Form::Library { .. }),
            log,
            process: None,
            failed_starts: 0,
        }
    }

    fn program(&self) -> Program {
        let program = match &self.form {
            Form::Command { words, .. } | Form::Worker { words, .. } | Form::Sat { words, .. } => {
                Program { words: words.clone(), ..Program::default() }
            }
            Form::Served { program, request } => request.to(program.clone()),
            Form::Library { path, .. } => {
                WorkerRequest::new(self.library_spec(path), None).to(own_program())
            }
        };
        Program { directory: self.directory.clone(), ..program }
    }

    /// A `lib:` spec with another path.
    fn library_spec(&self, path: &Path) -> String {
        let Form::Library { symbol, flags, count_only, .. } = &self.form else {
            return self.spec.clone();
        };
        let flags = if *flags == 0 { String::new() } else { format!(",flags={flags}") };
        let count_only = if *count_only { ",count-only" } else { "" };
        format!("lib{flags}{count_only}:{}#{symbol}", path.display())
    }
}

/// For starting up and a trivial puzzle or two, which a short timeout must not cut off.
fn trial_time_limit(timeout: Duration) -> Duration {
    timeout + Duration::from_secs(2)
}

/// Whether a short search finds a solution, so that a grid is surely to be expected. The answer is
/// checked later.
fn has_solution(puzzle: &Puzzle, limits: &Limits, timeout: Duration) -> bool {
    const MAX_NODES: u64 = 4096;
    thread_local! {
        static AUTO: RefCell<Auto> = RefCell::default();
    }
    let cap = limits.max_nodes().map_or(MAX_NODES, |cap| cap.min(MAX_NODES));
    let limits = until_timeout(limits, timeout).with_max_solutions(1).with_max_nodes(cap);
    AUTO.with_borrow_mut(|auto| auto.solve(puzzle, &limits).solutions > 0)
}

/// What a program was sent and what it printed, when it failed a trial.
fn transcript(sent: &[u8], call: &call::Call) -> String {
    let shown =
        |text: &str| shortened(&text.trim_end().replace('\n', "\\n").replace('`', "'"), 400);
    let printed =
        match call.lines.iter().take(200).map(String::as_str).collect::<Vec<_>>().join("\n") {
            nothing if nothing.trim().is_empty() => "nothing".to_owned(),
            text => format!("`{}`", shown(&text)),
        };
    let ending = match &call.ending {
        Ok(_) => format!("it ended{}", call.exit_summary),
        Err(ProcessError::Timeout(_)) => "it did not end".to_owned(),
        Err(error) => error.to_string(),
    };
    format!(
        "it failed a trial. It was sent `{}`, and printed {printed}; {ending}.",
        shown(&String::from_utf8_lossy(sent))
    )
}
