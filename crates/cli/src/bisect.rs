//! `dokubench bisect`.

use std::path::Path;

use corpus::error::{Result, bail};
use corpus::words::{counted, listed, some_of};
use harness::builds::Repository;
use results::analysis::{Decision, Judgement, Verdict};
use results::record::BuildSource;

use super::config::Config;
use super::duel::{self, Matchup};
use super::{Exit, console};

/// Find the first commit that is slower than A, or wrong
#[derive(clap::Args)]
#[command(after_help = "\
It exits 1 if it finds one, 0 if there is none, and 3 if it cannot tell.

Example:
  dokubench bisect v1..HEAD puzzles.txt --build make --solver 'lib:./mine.so#solve'")]
pub struct Args {
    /// The commits after A, up to B; B is HEAD if it is left out
    #[arg(value_name = "A..B")]
    range: String,
    #[command(flatten)]
    flags: duel::Flags,
}

enum Trial {
    /// Its worst row against A.
    Judged(Judgement),
    DoesNotBuild,
}

/// What is known of each commit after A, oldest first.
struct Search(Vec<Option<Trial>>);

impl Search {
    fn judgement(&self, at: usize) -> Option<&Judgement> {
        if let Some(Trial::Judged(judgement)) = &self.0[at] { Some(judgement) } else { None }
    }

    fn has(&self, at: usize, decision: Decision) -> bool {
        self.judgement(at).is_some_and(|judgement| judgement.decision == decision)
    }

    fn first_failure(&self) -> Option<usize> {
        (0..self.0.len()).find(|&at| self.has(at, Decision::Fail))
    }

    /// The commits between the last that passed and the first that failed.
    fn gap(&self) -> std::ops::Range<usize> {
        let end = self.first_failure().unwrap_or(self.0.len());
        (0..end).rfind(|&at| self.has(at, Decision::Pass)).map_or(0, |at| at + 1)..end
    }

    /// The newest commit first, and after a failure the middle of the gap.
    fn next(&self) -> Option<usize> {
        const MAX_UNSURE: usize = 4;
        let unsure = self.gap().filter(|&at| self.has(at, Decision::Inconclusive)).count();
        let (gap, mut untried) = (self.gap(), self.gap().filter(|&at| self.0[at].is_none()));
        match self.first_failure() {
            _ if unsure >= MAX_UNSURE => None,
            None => untried.next_back().filter(|_| unsure == 0),
            Some(_) => untried.min_by_key(|at| at.abs_diff(gap.start.midpoint(gap.end - 1))),
        }
    }
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let own = self.flags.fill_from(&Config::load()?)?;
        let Some((start, end)) = self
            .range
            .split_once("..")
            .filter(|(start, end)| !start.is_empty() && !end.starts_with('.'))
        else {
            bail!("`{}` is no range; write A..B, such as v1..HEAD", self.range)
        };
        let repository = Repository::around(Path::new("."))?;
        let first = repository.commit(start)?;
        let commits = repository.commits_between(
            &first,
            &repository.commit(if end.is_empty() { "HEAD" } else { end })?,
        )?;
        if commits.is_empty() {
            bail!("{} has no commits; the older revision goes first", self.range);
        }
        let (arena, outputs) = (self.flags.arena()?, self.flags.verdict.open()?);
        let old = arena.ready(&own.revision(start, BuildSource::Commit(first))?)?;

        let mut search = Search(commits.iter().map(|_| None).collect());
        let duels = commits.len().ilog2() as usize + 2;
        while let Some(at) = search.next() {
            let new = own.revision(
                &repository.describe(&commits[at])?,
                BuildSource::Commit(commits[at].clone()),
            )?;
            search.0[at] = Some(match arena.ready(&new) {
                Ok(side) => {
                    let rows = arena.judge(&[Matchup::of([old.clone(), side])], duels)?;
                    let worst = rows
                        .into_iter()
                        .rev()
                        .max_by_key(|row| row.decision)
                        .expect("there is a dataset");
                    console::say(worst.decision.name(), &new.name);
                    Trial::Judged(worst)
                }
                Err(cause) => {
                    console::say("skipped", &cause.to_string());
                    Trial::DoesNotBuild
                }
            });
        }
        let names = |those: Vec<usize>| {
            listed(some_of(those.iter().map(|&at| commits[at][..10].to_owned()), 8))
        };
        outputs.announce("bisect", &verdict(&search, &commits, start, names))
    }
}

fn verdict(
    search: &Search,
    commits: &[String],
    start: &str,
    names: impl Fn(Vec<usize>) -> String,
) -> Verdict {
    let (unbuilt, unsure): (Vec<usize>, _) =
        search.gap().partition(|&at| matches!(search.0[at], Some(Trial::DoesNotBuild)));
    let (failure, gap) = (search.first_failure(), search.gap());
    let culprit = failure.filter(|_| unsure.is_empty());
    let shown = failure
        .or(gap.clone().rfind(|&at| search.judgement(at).is_some()))
        .or(gap.start.checked_sub(1));
    let mut row = shown.and_then(|at| search.judgement(at).cloned()).unwrap_or_else(|| Judgement {
        reason: "no commit builds".to_owned(),
        ..Judgement::new("", start, "time")
    });
    let mut notes = vec![match (culprit, failure) {
        (Some(at), _) => {
            let what = if row.ratio.is_some() {
                format!("slower than {start}")
            } else {
                "wrong, or fails,".to_owned()
            };
            format!("The first commit that is {what} is {}.", commits[at])
        }
        (None, Some(at)) => {
            row.decision = Decision::Inconclusive;
            format!(
                "Cannot tell which is first: {} fails, and it may have begun at {}.",
                names(vec![at]),
                names(unsure)
            )
        }
        _ if row.decision == Decision::Pass => {
            let count = counted(gap.start as u64, "commit");
            format!(
                "After {count}, the solver is right, and no slower than {start}. A fault that came and went would not show."
            )
        }
        _ => format!("Cannot tell whether the last commit is slower than {start}."),
    }];
    if !unbuilt.is_empty() {
        notes.push(format!(
            "These commits do not build, and could hold a fault: {}.",
            names(unbuilt)
        ));
    }
    let facts = vec![
        ("commit", culprit.map(|at| commits[at].clone())),
        ("reason", Some(row.reason.clone())),
    ];
    Verdict { judgements: vec![row], notes, facts }
}
