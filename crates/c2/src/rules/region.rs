//! Regions and loop heads: paths that die, and merges that are not needed.

use super::{Rule, phi, rule};
use crate::Change;
use crate::ir::slot::{ENTRY, OPERAND};
use crate::ir::{Compare, Graph, LoopKind, NONE, Node, Op, Slice, TOP};
use crate::types::Ty;

const IMITATES: &str = "RegionNode::Ideal";

pub const IDEAL: &[Rule] = &[
    rule(
        "region-idle-memory-phi",
        "RegionNode::try_clean_mem_phi",
        "A diamond's only Phi is of memory that neither arm changes.",
        idle_memory_phi,
    ),
    rule(
        "region-empty-diamond",
        IMITATES,
        "Both paths of an If come straight here and no Phi tells them apart.",
        empty_diamond,
    ),
    rule(
        "region-unreachable",
        IMITATES,
        "Only the Region's own cycle leads to it, so it goes with all below.",
        unreachable,
    ),
    rule(
        "region-single-path",
        IMITATES,
        "One path is left, so it replaces the Region and each Phi takes its value.",
        single_path,
    ),
    rule(
        "region-drop-dead-paths",
        IMITATES,
        "Paths that are never taken leave the Region and its Phis.",
        drop_dead_paths,
    ),
    rule(
        "region-absorb",
        "merge_region",
        "A Region with no Phis takes over the paths of an empty Region above it.",
        absorb,
    ),
];

pub fn value(g: &Graph, region: Node) -> Ty {
    if live_paths(g, region).next().is_some() { Ty::Control } else { Ty::Top }
}

fn live_paths<'g>(g: &'g Graph, region: Node) -> impl Iterator<Item = usize> + 'g {
    (1..g.arity(region)).filter(move |&path| !g.is_dead(g.input(region, path)))
}

fn has_dead_path(g: &Graph, region: Node) -> bool {
    g.can_reshape() && live_paths(g, region).count() + 1 < g.arity(region)
}

/// An empty slot is for a path that never came, which cuts nothing off.
fn has_lost_path(g: &Graph, region: Node) -> bool {
    g.inputs(region)[1..].iter().any(|&path| path.is_some() && g.is_dead(path))
}

fn has_phis(g: &Graph, region: Node) -> bool {
    g.user_with(region, Op::Phi).is_some()
}

fn idle_memory_phi(g: &mut Graph, region: Node) -> Option<Node> {
    g.diamond_branch(region).filter(|_| g.can_reshape())?;
    let [phi] = g.phis(region)[..] else { return None };
    let idle = |&path: &usize| {
        let merge = g.input(phi, path);
        let wraps_other = g.op(merge) == Op::MergeMem && g.merged_slice(merge, Slice::BOTTOM) == g.input(phi, 3 - path);
        let adds_nothing = g.inputs(merge).iter().skip(Slice::RAW.slot()).all(|&slice| slice == TOP);
        wraps_other && adds_nothing
    };
    let path = [1, 2].into_iter().find(idle)?;
    g.replace_node(phi, g.input(phi, path));
    Some(region)
}

fn empty_diamond(g: &mut Graph, region: Node) -> Option<Node> {
    if !g.can_reshape() || has_phis(g, region) || g.op(region).is_loop() {
        return None;
    }
    let paths = g.inputs(region);
    let (first, second) = (1..paths.len()).filter(|&path| g.op(paths[path]).is_if_proj()).find_map(|path| {
        let other = g.other_proj(paths[path]).some()?;
        // Whatever else hangs on an arm would be left without a place.
        let empty = g.unique_user(other) == Some(region) && g.unique_user(paths[path]).is_some();
        empty.then(|| Some((path, paths.iter().position(|&it| it == other)?)))?
    })?;
    let branch = g.control(paths[first]);
    g.because(|g| format!("Nothing depends on which way {} goes.", g.title(branch)));
    g.set_input(region, first, g.control(branch));
    g.set_input(region, second, NONE);
    Some(region)
}

fn unreachable(g: &mut Graph, region: Node) -> Option<Node> {
    if !has_dead_path(g, region) {
        return None;
    }
    let is_suspect = if g.has(Change::EagerUnreachableRegions) {
        // A cycle with a loop node at its head dies with that node's entry, and needs no search to be found dead.
        !g.has_loop_heads && has_lost_path(g, region)
    } else {
        // The search is costly, so C2 makes it only where a Phi that is folded could come to feed itself.
        live_paths(g, region).count() == 1 && has_phis(g, region)
    };
    let cut_off = match g.op(region) {
        Op::Region => is_suspect && g.has_loops && !g.is_reached(region),
        _ => g.is_dead(g.input(region, ENTRY)),
    };
    (cut_off || live_paths(g, region).next().is_none()).then(|| {
        release_zero_trip_guard(g, region);
        g.kill_dead_code(region);
        TOP
    })
}

fn single_path(g: &mut Graph, region: Node) -> Option<Node> {
    let mut paths = live_paths(g, region);
    let (Some(path), None) = (paths.next(), paths.next()) else { return None };
    drop(paths);
    if !g.can_reshape() {
        return None;
    }
    release_zero_trip_guard(g, region);
    g.enqueue_users(region);
    for phi in g.phis(region).into_iter().rev() {
        let value = g.input(phi, path);
        g.replace_node(phi, if value.is_none() || phi::feeds_itself(g, phi, value) { TOP } else { value });
    }
    Some(g.input(region, path))
}

fn drop_dead_paths(g: &mut Graph, region: Node) -> Option<Node> {
    if !has_dead_path(g, region) {
        return None;
    }
    let (phis, mut path) = (g.phis(region), 1);
    while path < g.arity(region) {
        if g.is_dead(g.input(region, path)) {
            for &merge in phis.iter().chain([&region]) {
                g.remove_input(merge, path);
            }
        } else {
            path += 1;
        }
    }
    Some(region)
}

fn absorb(g: &mut Graph, region: Node) -> Option<Node> {
    if !g.can_reshape() || g.op(region) != Op::Region || has_phis(g, region) {
        return None;
    }
    let is_empty = |above: Node| g.op(above) == Op::Region && above != region && g.users(above).len() == 2;
    let path = (1..g.arity(region)).find(|&path| is_empty(g.input(region, path)))?;
    let above = g.input(region, path);
    for slot in 1..g.arity(above) {
        g.add_input(region, g.input(above, slot));
    }
    g.set_input(region, path, TOP);
    g.remove_dead(above);
    Some(region)
}

/// The guard before a main or post loop hides its limit for the loop passes. With the loop gone, it may fold.
fn release_zero_trip_guard(g: &mut Graph, head: Node) {
    if !g.loop_info(head).is_some_and(|info| matches!(info.kind, LoopKind::Main | LoopKind::Post)) {
        return;
    }
    let condition = |proj: Node| g.input(g.control(proj), 1);
    let past_skeleton = |proj: Node| g.op(condition(proj)).hides_test().then(|| g.control(g.control(proj)));
    let guard = g.follow(g.input(head, ENTRY), past_skeleton);
    let (left, right) = g.matching(g.input(condition(guard), 1), Op::Cmp(Compare::Int)).unwrap_or_default();
    if let Some(opaque) = [right, left].into_iter().find(|&it| g.op(it).hides_limit()) {
        g.replace_node(opaque, g.input(opaque, OPERAND));
    }
}
