//! The text of `run.json`.

use serde::Deserialize;

use super::{BINS, FORMAT_VERSION, Part, Run, Status, Tally, Without};

impl Run {
    /// It takes every released format. An error is the rest of a sentence about the file.
    pub fn from_json(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format_version: u64,
        }
        let explain = |cause: serde_json::Error| match cause.is_eof() {
            true => format!("is truncated: {cause}"),
            false => format!("is damaged, or is not a stored run: {cause}"),
        };
        let Version { format_version } = serde_json::from_slice(json).map_err(explain)?;
        if !(1..=FORMAT_VERSION).contains(&format_version) {
            return Err(format!(
                "has format version {format_version}, and this dokubench reads up to version \
                 {FORMAT_VERSION}; upgrade dokubench"
            ));
        }
        let mut run: Self = serde_json::from_slice(json).map_err(explain)?;
        run.migrate();
        match run.sections().iter().find_map(|section| section.inconsistency()) {
            Some(part) => Err(format!("is damaged: its {part} do not fit the rest")),
            None => Ok(run),
        }
    }

    /// Indented, with each list of numbers on one line, so that a baseline diffs well.
    pub fn to_json(&self) -> Vec<u8> {
        let mut json = Vec::new();
        let mut serializer = serde_json::Serializer::with_formatter(&mut json, ObjectsOnLines(0));
        serde::Serialize::serialize(self, &mut serializer)
            .expect("a run has only strings for keys");
        json.push(b'\n');
        json
    }

    /// Reports index freely into a run, so what they rely on is checked once, here.
    fn inconsistency(&self) -> Option<&'static str> {
        let (variants, pairs) = (self.plan.variants.len(), &self.plan.pairs);
        let ablation_fits = self.plan.ablation.as_ref().is_none_or(|ablation| {
            let rules = ablation.rules.len();
            (1..32).contains(&rules)
                && ablation.subsets.len() <= variants
                && ablation.subsets.iter().all(|subset| subset >> rules == 0)
                && ablation.orders.iter().flatten().flatten().all(|&rule| rule < rules)
        });
        let results_fit = self.datasets.iter().map(|dataset| &dataset.results).all(|results| {
            results.variants.len() == variants
                && matches!(results.puzzles_by_block.len(), 0 | BINS)
                && results.sample.iter().all(|puzzle| puzzle.times_ns.len() == variants)
                && results.breakdown.fits(variants)
                && results.pairs.len() == pairs.len()
                && results.variants.iter().all(|tally| tally_fits(tally, results.puzzles))
        });
        let tuning_fits = self.plan.tuning.as_ref().is_none_or(|tuning| {
            let fits =
                |part: &Part| !matches!(part.without, Without::Variant(at) if at >= variants);
            tuning.parts.iter().all(fits)
        });
        let checks = [
            (variants > 0 && !self.datasets.is_empty(), "variants and datasets"),
            (pairs.iter().all(|pair| pair.from.max(pair.to) < variants), "pairs"),
            (
                self.plan.settings.selection.shard.is_none_or(|s| (1..=s.of).contains(&s.part)),
                "shard numbers",
            ),
            (self.plan.settings.selection.isomorphs != Some(0), "isomorphs"),
            (ablation_fits, "ablation's subsets"),
            ((1..=variants).contains(&self.plan.mixes.count()), "settings"),
            (self.plan.revisions.iter().all(|&revision| revision < variants), "revisions"),
            (tuning_fits, "tuning's parts"),
            (results_fit, "results"),
        ];
        checks.into_iter().find(|&(fits, _)| !fits).map(|(_, part)| part)
    }
}

fn tally_fits(tally: &Tally, puzzles: u64) -> bool {
    let mut statuses = Status::ALL.iter().map(|&status| tally.statuses.of(status));
    let bins =
        [&tally.nodes_by_bin, &tally.guesses_by_bin, &tally.time_by_block, &tally.time_by_batch];
    statuses.try_fold(0, u64::checked_add) == Some(puzzles)
        && bins.iter().all(|totals| matches!(totals.len(), 0 | BINS))
        && tally.timed_out <= tally.statuses.failed
        && tally.nodes.is_consistent()
        && tally.time.is_consistent()
        && tally.capped_time.is_consistent()
}

/// Starts each key on a line of its own, down to the fields of a variant's results.
struct ObjectsOnLines(usize);

impl serde_json::ser::Formatter for ObjectsOnLines {
    fn begin_object<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        self.0 += 1;
        out.write_all(b"{")
    }

    fn end_object<W: ?Sized + std::io::Write>(&mut self, out: &mut W) -> std::io::Result<()> {
        self.0 -= 1;
        out.write_all(b"}")
    }

    fn begin_object_key<W: ?Sized + std::io::Write>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> std::io::Result<()> {
        const DEEPEST: usize = 4;
        out.write_all(if first { b"" } else { b"," })?;
        if self.0 <= DEEPEST { write!(out, "\n{:1$}", "", self.0) } else { Ok(()) }
    }
}
