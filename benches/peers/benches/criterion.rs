//! Every engine and every rule on the built-in datasets: `cargo bench` in this crate.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dokubench::{Limits, Puzzle};

const DATASETS: [(&str, &str); 2] = [
    ("minimal", include_str!("../../../datasets/minimal.txt")),
    ("hard", include_str!("../../../datasets/hard.txt")),
];
const VARIANTS: [&str; 7] = ["lanes", "band", "dlx", "first", "first+rescan", "mrv", "mrv+singles"];
const RULES: [&str; 10] = [
    "locked",
    "naked-pair",
    "naked-triple",
    "hidden-pair",
    "hidden-triple",
    "x-wing",
    "swordfish",
    "xy-wing",
    "alldiff",
    "probe",
];

fn solvers(criterion: &mut Criterion) {
    let limits = Limits::default().with_max_nodes(10_000);
    for (dataset, text) in DATASETS {
        let puzzles: Vec<Puzzle> = text.lines().map(|line| line.parse().unwrap()).collect();
        let mut group = criterion.benchmark_group(dataset);
        group.sample_size(10).throughput(Throughput::Elements(puzzles.len() as u64));
        for name in VARIANTS
            .map(String::from)
            .into_iter()
            .chain(RULES.map(|rule| format!("mrv+singles+{rule}")))
        {
            let (mut solver, mut outcomes) = (dokubench::solver(&name).unwrap(), Vec::new());
            group.bench_function(name, |bencher| {
                bencher.iter(|| {
                    outcomes.clear();
                    solver.solve_batch(&puzzles, &limits, &mut outcomes);
                });
            });
        }
        group.finish();
    }
}

criterion_group!(benches, solvers);
criterion_main!(benches);
