//! `bisect`: finding the first commit that is slower than an earlier one, or wrong.

use std::path::Path;

use harness::builds::Repository;
use harness::variant::{OwnSolver, build_all};
use messages::error::Result;
use messages::words::{counted, listed, some_of};
use results::analysis::{Decision, Judgement, Measure, Verdict};
use results::record::BuildSource;

use crate::duel::{Duels, Terms};
use crate::{Label, Observer, VerdictFiles, Workload};

pub struct Options {
    pub workload: Workload,
    pub own: OwnSolver,
    /// As `A..B`, or `A..` for up to HEAD.
    pub range: String,
    pub terms: Terms,
    pub files: VerdictFiles,
}

pub fn bisect(options: &Options, observer: &dyn Observer) -> Result<Verdict> {
    let Options { workload, own, range, terms, files } = options;
    let repository = Repository::around(Path::new("."))?;
    let (start, first, commits) = repository.range(range)?;
    let old = [own.revision(start, BuildSource::Commit(first))?];
    let datasets = workload.open(&observer.stop())?;
    let files = files.open(&workload.permission(&datasets.sources, &old))?;
    let duels =
        Duels::new(workload.settings_for(&datasets.kinds, &old), datasets, *terms, observer)?;
    build_all(&old, observer)?;
    let old = duels.started(&old[0])?;

    let mut search = Search(commits.iter().map(|_| None).collect());
    let most_duels = commits.len().ilog2() as usize + 2;
    while let Some(at) = search.next() {
        let name = repository.describe(&commits[at])?;
        let new = own.revision(&name, BuildSource::Commit(commits[at].clone()))?;
        search.0[at] = Some(match build_all([&old, &new], observer) {
            Ok(()) => {
                let rows = duels.judge_new(&old, &new, most_duels)?.rows;
                let worst = rows.into_iter().rev().max_by_key(|row| row.decision);
                let worst = worst.expect("there is a dataset");
                observer.tell(Label::Step(worst.decision), &new.name);
                Trial::Judged(worst)
            }
            Err(cause) => {
                observer.tell(Label::Skipped, &cause.to_string());
                Trial::DoesNotBuild
            }
        });
    }
    files.write(verdict(&search, &commits, start, terms.threshold))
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

fn verdict(search: &Search, commits: &[String], start: &str, threshold: f64) -> Verdict {
    let names = |those: Vec<usize>| {
        listed(some_of(those.iter().map(|&at| commits[at][..10].to_owned()), 8))
    };
    let (unbuilt, unsure): (Vec<usize>, _) =
        search.gap().partition(|&at| matches!(search.0[at], Some(Trial::DoesNotBuild)));
    let (failure, gap) = (search.first_failure(), search.gap());
    let culprit = failure.filter(|_| unsure.is_empty());
    let shown = failure
        .or(gap.clone().rfind(|&at| search.judgement(at).is_some()))
        .or(gap.start.checked_sub(1));
    let mut row = shown.and_then(|at| search.judgement(at).cloned()).unwrap_or_else(|| Judgement {
        reason: "no commit builds".to_owned(),
        ..Judgement::new("", start, Measure::Time)
    });
    let mut notes = vec![match (culprit, failure) {
        (Some(at), _) => {
            let what = match row.measure {
                Measure::Startup => format!("slower to start than {start}"),
                Measure::Memory => format!("larger in memory than {start}"),
                _ if row.ratio.is_some() => format!("slower than {start}"),
                _ => "wrong, or fails,".to_owned(),
            };
            format!("The first commit that is {what} is {}.", commits[at])
        }
        (None, Some(at)) => {
            row.decision = Decision::Inconclusive;
            let (failed, unsure) = (names(vec![at]), names(unsure));
            format!(
                "Cannot tell which is first: {failed} fails, and it may have begun at {unsure}."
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
        let unbuilt = names(unbuilt);
        notes.push(format!("These commits do not build, and could hold a fault: {unbuilt}."));
    }
    let facts = vec![
        ("commit", culprit.map(|at| commits[at].clone())),
        ("reason", Some(row.reason.clone())),
    ];
    Verdict { judgements: vec![row], notes, facts, ..Verdict::new("bisect", threshold) }
}
