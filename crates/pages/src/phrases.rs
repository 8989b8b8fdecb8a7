//! Factors and times in words: `6.0× slower`, and never `0.167×`.

use std::collections::HashSet;
use std::hash::Hash;

use messages::words::{duration, grouped, ratio, rounded, shortened};
use results::analysis::{Bound, Factor, Metric, Payoff, Work, change_in_speed};
use results::record::{Run, Summary};

/// The words for a factor above 1, below 1, and of 1.
#[derive(Clone, Copy)]
pub struct Words(&'static str, &'static str, &'static str);

pub const SPEED: Words = Words("faster", "slower", "as fast");
pub const NODES: Words = Words("fewer nodes", "more nodes", "same nodes");
pub const GUESSES: Words = Words("fewer guesses", "more guesses", "same guesses");
pub const COUNT: Words = Words("fewer", "more", "same");
const COST: Words = Words("cheaper", "dearer", "the same");

/// For the count that a run's gains are given in.
pub fn count_words(run: &Run) -> Words {
    if Metric::of(run)[0] == Metric::Guesses { GUESSES } else { NODES }
}

/// Where there is little room: `≥2.3× faster`.
pub fn brief(factor: Factor, words: Words) -> String {
    let doubt = if factor.in_doubt { "~" } else { "" };
    format!("{doubt}{}", phrase(factor, words, ["≥", "≤"]))
}

/// In a sentence: `at least 2.3× faster`.
pub fn in_words(factor: Factor, words: Words) -> String {
    phrase(factor, words, ["at least ", "at most "])
}

fn phrase(
    factor: Factor,
    Words(above, below, same): Words,
    [at_least, at_most]: [&str; 2],
) -> String {
    let (shown, word) = (upright(factor), if factor.value < 1.0 { below } else { above });
    let number = ratio(shown.value);
    match shown.bound() {
        Bound::Unknown => "both capped".to_owned(),
        Bound::AtLeast => format!("{at_least}{number}× {word}"),
        Bound::AtMost => format!("{at_most}{number}× {word}"),
        Bound::Exact if number == "1.00" => same.to_owned(),
        Bound::Exact => format!("{number}× {word}"),
    }
}

/// `at least 2.3× slower than tdoku`.
pub fn speed_against(factor: Factor, other: &str) -> String {
    match in_words(factor, SPEED) {
        _ if factor.bound() == Bound::Unknown => format!("capped, as is {other}"),
        same if same == SPEED.2 => format!("{same} as {other}"),
        speed => format!("{speed} than {other}"),
    }
}

/// `2.1–2.5`, the same way up as the phrase. A bound has none.
pub fn interval(factor: Factor) -> Option<String> {
    let (low, high) = upright(factor).exact_interval()?;
    Some(format!("{}–{}", rounded(low), rounded(high)))
}

/// `text`, and then the factor's interval in brackets.
pub fn with_interval(text: String, factor: Factor) -> String {
    interval(factor).map_or(text.clone(), |interval| format!("{text} ({interval})"))
}

/// The cells for a gain's time, its count, and the cost of each node or guess.
pub fn cells_of(gain: &Payoff) -> Vec<String> {
    let cell = |factor: Option<Factor>, words| {
        factor
            .map(|factor| with_interval(brief(factor, words) + star(gain), factor))
            .unwrap_or_default()
    };
    vec![cell(gain.time, SPEED), cell(gain.nodes, COUNT), cost_of_each(gain)]
}

/// The mark of a gain that leaves out some puzzles.
pub fn star(gain: &Payoff) -> &'static str {
    if gain.left_out > 0 { "*" } else { "" }
}

/// `2.3× slower than tdoku (2.1–2.5)`.
pub fn speed_with_interval(factor: Factor, other: &str) -> String {
    with_interval(speed_against(factor, other), factor)
}

fn upright(factor: Factor) -> Factor {
    if factor.value < 1.0 { factor.inverse() } else { factor }
}

/// `≥2.54 ms`, for a factor from `mean_time`.
pub fn time(mean: Factor) -> String {
    format!("{}{}", marks(mean, "≥"), duration(mean.value))
}

/// `2.54 ms ±3%`, with the larger side of the interval. A wide one is lopsided, and is given whole.
pub fn time_with_margin(mean: Factor) -> String {
    match mean.exact_interval() {
        Some((low, high)) if high > 1.2 * mean.value => {
            format!("{} ({}–{})", time(mean), duration(low), duration(high))
        }
        Some((_, high)) => {
            format!("{} ±{:.0}%", time(mean), (100.0 * (high / mean.value - 1.0)).max(1.0))
        }
        None => time(mean),
    }
}

/// A mean count for a puzzle, such as `≥98,216`: a lower bound if any were `capped`. With no mean, nothing.
pub fn mean_count(mean: Option<f64>, capped: u64) -> String {
    let at_least = if capped > 0 { "≥" } else { "" };
    mean.map(|mean| format!("{at_least}{}", rounded(mean))).unwrap_or_default()
}

pub fn mean_of(count: Metric, summary: &Summary) -> String {
    mean_count(count.mean(summary), summary.capped())
}

/// `1.28× dearer`: what a change does to the cost of a node or a guess. It may be empty.
pub fn cost_of_each(gain: &Payoff) -> String {
    gain.cost_of_each().map(|cost| brief(cost, COST)).unwrap_or_default()
}

/// The head of a row or column of those.
pub fn each(count: Metric) -> &'static str {
    if count == Metric::Guesses { "each guess" } else { "each node" }
}

/// `2.0× slower because it guesses 2.3× as often; …`, to follow a verb. `time` is new ÷ old.
pub fn change_with_reason(time: f64, work: Option<Work>) -> String {
    let change = change_in_speed(time);
    match work {
        Some(work) if work.ratio() == 1.0 => format!("{change}. {}", work.reason_for(time)),
        Some(work) => work.reason_for(time),
        None => change,
    }
}

/// Names of at most `most` characters, no two alike. Long ones first lose the words that they all share.
pub fn told_apart(names: &[&str], most: usize) -> Vec<String> {
    const SIGNS: [char; 3] = ['+', ' ', '/'];
    let is_long = |name: &&&str| name.chars().count() > most;
    let is_shared = |piece: &str| {
        let word = piece.trim_end_matches(SIGNS);
        names.iter().filter(is_long).all(|name| name.split(SIGNS).any(|own| own == word))
    };
    let cut = |name: &&str| {
        let pieces = || name.split_inclusive(SIGNS);
        if !is_long(&name) || pieces().all(is_shared) {
            return shortened(name, most);
        }
        let mut kept = String::new();
        for piece in pieces() {
            let word = piece.trim_end_matches(SIGNS);
            // A word of a few letters takes little more room than the mark.
            if !is_shared(piece) || word.chars().count() <= 3 {
                kept += piece;
            } else {
                let before = kept.trim_end_matches(SIGNS).strip_suffix('…').unwrap_or(&kept);
                kept = format!("{before}…{}", &piece[word.len()..]);
            }
        }
        shortened(&kept, most)
    };
    let all = Vec::from_iter(names.iter().map(cut));
    let numbered = |(name, number): (&String, usize)| match all
        .iter()
        .filter(|other| *other == name)
        .count()
    {
        1 => name.clone(),
        _ => format!("{} ({number})", shortened(name, most - 5)),
    };
    all.iter().zip(1..).map(numbered).collect()
}

/// `1 guess`, `2 guesses`.
pub fn guesses(count: u64) -> String {
    format!("{} guess{}", grouped(count), if count == 1 { "" } else { "es" })
}

/// Puzzles a second, to three figures.
pub fn rate(mean: Factor) -> String {
    let rate = 1e9 / mean.value;
    let unit = 10f64.powi((rate.log10().floor() as i32 - 2).max(0));
    let figure =
        if rate < 1000.0 { rounded(rate) } else { grouped(((rate / unit).round() * unit) as u128) };
    format!("{}{figure}", marks(mean, "≤"))
}

fn marks(mean: Factor, bound: &str) -> String {
    let bound = if mean.bound() == Bound::Exact { "" } else { bound };
    format!("{}{bound}", if mean.in_doubt { "~" } else { "" })
}

/// With a capital letter. It is not for text that starts with a user's name.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// A summary as a sentence.
pub fn sentence(text: &str) -> String {
    capitalised(text) + "."
}

/// Each once, in the order in which they first come.
pub fn distinct<T: Clone + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

/// To a tenth, but never rounded to all or to none.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".to_owned(),
        100.0 => "100%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

pub fn share_interval(share: results::stats::Share) -> String {
    format!("{} to {}", percent(share.low), percent(share.high))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_keep_the_words_in_which_they_differ() {
        let [one, other] =
            ["probe", "x-wing"].map(|own| format!("mrv+singles+locked+{own}+alldiff+swordfish"));
        assert_eq!(
            told_apart(&[&one, "lanes", &other], 20),
            ["mrv+…+probe+…", "lanes", "mrv+…+x-wing+…"]
        );
        let [one, other] =
            ['1', '2'].map(|own| format!("aaaaaaaaaaaa{own}数数数数数数数数数数数数"));
        assert_eq!(told_apart(&[&one, &other], 11), ["aa…数数数 (1)", "aa…数数数 (2)"]);
    }

    #[test]
    fn a_factor_under_one_is_turned_over_with_its_bound() {
        let said = |value, capped_from, capped_to| {
            speed_against(
                Factor { value, log: None, capped_from, capped_to, in_doubt: false },
                "tdoku",
            )
        };
        assert_eq!(said(0.167, 0, 0), "6.0× slower than tdoku");
        assert_eq!(said(0.167, 0, 5), "at least 6.0× slower than tdoku");
        assert_eq!(said(0.167, 5, 0), "at most 6.0× slower than tdoku");
        assert_eq!(said(7.68, 5, 0), "at least 7.7× faster than tdoku");
        assert_eq!(said(7.68, 5, 5), "capped, as is tdoku");
        assert_eq!(said(1.001, 0, 0), "as fast as tdoku");
    }
}
