//! The two searches for the block that really dominates both ends of a bad graph. Each takes the dominator chains of
//! the early block and of the wrong LCA, from the node itself up to Start, and gives a position in each.

/// Compares the chains from the Start end.
pub fn from_the_top<T: PartialEq>(early: &[T], wrong: &[T]) -> Option<(usize, usize)> {
    let shared = early.iter().rev().zip(wrong.iter().rev()).take_while(|(a, b)| a == b).count();
    (shared > 0).then(|| (early.len() - shared, wrong.len() - shared))
}

/// Climbs both chains in step, looking for a node that the other has passed, and gives up when either is at Start.
pub fn in_lockstep<T: PartialEq>(early: &[T], wrong: &[T]) -> Option<(usize, usize)> {
    (0..early.len().min(wrong.len())).find_map(|step| {
        let passed = |chain: &[T], node: &T| chain[..=step].iter().position(|it| it == node);
        let early_catches_up = passed(wrong, &early[step]).map(|at| (step, at));
        early_catches_up.or_else(|| passed(early, &wrong[step]).map(|at| (at, step)))
    })
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dominators::simple_fast;
    use petgraph::graph::{DiGraph, NodeIndex};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Each node hangs from an earlier one, so Start reaches all; the other edges go anywhere.
    fn control_flow(parents: &[usize], others: &[(usize, usize)]) -> DiGraph<(), ()> {
        let size = parents.len() + 1;
        let spine = parents.iter().enumerate().map(|(at, back)| (at - back % (at + 1).min(3), at + 1));
        let edges = spine.chain(others.iter().map(|(from, to)| (from % size, to % size)));
        DiGraph::from_edges(edges.map(|(from, to)| (from as u32, to as u32)))
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn searches_agree_with_petgraph(
            parents in prop::collection::vec(any::<usize>(), 1..40),
            others in prop::collection::vec(any::<(usize, usize)>(), 0..6),
            ends in any::<(usize, usize)>(),
        ) {
            let graph = control_flow(&parents, &others);
            let dominators = simple_fast(&graph, NodeIndex::new(0));
            let chain = |end: usize| -> Vec<NodeIndex> {
                dominators.dominators(NodeIndex::new(end % graph.node_count())).unwrap().collect()
            };
            let (early, wrong) = (chain(ends.0), chain(ends.1));
            let lowest_shared = early.iter().find(|node| wrong.contains(node)).unwrap();

            let (in_early, in_wrong) = from_the_top(&early, &wrong).unwrap();
            prop_assert_eq!((&early[in_early], &wrong[in_wrong]), (lowest_shared, lowest_shared));

            let up_to_start = early.len() - 1 - in_early;
            let is_lopsided = in_early.abs_diff(in_wrong) > up_to_start;
            prop_assert_eq!(in_lockstep(&early, &wrong), (!is_lopsided).then_some((in_early, in_wrong)));
        }
    }
}
