//! The trees side by side, at one scale: each leaf takes the same width, and each level the same
//! height.

use std::collections::HashSet;

use maud::{Markup, PreEscaped, html};
use messages::words::{counted, lines};
use solver::explain::{Explanation, Traced, fold};
use solver::search::{NodeResult, Reason, Rule};

use crate::chart::{BAD, COLOURS, INK, MUTED, PAPER, at, label};

const WIDTH: f64 = 1160.0;
const NARROWEST_PANEL: f64 = 130.0;
const GAP: f64 = 16.0;
const WIDEST_LEAF: f64 = 34.0;
const TALLEST_TREE: f64 = 400.0;
const TALLEST_LEVEL: f64 = 40.0;
const LINE: f64 = 17.0;
const MAX_IN_PICTURE: usize = 1500;
const DEAD_END: &str = COLOURS[1];
const SOLUTION: &str = COLOURS[2];

/// A node's colour says which family its strongest rule is of.
const FAMILIES: [(&str, &str); 4] = [
    ("no rule", MUTED),
    ("singles", COLOURS[0]),
    ("locked candidates", COLOURS[4]),
    ("a stronger rule", COLOURS[3]),
];

fn family(rule: Option<Reason>) -> usize {
    match rule {
        None | Some(Reason::Rule(Rule::Forward)) => 0,
        Some(Reason::Rule(Rule::Naked | Rule::Hidden)) => 1,
        Some(Reason::Rule(Rule::Pointing | Rule::Claiming)) => 2,
        Some(_) => 3,
    }
}

/// One tree, in leaves across and levels down.
struct Outline<'a> {
    search: &'a Traced,
    /// The nodes that are not folded away, ascending.
    shown: Vec<usize>,
    /// By node, with one more entry at the end.
    leaves_before: Vec<u32>,
    /// By node: its own level, and the deepest in its subtree.
    levels: Vec<u16>,
    deepest: Vec<u16>,
}

struct Spacing {
    leaf: f64,
    level: f64,
}

/// A picture that stands alone.
pub fn picture(explanation: &Explanation) -> String {
    let outlines: Vec<Outline> = explanation.searches.iter().map(Outline::of).collect();
    let panel = |outline: &Outline, leaf: f64| (outline.leaves() * leaf).max(NARROWEST_PANEL) + GAP;
    let total = |leaf: f64| outlines.iter().map(|outline| panel(outline, leaf)).sum::<f64>();
    let width = WIDTH.max(2.0 * total(0.0)).min(total(WIDEST_LEAF));
    let leaf = std::iter::successors(Some(WIDEST_LEAF), |leaf| Some(leaf * 0.98))
        .find(|&leaf| total(leaf) <= width);
    let deepest = outlines.iter().map(|outline| f64::from(outline.deepest[0])).fold(1.0, f64::max);
    let scale =
        Spacing { leaf: leaf.unwrap_or(0.0), level: TALLEST_LEVEL.min(TALLEST_TREE / deepest) };

    let titles: Vec<Vec<String>> =
        outlines.iter().map(|outline| outline.title(panel(outline, scale.leaf))).collect();
    let top = titles.iter().map(Vec::len).max().unwrap_or(0) as f64 * LINE + 24.0;
    let bottom = top + deepest * scale.level + 34.0;
    let (width, height) = (width.max(720.0).ceil(), (bottom + 2.5 * LINE).ceil());
    let mut left = GAP / 2.0;
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
            role="img" font-family="Helvetica, Arial, sans-serif" font-size="14" {
            title { "The search tree of each variant, at one scale" }
            rect width=(width) height=(height) fill=(PAPER) {}
            @for (outline, title) in outlines.iter().zip(&titles) {
                @let own = panel(outline, scale.leaf) - GAP;
                @let middle = left + own / 2.0;
                @for (row, text) in title.iter().enumerate() {
                    g font-weight=[(row + 1 < title.len()).then_some("bold")] { (label(middle, (row + 1) as f64 * LINE, "middle", INK, text)) }
                }
                g transform={ "translate(" (at(middle - outline.leaves() * scale.leaf / 2.0)) " " (top) ")" } { (outline.draw(&scale)) }
                ({ left += own + GAP; "" })
            }
            g transform={ "translate(10 " (at(bottom)) ")" } font-size="13" { (legend(&outlines)) }
        }
    };
    svg.into_string() + "\n"
}

fn legend(outlines: &[Outline]) -> Markup {
    let nodes = || outlines.iter().flat_map(|outline| &outline.search.tree.nodes);
    let families = FAMILIES
        .iter()
        .enumerate()
        .filter(|(at, _)| nodes().any(|node| family(node.strongest_rule) == *at));
    let has_folds = outlines.iter().any(|outline| outline.shown.len() < outline.levels.len());
    html! {
        text fill=(MUTED) {
            "A dot is a node, in the colour of the strongest rule that worked there:"
            @for (_, (name, colour)) in families { tspan dx="10" fill=(colour) { "● " } (name) }
        }
        text y=(LINE + 2.0) fill=(MUTED) {
            "Each fork is a guess." tspan dx="10" fill=(DEAD_END) font-weight="bold" { "× " } "dead end"
            tspan dx="10" fill=(SOLUTION) font-weight="bold" { "━ " } "path to the solution"
            @if has_folds { tspan dx="10" fill=(BAD[1]) { "▲ " } "a subtree that is folded up" }
        }
    }
}

impl<'a> Outline<'a> {
    fn of(search: &'a Traced) -> Self {
        let (mut leaves_before, mut levels) = (vec![0], Vec::new());
        for (node, &size) in search.sizes.iter().enumerate() {
            leaves_before.push(leaves_before[node] + u32::from(size == 1));
            levels.push(search.parent(node).map_or(0, |parent| levels[parent] + 1));
        }
        let mut deepest: Vec<u16> = levels.clone();
        for node in (0..levels.len()).rev() {
            if let Some(parent) = search.parent(node) {
                deepest[parent] = deepest[parent].max(deepest[node]);
            }
        }
        Self { search, shown: fold(search, MAX_IN_PICTURE), leaves_before, levels, deepest }
    }

    fn leaves(&self) -> f64 {
        self.leaves_before[self.levels.len()].into()
    }

    fn title(&self, width: f64) -> Vec<String> {
        let nodes = counted(self.levels.len() as u64, "node");
        let size =
            if self.search.tree.answer.is_capped() { format!("over {nodes}") } else { nodes };
        lines(&self.search.name, (width / 8.5) as usize).into_iter().chain([size]).collect()
    }

    fn draw(&self, scale: &Spacing) -> Markup {
        let Self { search, shown, .. } = self;
        let span = |node: usize| {
            [node, node + search.sizes[node] as usize]
                .map(|end| f64::from(self.leaves_before[end]) * scale.leaf)
        };
        let fine = |coordinate: f64| (coordinate * 100.0).round() / 100.0;
        let point = |node: usize| {
            (
                fine((span(node)[0] + span(node)[1]) / 2.0),
                at(f64::from(self.levels[node]) * scale.level),
            )
        };
        let edge = |node: usize| {
            let ((x, y), (to_x, to_y)) = (point(search.parent(node)?), point(node));
            Some(format!("M{x} {y}L{to_x} {to_y}"))
        };
        let is_folded =
            |&node: &usize| search.sizes[node] > 1 && shown.binary_search(&(node + 1)).is_err();
        let wedge = |node: usize| {
            let ((x, y), [left, right]) = (point(node), span(node).map(fine));
            let base = at(f64::from(self.deepest[node]) * scale.level);
            format!("M{x} {y}L{left} {base}H{right}z")
        };
        let path: HashSet<usize> = search.path_to_solution().collect();
        let radius = at((scale.level / 2.6).min(scale.leaf.max(4.0) / 2.4).clamp(1.4, 5.0));
        html! {
            path d=(shown.iter().copied().filter(is_folded).map(wedge).collect::<String>()) fill=(BAD[1]) fill-opacity="0.6" {}
            g fill="none" {
                path d=(shown.iter().filter_map(|&node| edge(node)).collect::<String>()) stroke=(MUTED) stroke-opacity="0.55" stroke-width=(at(radius / 4.0).max(0.5)) {}
                path d=(search.path_to_solution().filter_map(edge).collect::<String>()) stroke=(SOLUTION) stroke-width="3" {}
            }
            @for &node in shown {
                @let ((x, y), own) = (point(node), search.tree.nodes[node]);
                @let size = if path.contains(&node) && own.result == NodeResult::Solution { 6.5 } else { radius };
                @let rim = (own.result == NodeResult::Solution).then_some(SOLUTION);
                circle cx=(x) cy=(y) r=(size) fill=(FAMILIES[family(own.strongest_rule)].1)
                    stroke=[rim] stroke-width=[rim.map(|_| 3)] {}
            }
            @let cross = |&node: &usize| {
                let ((x, y), arm) = (point(node), at(radius * 1.4));
                format!("M{} {}l{arm} {arm}m0 -{arm}l-{arm} {arm}", fine(x - arm / 2.0), at(y + radius * 1.4))
            };
            @let dead_ends = shown.iter().filter(|&&node| search.tree.nodes[node].result == NodeResult::DeadEnd);
            path d=(PreEscaped(dead_ends.map(cross).collect::<String>())) stroke=(DEAD_END) stroke-width=(at(radius / 2.6)) {}
        }
    }
}
