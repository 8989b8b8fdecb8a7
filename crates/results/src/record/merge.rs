//! Joining the shards of one plan.

use std::collections::BTreeMap;

use corpus::Shard;
use messages::error::{Result, bail};
use messages::words::listed;

use super::{Run, StoredPlan};

/// Each shard comes with the name to call it by. Paths in the result are those of the first.
pub fn merge(shards: &[(String, Run)]) -> Result<Run> {
    let sections: Vec<_> = shards.iter().map(|(name, run)| (name, run.sections())).collect();
    let merged = (0..sections.iter().map(|(_, all)| all.len()).max().unwrap_or(1)).map(|at| {
        // A shard that lacks the section differs in its datasets, which is then reported.
        let each = sections.iter().map(|(name, all)| (*name, &*all[at.min(all.len() - 1)]));
        merge_section(&Vec::from_iter(each))
    });
    merged.collect::<Result<_>>().map(Run::of_sections)
}

fn merge_section(shards: &[(&String, &Run)]) -> Result<Run> {
    let &[(first_name, first), ref others @ ..] = shards else {
        bail!("there are no runs to merge")
    };
    let shard_of = |run: &Run| run.plan.settings.selection.shard;
    let Some(Shard { of, .. }) = shard_of(first) else {
        bail!("{first_name} is not a shard: it was run without --shard")
    };
    // A shard of an earlier release has none.
    let with_digests = shards
        .iter()
        .find(|(_, run)| run.plan.variants.iter().any(|variant| variant.digest.is_some()));
    let mut problems = Vec::new();
    let mut parts: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    for (name, run) in shards {
        let Some(shard) = shard_of(run) else {
            problems.push(format!("{name} is not a shard: it was run without --shard"));
            continue;
        };
        let other_count =
            (shard.of != of).then(|| format!("it is one of {} shards, not {of}", shard.of));
        let other_build = || with_digests?.1.plan.build_difference(&run.plan);
        if let Some(difference) =
            other_count.or_else(|| difference(first, run)).or_else(other_build)
        {
            problems.push(format!(
                "{name} (shard {shard}) is from another plan than {first_name}: {difference}"
            ));
            continue;
        }
        if !run.complete {
            problems
                .push(format!("{name} (shard {shard}) is unfinished; run it again with --resume"));
        }
        parts.entry(shard.part).or_default().push(name);
    }
    for (part, names) in parts.iter().filter(|(_, names)| names.len() > 1) {
        problems.push(format!("shard {part}/{of} is doubled: {}", listed(names)));
    }
    let missing = (1..=of).filter(|part| !parts.contains_key(part));
    problems.extend(missing.take(100).map(|part| format!("shard {part}/{of} is missing")));
    if !problems.is_empty() {
        bail!("cannot merge:\n  {}", problems.join("\n  "));
    }

    let fits_all =
        |plan: &&StoredPlan| shards.iter().all(|(_, run)| run.revision_difference(plan).is_none());
    let Some(plan) = shards.iter().map(|(_, run)| &run.plan).find(fits_all) else {
        let odd = others
            .iter()
            .find_map(|(name, run)| Some((*name, run.revision_difference(&first.plan)?)));
        let (name, difference) = odd.unwrap_or((first_name, String::new()));
        bail!("cannot merge:\n  {name} is from another plan than {first_name}: {difference}")
    };
    let mut merged = Run { plan: unsharded(&first.plan), ..first.clone() };
    for (whole, fitting) in merged.plan.variants.iter_mut().zip(&plan.variants) {
        whole.revision = fitting.revision;
    }
    for (_, run) in others {
        merged.started = merged.started.min(run.started);
        merged.wall_ns += run.wall_ns;
        merged.serial_ns += run.serial_ns;
        merged.waited_ns += run.waited_ns;
        run.environments.iter().for_each(|environment| merged.add_environment(environment));
        for (whole, part) in merged.plan.variants.iter_mut().zip(&run.plan.variants) {
            whole.add_timing(part.abilities.timing);
            whole.observed.merge(&part.observed);
        }
        for (whole, part) in merged.datasets.iter_mut().zip(&run.datasets) {
            whole.results.merge(&part.results);
        }
    }
    Ok(merged)
}

fn unsharded(plan: &StoredPlan) -> StoredPlan {
    let mut plan = plan.clone();
    plan.settings.selection.shard = None;
    plan
}

fn difference(first: &Run, other: &Run) -> Option<String> {
    unsharded(&first.plan).difference(&unsharded(&other.plan)).or_else(|| {
        first.dataset_difference(other).or_else(|| {
            let mut both = first.datasets.iter().zip(&other.datasets);
            let (changed, _) =
                both.find(|(a, b)| a.read_all && b.read_all && a.contents != b.contents)?;
            Some(format!("its dataset {} has other puzzles", changed.name))
        })
    })
}

impl Run {
    /// An engine whose counts here do not hold for the revision that a like plan has of it.
    pub fn revision_difference(&self, plan: &StoredPlan) -> Option<String> {
        let mut both = self.summaries().zip(plan.variants.iter().cycle());
        let (summary, _) = both.find(|(summary, theirs)| !summary.holds_for(theirs.revision))?;
        Some(format!("it has another revision of the engine {}", summary.variant.spec))
    }

    /// How the datasets of `other` differ from these by name.
    pub fn dataset_difference(&self, other: &Self) -> Option<String> {
        let names = |run: &Self| listed(run.all_datasets().map(|dataset| &dataset.name));
        let (ours, theirs) = (names(self), names(other));
        let same = ours == theirs && self.all_datasets().count() == other.all_datasets().count();
        (!same).then(|| format!("its datasets are {theirs}, not {ours}"))
    }
}
