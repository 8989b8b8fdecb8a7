//! Latency histograms in HdrHistogram's own formats, in nanoseconds.

use std::fmt::Write;
use std::time::{Duration, UNIX_EPOCH};

use hdrhistogram::Histogram;
use hdrhistogram::serialization::V2DeflateSerializer;
use hdrhistogram::serialization::interval_log::{IntervalLogWriterBuilder, Tag};

use super::{File, slug};
use crate::record::Run;

/// With many datasets, only the first get files of their own. The log has them all.
const FEW_DATASETS: usize = 16;
const MAX_FILES: usize = 512;

pub fn files(run: &Run) -> Vec<File> {
    const IN_MEMORY: &str = "a histogram can be written to memory";
    let (mut files, mut log, mut serializer) = (Vec::new(), Vec::new(), V2DeflateSerializer::new());
    let mut writer = IntervalLogWriterBuilder::new()
        .add_comment("dokubench: one histogram for each dataset and variant, in nanoseconds")
        .with_start_time(UNIX_EPOCH + Duration::from_secs(run.started.min(u32::MAX.into())))
        .begin_log_with(&mut log, &mut serializer)
        .expect(IN_MEMORY);
    let datasets = run
        .plans()
        .flat_map(|(plan, datasets)| datasets.iter().map(move |dataset| (plan, dataset)));
    let are_few = run.all_datasets().count() <= FEW_DATASETS;
    for (d, (plan, dataset)) in datasets.enumerate() {
        for (v, summary) in plan.summaries_of(dataset).enumerate() {
            if !summary.variant.abilities.times_each_puzzle() || summary.tally.time.is_empty() {
                continue;
            }
            let name = format!("{}--{}", slug(d, summary.dataset()), slug(v, summary.variant()));
            let histogram = summary.tally.time.to_hdr();
            let wall = Duration::from_nanos(run.wall_ns);
            writer
                .write_histogram(&histogram, Duration::ZERO, wall, Tag::new(&name))
                .expect(IN_MEMORY);
            if are_few || (d + 1) * plan.variants.len() <= MAX_FILES {
                files.push((format!("hgrm/{name}.hgrm"), percentiles(&histogram).into_bytes()));
            }
        }
    }
    files.push(("latency.hlog".to_owned(), log));
    files
}

/// The four columns that HdrHistogram's plotter reads.
fn percentiles(histogram: &Histogram<u64>) -> String {
    let mut text = format!(
        "{:>14} {:>14} {:>10} {:>16}\n\n",
        "Value", "Percentile", "TotalCount", "1/(1-Percentile)"
    );
    let mut count = 0;
    for step in histogram.iter_quantiles(5) {
        count += step.count_since_last_iteration();
        let (value, quantile) = (step.value_iterated_to() as f64, step.quantile_iterated_to());
        let inverse = if quantile < 1.0 {
            format!(" {:16.2}", 1.0 / (1.0 - quantile))
        } else {
            String::new()
        };
        let _ = writeln!(text, "{value:14.3} {quantile:14.12} {count:10}{inverse}");
    }
    let _ = writeln!(
        text,
        "#[Mean    = {:14.3}, StdDeviation   = {:14.3}]",
        histogram.mean(),
        histogram.stdev()
    );
    let _ =
        writeln!(text, "#[Max     = {:14.3}, Total count    = {count:14}]", histogram.max() as f64);
    text
}
