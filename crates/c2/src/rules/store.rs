//! Stores.

use super::alias::Held;
use super::{Rule, rewire, rule};
use crate::ir::slot::{ADDRESS, MEMORY, VALUE};
use crate::ir::{Graph, Node, Num, Op};

pub const IDEAL: &[Rule] = &[
    rule(
        "store-untrimmed",
        "StoreBNode::Ideal",
        "A byte or char store cuts its value to size, so a mask or sign extension before it goes.",
        untrimmed,
    ),
    rule(
        "store-overwrites",
        "StoreNode::Ideal",
        "An earlier store to the same address, which nothing sees, goes.",
        overwrites,
    ),
];

pub const IDENTITY: &[Rule] =
    &[rule("store-same-value", "StoreNode::Identity", "The address holds that value already.", same_value)];

fn untrimmed(g: &mut Graph, store: Node) -> Option<Node> {
    let Op::Store(access) = g.op(store) else { return None };
    let (value, spare) = (g.input(store, VALUE), 32 - 8 * i64::from(access.bytes()));
    let kept = 0xffff_ffff >> Some(spare).filter(|&spare| spare > 0)?;
    let extended = || {
        let (shifted, count) = g.with_constant(value, Op::RShift(Num::Int))?;
        g.with_constant(shifted, Op::LShift(Num::Int)).filter(|&(_, by)| by == count && (0..=spare).contains(&count))
    };
    let (x, _) =
        g.with_constant(value, Op::And(Num::Int)).filter(|&(_, mask)| mask & kept == kept).or_else(extended)?;
    rewire(g, store, VALUE, x)
}

fn overwrites(g: &mut Graph, store: Node) -> Option<Node> {
    let unseen = |&later: &Node| {
        Some(g.input(later, MEMORY)).filter(|&earlier| g.op(earlier).is_store() && g.unique_user(earlier).is_some())
    };
    let same_place = |&earlier: &Node| {
        g.op(earlier) == g.op(store) && g.uncast(g.input(earlier, ADDRESS)) == g.uncast(g.input(store, ADDRESS))
    };
    let earlier = std::iter::successors(unseen(&store), unseen).take(200).find(same_place)?;
    let next = g.unique_user(earlier).filter(|_| g.can_reshape() && earlier != store)?;
    g.because(|g| format!("Nothing reads what {} wrote.", g.title(earlier)));
    g.replace_input(next, MEMORY, g.input(earlier, MEMORY));
    Some(store)
}

fn same_value(g: &mut Graph, store: Node) -> Option<Node> {
    let ((memory, address), value) = (g.operands(store), g.input(store, VALUE));
    let same_size = matches!(g.op(value), Op::Load(access) if g.op(store) == Op::Store(access.stored()));
    let was_loaded = same_size && g.operands(value) == (memory, address);
    let was_stored = g.op(memory) == g.op(store)
        && g.input(memory, ADDRESS) == address
        && g.uncast(g.input(memory, VALUE)) == g.uncast(value);
    let is_zero = g.ty(value) == g.ty(value).zero() && g.flags().reduce_field_zeroing;
    let still_zero = || {
        let held = g.held_in(store, g.before_unrelated_writes(store));
        held == Some(Held::Zero) || held == Some(Held::Value(value))
    };
    (!g.shape(store).ordered && (was_loaded || was_stored || is_zero && still_zero())).then_some(memory)
}
