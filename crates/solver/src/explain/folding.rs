//! Which nodes of a large tree to show.

use std::collections::{BTreeSet, BinaryHeap};

use super::Traced;

/// It opens the path to the first solution, and then the largest subtrees, up to about `most` nodes.
/// The nodes are in ascending order. A node's children are either all among them, or folded into it.
pub fn fold(search: &Traced, most: usize) -> Vec<usize> {
    let mut shown = BTreeSet::from([0]);
    search.path_to_solution().for_each(|node| shown.extend(search.children(node)));
    let mut closed: BinaryHeap<_> = shown.iter().map(|&node| (search.sizes[node], node)).collect();
    while shown.len() < most
        && let Some((_, node)) = closed.pop()
    {
        let new = search.children(node).filter(|&child| shown.insert(child));
        closed.extend(new.map(|child| (search.sizes[child], child)));
    }
    shown.into_iter().collect()
}
