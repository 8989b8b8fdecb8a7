//! Ablation and intervals, on made-up costs with known answers.

use std::path::Path;

use harness::recording::Plan;
use harness::variant::design_ablation;
use results::analysis::*;
use results::record::{BINS, Run};
use solver::grid::members;
use solver::samples::rng;

pub fn plan_of_one_dataset() -> Plan {
    let sources = corpus::resolve(&["builtin:poj3074"], false, &Default::default()).unwrap();
    Plan { sources, threads: 1, ..Plan::default() }
}

/// An ablation in which each bin of puzzles costs `cost(subset, bin)`, in nodes and in time.
pub fn made_up(base: &str, rules: &[&str], mut cost: impl FnMut(u32, usize) -> f64) -> Run {
    let rules: Vec<String> = rules.iter().map(|&rule| rule.to_owned()).collect();
    let (variants, ablation) = design_ablation(base, &rules, &[], 0).unwrap();
    let plan = Plan { variants, ablation: Some(ablation.clone()), ..plan_of_one_dataset() };
    with_costs(&plan, |variant, bin| cost(ablation.subsets[variant], bin))
}

/// A run of a plan with one dataset, in which each bin of puzzles costs `cost(variant, bin)`.
pub fn with_costs(plan: &Plan, mut cost: impl FnMut(usize, usize) -> f64) -> Run {
    let mut run =
        Plan::new_run(std::slice::from_ref(plan), Path::new("."), &Default::default()).unwrap();
    let results = &mut run.datasets[0].results;
    results.puzzles = BINS as u64;
    for (variant, tally) in results.variants.iter_mut().enumerate() {
        let bins: Vec<u64> = (0..BINS).map(|bin| (cost(variant, bin) * 1e12) as u64).collect();
        (tally.nodes.count, tally.nodes.total) = (results.puzzles, bins.iter().sum());
        (tally.time.count, tally.time.total) = (results.puzzles, bins.iter().sum());
        (tally.nodes_by_bin, tally.time_by_block) = (bins.clone(), bins);
    }
    run
}

fn factors(run: &Run, method: Method) -> Vec<Option<f64>> {
    let rounded = |factor: Factor| (factor.value * 1e4).round() / 1e4;
    credits(run, &run.datasets[0])
        .iter()
        .map(|credit| credit.factor(Metric::Time, method).map(rounded))
        .collect()
}

#[test]
fn two_rules_that_do_one_job_share_the_credit() {
    // Either of the first two quarters the cost, and the third doubles it.
    let cost = |subset: u32, _| {
        (if subset & 3 != 0 { 0.25 } else { 1.0 }) * (if subset & 4 != 0 { 2.0 } else { 1.0 })
    };
    let run = made_up("mrv+singles", &["locked", "x-wing", "probe"], cost);
    assert_eq!(factors(&run, Method::AddOne), [4.0, 4.0, 0.5].map(Some));
    assert_eq!(factors(&run, Method::LeaveOneOut), [1.0, 1.0, 0.5].map(Some));
    assert_eq!(factors(&run, Method::Shapley), [2.0, 2.0, 0.5].map(Some));
    assert_eq!(conclusions(&run), [Conclusion::Pays, Conclusion::Pays, Conclusion::Costs]);
}

fn conclusions(run: &Run) -> Vec<Conclusion> {
    changes(run).iter().map(|change| change.overall.conclusion).collect()
}

#[test]
fn a_rule_that_only_spares_a_slower_one_does_not_pay() {
    // `probe` costs a little alone, and saves most of what `x-wing` costs.
    let cost = |subset: u32, _| [1.0, 8.0, 1.2, 2.0][subset as usize];
    let run = made_up("mrv+singles", &["x-wing", "probe"], cost);
    assert!(factors(&run, Method::Shapley)[1] > Some(1.5));
    assert_eq!(conclusions(&run), [Conclusion::Costs, Conclusion::OnlyBesideSlowerRules]);
    assert_eq!(best_set(&run, &run.measured()).map(|(best, _)| best.name), Some("mrv+singles"));
}

#[test]
fn solvers_that_cannot_be_told_apart_tie_and_unfinished_ones_have_no_rank() {
    let wobble = |subset: u32, bin: usize| 1.0 + f64::from((bin as u32 + subset) % 2) / 10.0;
    let cost = |subset: u32, bin| [3.0, 1.001, 1.0, 0.1][subset as usize] * wobble(subset, bin);
    let mut run = made_up("mrv+singles", &["x-wing", "probe"], cost);
    run.datasets[0].results.variants[3].statuses.capped = 1;
    let board = leaderboard(&run, &run.measured());
    let places: Vec<_> = board.iter().map(|row| (row.variant, row.rank, row.is_tied)).collect();
    assert_eq!(
        places,
        [(2, Some(1), true), (1, Some(1), true), (0, Some(3), false), (3, None, false)]
    );
}

#[test]
fn orders_that_break_a_need_are_left_out() {
    // Of the three allowed orders, `locked` comes before `singles` in one, and gains 8 only there.
    let cost = |subset: u32, _| if subset == 0 { 8.0 } else { 1.0 };
    let run = made_up("mrv", &["singles", "locked", "x-wing"], cost);
    assert_eq!(run.plan.variants.len(), 6);
    assert_eq!(factors(&run, Method::AddOne), [Some(8.0), Some(8.0), None]);
    assert_eq!(factors(&run, Method::LeaveOneOut), [None, Some(1.0), Some(1.0)]);
    assert_eq!(factors(&run, Method::Shapley), [4.0, 2.0, 1.0].map(Some));
}

#[test]
fn shapley_factors_multiply_to_the_total_whether_exact_or_sampled() {
    let rules = [
        "naked",
        "hidden",
        "locked",
        "naked-pair",
        "hidden-pair",
        "x-wing",
        "xy-wing",
        "probe",
        "alldiff",
        "swordfish",
    ];
    let cost = |subset: u32, _| 1.0 + rng(subset.into()).below(1000) as f64;
    for count in [5, 8, 10] {
        let run = made_up("mrv", &rules[..count], cost);
        assert_eq!(run.plan.ablation.as_ref().unwrap().orders.is_some(), count > 8);
        assert!(run.plan.variants.len() <= 256);
        let all = credits(&run, &run.datasets[0]);
        let product: f64 = all
            .iter()
            .map(|credit| credit.factor(Metric::Nodes, Method::Shapley).unwrap().value)
            .product();
        assert!(
            (product * cost((1 << count) - 1, 0) / cost(0, 0) - 1.0).abs() < 1e-9,
            "{count} rules"
        );
    }
}

#[test]
fn an_interval_between_equals_covers_one_about_95_times_in_100() {
    let mut noise = rng(7);
    let covers = |_: &u32| {
        let run = made_up("mrv", &["naked"], |_, bin| {
            (1.0 + bin as f64) * (1.0 + (noise.below(1000) as f64 / 1000.0).powi(3))
        });
        let factor = Contrast::between(0, 1).factor(&run, &run.datasets[0], Metric::Time).unwrap();
        factor.interval().is_some_and(|(low, high)| low <= 1.0 && 1.0 <= high)
    };
    let covered = (0..600).filter(covers).count();
    assert!((555..=585).contains(&covered), "{covered} of 600");
}

#[test]
fn a_capped_side_makes_a_factor_a_bound() {
    let mark = |capped: [u64; 2]| {
        let mut run = made_up("mrv", &["naked"], |subset, _| f64::from(2 - subset));
        run.datasets[0]
            .results
            .variants
            .iter_mut()
            .zip(capped)
            .for_each(|(tally, n)| tally.statuses.capped = n);
        Contrast::between(0, 1).factor(&run, &run.datasets[0], Metric::Nodes).unwrap().bound()
    };
    assert_eq!(
        [[0, 0], [3, 0], [0, 3], [3, 3]].map(mark),
        [Bound::Exact, Bound::AtLeast, Bound::AtMost, Bound::Unknown]
    );
}

/// An ablation on three datasets, in which each rule has its own effect on each, and some sets are capped.
pub fn random_ablation(seed: u64, rules: &[&str]) -> Run {
    let mut random = rng(seed);
    let mut on_dataset = |name: usize| {
        let effects: Vec<f64> =
            rules.iter().map(|_| [0.4, 0.9, 1.0, 1.1, 2.5][random.below(5)]).collect();
        let noise = [0.01, 0.3, 3.0][random.below(3)];
        let mut run = made_up("mrv+singles", rules, |subset, _| {
            let effect: f64 = members(subset).map(|rule| effects[rule]).product();
            effect * (1.0 + noise * (random.below(1000) as f64 / 1000.0).powi(4))
        });
        let capped_in_eight = [0, 0, 1, 8][random.below(4)];
        for tally in &mut run.datasets[0].results.variants {
            tally.statuses.capped = u64::from(random.below(8) < capped_in_eight);
        }
        run.datasets[0].name = format!("d{name}");
        run
    };
    let mut run = on_dataset(0);
    run.datasets.extend((1..3).flat_map(|name| on_dataset(name).datasets));
    run
}

/// The datasets that the words after `verb` speak for.
pub fn datasets_after(verb: &str, clause: &str) -> Vec<usize> {
    let Some((_, rest)) = clause.split_once(verb) else { return Vec::new() };
    let place = rest.split(", but").next().unwrap();
    (0..3)
        .filter(|at| place.contains("every dataset") || place.contains(&format!("d{at}")))
        .collect()
}

#[test]
fn a_headline_claims_only_what_its_intervals_support_and_never_contradicts_itself() {
    let (rules, mut claims) = (["locked", "x-wing", "probe"], 0);
    for seed in 0..150 {
        let run = random_ablation(seed, &rules);
        let text = pages::terminal(&run, false).replace('\n', " ").to_lowercase();
        let clauses: Vec<&str> =
            text.split(". ").flat_map(|sentence| sentence.split("; ")).collect();
        let best_set = clauses.iter().find(|clause| clause.contains("the best set is"));
        for (rule, change) in changes(&run).iter().enumerate() {
            let subject = change.subject.to_lowercase();
            let time = |at: usize| {
                credits(&run, &run.datasets[at])[rule]
                    .factor(Metric::Time, Method::Shapley)
                    .unwrap()
            };
            let is_verdict = |clause: &&&str| {
                clause.contains(&subject) && !clause.contains("best") && !clause.contains("gain")
            };
            let clause = clauses.iter().find(is_verdict).expect(&text);
            let [pays, costs] = [" pay on", " cost "].map(|verb| datasets_after(verb, clause));
            assert!(pays.iter().all(|&at| time(at).surely_pays()), "seed {seed}: {text}");
            assert!(costs.iter().all(|&at| time(at).surely_costs()), "seed {seed}: {text}");
            let unclear = datasets_after("no clear difference", clause);
            assert!(
                unclear.iter().all(|&at| time(at).bound() == Bound::Exact),
                "seed {seed}: {text}"
            );
            let is_recommended = best_set.is_some_and(|best| best.contains(&subject));
            assert!(!(is_recommended && costs.len() == 3), "seed {seed}: {text}");
            assert!(
                !(is_recommended && clause.contains("save on the whole")),
                "seed {seed}: {text}"
            );
            claims += pays.len() + costs.len();
        }
        let has_whole_set = (0..8)
            .any(|set| run.datasets.iter().all(|dataset| run.summary(dataset, set).capped() == 0));
        assert_eq!(best_set.is_some(), has_whole_set, "seed {seed}: {text}");
    }
    assert!(claims > 300, "{claims}");
}
