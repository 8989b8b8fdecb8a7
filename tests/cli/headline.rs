//! The answer to "Which rules pay?", read against its figures, in any order of the variants.

use harness::recording::Plan;
use harness::variant::Variant;
use messages::words::ratio;
use results::analysis::{Bound, Change, Conclusion, Factor, changes};
use results::record::{BINS, Cost, Run, Unfinished};
use solver::samples::rng;

use crate::analysis::{datasets_after, made_up, plan_of_one_dataset, random_ablation, with_costs};
use crate::support::assert_has;

const SQUARE: [&str; 4] =
    ["mrv+singles", "mrv+singles+alldiff", "mrv+singles+probe", "mrv+singles+alldiff+probe"];

fn run_of(names: &[&str], cost: impl FnMut(usize, usize) -> f64) -> Run {
    let variants = names.iter().map(|name| Variant::parse(name).unwrap()).collect();
    let plan = Plan { variants, ..plan_of_one_dataset() };
    with_costs(&plan, cost)
}

/// The terminal's answer as one line, and the table and notes below it.
fn section(run: &Run) -> (String, String) {
    let text = pages::terminal(run, false);
    let (_, text) = text.split_once("pay?\n").unwrap();
    let (answer, rest) = text.split_once("\n\n").unwrap();
    (answer.replace('\n', " "), rest.split_once("Which solver").unwrap().0.to_owned())
}

fn pictures(run: &Run) -> Vec<(String, Vec<u8>)> {
    let mut files = pages::files(run);
    files.retain(|(name, _)| name.ends_with("00--rules.svg") || name.ends_with("00--steps.svg"));
    files
}

#[test]
fn a_rule_that_is_worth_much_alone_and_little_last_has_both_figures() {
    let run = run_of(&SQUARE, |variant, _| [100.0, 10.0, 25.0, 10.0 / 1.01][variant]);
    assert_eq!(
        section(&run).0,
        "The largest clear gain is from all-different checks: 5.0× faster on average. \
         All-different checks and probes pay. With all-different checks, it is on average 5.0× faster \
         because it searches 5.0× fewer nodes; each node costs about the same. The gain varies for probes (4.0× faster when added \
         to mrv+singles, but 1.01× faster when added to mrv+singles+alldiff)."
    );
    for (costs, said) in [
        ([100.0, 10.0, 15.0, 9.9], "6.7× faster alone, but 1.01× faster when added to the rest of"),
        ([100.0, 10.0, 15.0, 12.0], "6.7× faster alone, but 1.20× slower when added to the best"),
        ([100.0, 90.0, 100.0, 30.0], "3.0× faster when added to the rest of the best set, but as"),
        ([100.0, 800.0, 99.0, 120.0], "2.6× faster on average, but 1.01× faster alone"),
    ] {
        let run = made_up("mrv+singles", &["alldiff", "probe"], |set, _| costs[set as usize]);
        let (answer, _) = section(&run);
        assert!(answer.contains(&format!("probes ({said}")), "{answer}");
    }
}

/// With `mrv+singles` at 100 in both, the nodes and the time when probes are added.
fn with_probes(nodes: f64, time: f64) -> Run {
    let names = ["mrv+singles", "mrv+singles+probe"];
    let [counted, mut run] =
        [nodes, time].map(|cost| run_of(&names, |variant, _| [100.0, cost][variant]));
    let (from, to) =
        (&counted.datasets[0].results.variants[1], &mut run.datasets[0].results.variants[1]);
    (to.nodes, to.nodes_by_bin) = (from.nodes.clone(), from.nodes_by_bin.clone());
    run
}

#[test]
fn a_clear_gain_is_split_into_the_search_and_the_cost_of_a_node() {
    for (nodes, time, said, cell) in [
        (
            0.1,
            50.0,
            "2.0× faster because it searches 1,000× fewer nodes; each node costs 500× as much.",
            "500× dearer",
        ),
        (
            50.0,
            200.0,
            "2.0× slower because each node costs 4.0× as much; it searches 2.0× fewer nodes.",
            "4.0× dearer",
        ),
        (
            100.0,
            150.0,
            "1.50× slower. The search is the same, and each node costs 1.50× as much.",
            "1.50× dearer",
        ),
    ] {
        let run = with_probes(nodes, time);
        let (answer, table) = section(&run);
        assert_has(&answer, &format!("With probes, it is {said}"));
        assert_has(&table, cell);
        assert_has(&String::from_utf8_lossy(&pictures(&run)[0].1), &format!("each {cell}"));
    }
}

#[test]
fn a_gain_that_is_unclear_or_a_bound_is_not_split_and_an_unclear_one_says_why() {
    let capped = |side: usize| {
        let mut run = with_probes(10.0, 50.0);
        run.datasets[0].results.variants[side].statuses.capped = 1;
        run
    };
    let noisy =
        run_of(&SQUARE[..2], |variant, bin| if (variant, bin) == (0, 0) { 30.0 } else { 1.0 });
    for (run, why) in [
        (with_probes(50.0, 99.0), "under 3%"),
        (noisy, "within noise"),
        (capped(1), "only a bound"),
        (capped(0), "≥2.0× faster"),
    ] {
        let (answer, table) = section(&run);
        assert!(!answer.contains("With ") && !table.contains("each node"), "{answer}{table}");
        assert_has(&table, why);
        assert_has(&String::from_utf8_lossy(&pictures(&run)[0].1), why);
    }
}

#[test]
fn revisions_that_count_only_guesses_are_split_by_those() {
    let said = |guesses: u64, time: f64| {
        let mut run = run_of(&["band", "lanes"], |variant, _| [100.0, time][variant]);
        run.plan.revisions = vec![0, 1];
        for (tally, guesses) in run.datasets[0].results.variants.iter_mut().zip([1000, guesses]) {
            (tally.nodes, tally.guesses) = (Default::default(), Some(guesses));
            tally.guesses_fingerprint.puzzles = BINS as u64;
        }
        let ladder = pages::files(&run).into_iter().find(|(name, _)| name.ends_with("ladder.svg"));
        assert_has(&String::from_utf8_lossy(&ladder.unwrap().1), "guesses for each puzzle");
        pages::terminal(&run, false).replace('\n', " ")
    };
    let guessy = said(2500, 200.0);
    assert_has(
        &guessy,
        "it became 2.0× slower because it guesses 2.5× as often; each guess costs 0.80× as much.",
    );
    assert_has(&guessy, "2.5× more  1.25× cheaper");
    assert_has(
        &said(1000, 180.0),
        "1.80× slower. The search is the same, and each guess costs 1.80× as much.",
    );
    assert!(!said(2500, 101.0).contains("each guess"));
}

#[test]
fn steps_that_share_their_luck_give_an_average_no_narrower_interval() {
    let luck = |bin: usize| 1.0 + (bin % 3) as f64;
    let run = run_of(&SQUARE, |variant, bin| if variant < 2 { 5.0 } else { luck(bin) });
    let probes = &changes(&run)[1];
    let [mean, step] = [probes, &probes.steps[0]].map(|each| each.overall.time.unwrap().log);
    assert!((mean.unwrap().variance / step.unwrap().variance - 1.0).abs() < 1e-9);
}

#[test]
fn each_step_of_an_average_leaves_out_its_own_unfinished_puzzles() {
    // Neither of the first two finishes the first puzzle, and the first does not finish one more.
    let names = ["mrv", "first", "mrv+hidden", "first+hidden"];
    let mut run = run_of(&names, |variant, bin| match (variant, bin) {
        (0 | 1, 0) => 1000.0,
        _ => [10.0, 80.0, 1.0, 2.0][variant],
    });
    let position = run.plan.pairs.iter().position(|pair| (pair.from, pair.to) == (0, 1)).unwrap();
    let results = &mut run.datasets[0].results;
    (results.variants[0].statuses.capped, results.variants[1].statuses.capped) = (1, 2);
    let count = results.variants[0].time_by_block[0];
    let cost = Cost { cut_short: 1, count, time_by_block: vec![count] };
    let costs = [(0, cost.clone()), (1, cost)].into();
    results.unfinished.insert(position, Unfinished { puzzles: 1, costs });
    let (_, table) = section(&run);
    assert!(table.contains("≥4.0× faster*") && table.contains("≥4.0× fewer*"), "{table}");
    let details = pages::terminal(&run, true);
    assert!(details.contains("≥8.0× slower*") && !details.contains("both capped"), "{details}");
    let note = format!("{} of {BINS} in builtin:poj3074 for first → mrv.", BINS - 1);
    assert!(table.replace('\n', " ").contains(&note), "{table}");
}

/// Each variant has its own costs on three datasets, wherever it stands among the `names`.
fn random_run(seed: u64, names: &[&str]) -> Run {
    let on_dataset = |dataset: u64| {
        let draws = |name: &str, salt: u64| {
            rng(name.bytes().fold(seed * 99 + salt, |key, byte| key.rotate_left(7) ^ byte as u64))
        };
        let mut noise: Vec<_> = names.iter().map(|name| draws(name, 1 + dataset)).collect();
        let spread = [0.01, 0.3, 9.0][draws("", 1 + dataset).below(3)];
        let mut run = run_of(names, |variant, _| {
            let level = [1.0, 1.01, 1.3, 4.0, 30.0][draws(names[variant], 0).below(5)];
            level * (1.0 + spread * (noise[variant].below(1000) as f64 / 1000.0).powi(8))
        });
        for (tally, own) in run.datasets[0].results.variants.iter_mut().zip(&mut noise) {
            tally.statuses.capped = u64::from(own.below(30) == 0);
        }
        run.datasets[0].name = format!("d{dataset}");
        run
    };
    let mut run = on_dataset(0);
    run.datasets.extend((1..3).flat_map(|dataset| on_dataset(dataset).datasets));
    run
}

/// How a sentence gives a change's gain in time.
fn figure(change: &Change, dataset: Option<usize>) -> String {
    let time = change.on(dataset).time.unwrap();
    let (time, word) = if time.value < 1.0 { (time.inverse(), "slower") } else { (time, "faster") };
    match (time.bound(), ratio(time.value)) {
        (Bound::Exact, number) if number == "1.00" => "as fast".to_owned(),
        (Bound::Exact, number) => format!("{number}× {word}"),
        (Bound::AtLeast, number) => format!("at least {number}× {word}"),
        (Bound::AtMost, number) => format!("at most {number}× {word}"),
        (Bound::Unknown, _) => "no figure".to_owned(),
    }
}

/// Checks what the answer says of the largest gain and of gains that vary. Returns how many vary.
fn check_figures(answer: &str, all: &[Change]) -> usize {
    let sentence = |start: &str| answer.split(". ").find_map(|each| each.strip_prefix(start));
    let dataset_in = |text: &str| (0..3).find(|at| text.starts_with(&format!(" on d{at}")));
    let pays = |change: &Change, at| change.on(at).conclusion == Conclusion::Pays;
    let time = |change: &Change, at| change.on(at).time.unwrap();
    let steps = || all.iter().flat_map(|change| &change.steps);

    if let Some(claim) = sentence("The largest clear gain") {
        let at = dataset_in(claim);
        let is_named = |change: &&Change| claim.contains(&format!("from {}: ", change.subject));
        let named = all.iter().find(is_named).expect(answer);
        assert!(pays(named, at) && claim.contains(&format!(": {}", figure(named, at))), "{answer}");
        assert_eq!(claim.ends_with("on average"), named.is_average || at.is_none(), "{answer}");
        let beats = |change: &Change, other| pays(change, at) && time(change, at).value > other;
        assert!(!all.iter().any(|other| beats(other, time(named, at).value)), "{answer}");
        let own = named.steps.iter().filter(|step| pays(step, at)).chain([named]);
        let own = own.map(|step| time(step, at).value).fold(0.0, f64::max);
        let larger = steps().filter(|step| beats(step, own));
        let larger = larger.max_by(|a, b| time(a, at).value.total_cmp(&time(b, at).value));
        let said = larger.map(|it| format!("{}: {} {}", it.subject, figure(it, at), it.start));
        assert_eq!(sentence("One step gains more, from "), said.as_deref(), "{answer}");
    } else {
        assert!(all.iter().all(|change| change.count(Conclusion::Pays) == 0), "{answer}");
    }

    let varying = format!(" {}", sentence("The gain varies for ").unwrap_or_default());
    let varies = |change: &&Change| {
        let places = [None, Some(0), Some(1), Some(2)].into_iter();
        let mut claims = places.filter_map(|at| {
            let place = at.map_or(String::new(), |at| format!(" on d{at}"));
            let (_, claim) = varying.split_once(&format!(" {}{place} (", change.subject))?;
            Some((at, claim.split_once(')')?.0.split_once(", but ")?))
        });
        let is_small = |time: Factor| time.capped_from == 0 && time.value < 1.05;
        let Some((at, (much, little))) = claims.next() else {
            let has_little = change.steps.iter().any(|step| is_small(time(step, None)));
            let is_much = |step: &Change| pays(step, None) && time(step, None).value > 1.3;
            assert!(!(has_little && change.steps.iter().chain([*change]).any(is_much)), "{answer}");
            return false;
        };
        let [much, little] = [much, little].map(|claim| {
            let is_meant = |step: &&Change| {
                let start = if step.is_average { "on average" } else { &step.start };
                claim == format!("{} {start}", figure(step, at))
            };
            change.steps.iter().chain([*change]).find(is_meant).expect(answer)
        });
        assert!(pays(much, at) && time(little, at).capped_from == 0, "{answer}");
        assert!(time(much, at).value > time(little, at).value, "{answer}");
        true
    };
    all.iter().filter(varies).count()
}

fn check_verdicts(answer: &str, all: &[Change]) {
    let answer = answer.to_lowercase();
    let verdicts = answer.split(". ").find(|sentence| !sentence.contains(" gain")).unwrap();
    for change in all {
        let clause =
            verdicts.split("; ").find(|each| each.contains(&change.subject)).expect(&answer);
        let said = |verbs: [&str; 2]| verbs.map(|verb| datasets_after(verb, clause)).concat();
        let shown = |is_sure: fn(&Factor) -> bool| {
            let is_clear = |time: Factor| is_sure(&time) && time.value.ln().abs() >= 1.03_f64.ln();
            Vec::from_iter((0..3).filter(|&at| is_clear(change.payoffs[at].time.unwrap())))
        };
        assert_eq!(said([" pay on", " pays on"]), shown(Factor::surely_pays), "{answer}");
        assert_eq!(said([" cost ", " costs "]), shown(Factor::surely_costs), "{answer}");
    }
}

#[test]
fn the_answer_follows_from_its_figures_in_any_order_of_the_variants() {
    let others = ["first", "widest", "mrv", "first+hidden", "mrv+hidden", "first+singles"];
    let mut varying = 0;
    for seed in 0..25 {
        let mut names = [&others[..], &SQUARE].concat();
        let run = random_run(seed, &names);
        let (all, (answer, table)) = (changes(&run), section(&run));
        assert_eq!(
            Vec::from_iter(all.iter().map(|change| (change.subject.as_str(), change.steps.len()))),
            [
                ("fewest candidates first (against first)", 3),
                ("most candidates first", 0),
                ("fewest candidates first (against widest)", 0),
                ("naked singles", 2),
                ("hidden singles", 2),
                ("all-different checks", 2),
                ("probes", 2),
            ]
        );
        let total = |name: &str| {
            let variant = names.iter().position(|&each| each == name).unwrap();
            run.datasets[0].results.variants[variant].time.total as f64
        };
        let [base, alldiff, probe, both] = SQUARE.map(total);
        let mean = (base / probe * alldiff / both).sqrt();
        assert!((all[6].payoffs[0].time.unwrap().value / mean - 1.0).abs() < 1e-9);
        check_verdicts(&answer, &all);
        varying += check_figures(&answer, &all);

        let drawn = pictures(&run);
        assert_eq!(drawn.len(), 2);
        rng(seed).shuffle(&mut names);
        let shuffled = random_run(seed, &names);
        assert_eq!(section(&shuffled), (answer, table), "{names:?}");
        assert!(pictures(&shuffled) == drawn, "{names:?}");
    }
    assert!(varying > 25, "{varying}");
}

#[test]
fn the_answer_of_an_ablation_follows_from_its_figures() {
    let varying = (0..60).map(|seed| {
        let run = random_ablation(seed, &["locked", "x-wing", "probe"]);
        check_figures(&section(&run).0, &changes(&run))
    });
    assert!(varying.sum::<usize>() > 0);
}
