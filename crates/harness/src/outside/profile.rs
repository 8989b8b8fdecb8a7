//! Counting the instructions of each function of a native solver, with valgrind's Callgrind.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use messages::error::{Context, Error, Result, bail};
use solver::Limits;
use solver::grid::Puzzle;

use super::digest::on_path;
use super::spec::Form;
use super::{Outside, own_program, protocol};
use crate::process::{ProcessError, Program};

/// Callgrind runs a program about fifty times slower, and the puzzles are chosen to take well under a second.
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// A program that is started for each puzzle gets only so many.
const MAX_CALLS: usize = 5;
/// A compiler adds these to the names of its copies of a function, and they differ from build to build.
const MARKS_OF_COPIES: [&str; 7] =
    [" [clone", ".part.", ".constprop.", ".isra.", ".cold", ".lto_priv.", ".llvm."];

impl Outside {
    /// By function, without those that it calls, and without dokubench's own.
    pub fn count_instructions(
        &self,
        puzzles: &[Puzzle],
        limits: &Limits,
    ) -> Result<BTreeMap<String, u64>> {
        let inputs = match &self.form {
            Form::Library { .. } | Form::Worker { .. } => vec![protocol::request(puzzles, limits)],
            Form::Command { options, .. } if options.each => {
                puzzles.chunks(1).take(MAX_CALLS).map(|one| options.input(one)).collect()
            }
            Form::Command { options, .. } => vec![options.input(puzzles)],
            Form::Sat { .. } | Form::Served { .. } => {
                bail!("only a lib:, worker: or cmd: solver can be profiled")
            }
        };
        if on_path("valgrind".as_ref()).is_none() {
            bail!(
                "valgrind is not installed; install it, as with `apt-get install valgrind`, and try again"
            );
        }
        let folder = tempfile::Builder::new().prefix("dokubench-").tempdir().map_err(Error::new)?;
        let program = self.under_callgrind(folder.path());
        for input in inputs {
            let call = program.call(&input, TIME_LIMIT, &limits.stop).map_err(Error::new)?;
            match call.ending {
                Err(ProcessError::Timeout(time)) => {
                    bail!("it took over {} s under valgrind; try easier puzzles", time.as_secs())
                }
                Ok(_) if !call.lines.is_empty() => {}
                _ if call.exit_summary.contains("SIGILL") => bail!(
                    "valgrind lacks an instruction that it uses, as it lacks all of AVX-512; build with `-march=x86-64-v3` in place of `-march=native`"
                ),
                _ => bail!("valgrind cannot run it: it ended{}", call.exit_summary),
            }
        }
        let (mut counts, ours) =
            (BTreeMap::new(), fs::canonicalize(&own_program()[0]).unwrap_or_default());
        for file in fs::read_dir(folder.path()).cannot("read", folder.path())?.flatten() {
            let bytes = fs::read(file.path()).cannot("read", &file.path())?;
            add_counts(&String::from_utf8_lossy(&bytes), &ours, &mut counts);
        }
        if counts.is_empty() {
            bail!("valgrind counted no instruction of its own code");
        }
        Ok(counts)
    }

    fn under_callgrind(&self, folder: &Path) -> Program {
        let flags = "valgrind --quiet --tool=callgrind --trace-children=yes --separate-recs=1 --compress-strings=no --compress-pos=no";
        let mut words = Vec::from_iter(flags.split(' ').map(OsString::from));
        let folder = folder.to_string_lossy().replace('%', "%%");
        words.push(format!("--callgrind-out-file={folder}/%p").into());
        if let Form::Library { symbol, .. } = &self.form {
            words.push(format!("--toggle-collect={symbol}").into());
        }
        let program = self.program();
        Program { words: [words, program.words].concat(), ..program }
    }
}

/// A cost line is a position and a count, and belongs to the latest `fn=` and `ob=`. The one after a `calls=` line is
/// the cost of that call, which the function called has too.
fn add_counts(profile: &str, ours: &Path, counts: &mut BTreeMap<String, u64>) {
    let (mut lines, mut function, mut is_ours) = (profile.lines(), "", false);
    while let Some(line) = lines.next() {
        match line.split_once('=') {
            Some(("ob", object)) => is_ours = Path::new(object) == ours,
            Some(("fn", name)) if name.starts_with("0x") => function = "(code with no symbol)",
            Some(("fn", name)) => {
                function = MARKS_OF_COPIES
                    .iter()
                    .fold(name, |name, mark| name.split(mark).next().unwrap_or(name))
            }
            Some(("calls", _)) => drop(lines.next()),
            None if !is_ours && line.starts_with(|c: char| c.is_ascii_digit()) => {
                if let Some(count @ 1..) =
                    line.split(' ').nth(1).and_then(|count| count.parse::<u64>().ok())
                {
                    *counts.entry(function.to_owned()).or_default() += count;
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_has_its_own_instructions_and_those_of_its_copies() {
        let profile = "summary: 99\nob=/ours\nfn=main\n1 7\nob=/s.so\nfn=solve\n3 20\ncfn=search\ncalls=1 9\n3 400\n4 1\n\
                       fn=search\n9 300\nfn=search.part.0\n9 100\nfn=operator==(int)\n0 5\n";
        let mut counts = BTreeMap::new();
        add_counts(profile, Path::new("/ours"), &mut counts);
        assert_eq!(format!("{counts:?}"), r#"{"operator==(int)": 5, "search": 400, "solve": 21}"#);
    }
}
