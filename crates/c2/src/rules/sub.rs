//! Integer subtraction.

use super::add::{either_way, negated};
use super::{Rule, rule};
use crate::ir::slot::BACKEDGE;
use crate::ir::{Graph, Node, Op};

const IMITATES: &str = "SubINode::Ideal";

pub const IDEAL: &[Rule] = &[
    rule("sub-constant", IMITATES, "`x - c` becomes `x + -c`.", subtract_constant),
    rule("sub-constant-last", IMITATES, "`(x + c) - y` becomes `(x - y) + c`; likewise `x - (y + c)`.", constant_last),
    rule("sub-cancel-term", IMITATES, "A term on both sides cancels: `(x + a) - (x + b)` becomes `a - b`.", cancel),
    rule("sub-negate-sub", IMITATES, "`0 - (x - y)` becomes `y - x`.", negate_sub),
    rule("sub-of-sub", IMITATES, "`a - (b - c)` becomes `(a + c) - b` if nothing else uses `b - c`.", sub_of_sub),
    rule("sub-sign-bit", IMITATES, "`0 - (x >> 31)` becomes `x >>> 31`.", sign_bit),
];

pub const IDENTITY: &[Rule] =
    &[rule("sub-undoes", "SubNode::Identity", "`(x + y) - y` and `0 - (0 - x)` are `x`.", undoes)];

fn subtract_constant(g: &mut Graph, sub: Node) -> Option<Node> {
    let (x, c) = g.with_constant(sub, g.op(sub))?;
    g.rewritten_with(Op::Add(g.op(sub).num()?), x, c.wrapping_neg())
}

fn constant_last(g: &mut Graph, sub: Node) -> Option<Node> {
    let (num, (left, right)) = (g.op(sub).num()?, g.operands(sub));
    // A counter's increment stays whole, and so does its distance from anything, for the loop passes.
    let movable = |sum: Node, other: Node| {
        let (x, c) = g.with_constant(sum, Op::Add(num))?;
        let is_increment = g.is_loop_counter(x) && g.input(x, BACKEDGE) == sum;
        (!is_increment && !g.is_loop_counter(other)).then_some((x, c))
    };
    let (x, y, c) = match (movable(left, right), movable(right, left)) {
        (Some((x, c)), _) => (x, right, c),
        (_, Some((y, c))) => (left, y, c.wrapping_neg()),
        _ => return None,
    };
    let difference = g.binary(Op::Sub(num), x, y);
    g.rewritten_with(Op::Add(num), difference, c)
}

fn cancel(g: &mut Graph, sub: Node) -> Option<Node> {
    let (num, (left, right)) = (g.op(sub).num()?, g.operands(sub));
    let terms = |sum: Node| g.matching(sum, Op::Add(num)).into_iter().flat_map(move |(a, b)| [(a, b), (b, a)]);
    let shared = terms(left).find_map(|(x, a)| terms(right).find(|&(y, _)| x == y).map(|(_, b)| (a, b)));
    if let Some((a, b)) = shared {
        return g.rewritten(Op::Sub(num), a, b);
    }
    // `x - (x + y)` and `(x - y) - x` leave only `0 - y`.
    let in_sum = terms(right).find(|&(x, _)| x == left);
    let (_, y) = in_sum.or(g.matching(left, Op::Sub(num)).filter(|&(x, _)| x == right))?;
    let zero = g.integer(num, 0);
    g.rewritten(Op::Sub(num), zero, y)
}

fn negate_sub(g: &mut Graph, sub: Node) -> Option<Node> {
    let inner = negated(g, sub)?;
    let (x, y) = g.matching(inner, g.op(sub))?;
    negated(g, inner).is_none().then(|| g.rewritten(g.op(sub), y, x))?
}

fn sub_of_sub(g: &mut Graph, sub: Node) -> Option<Node> {
    let (num, (a, inner)) = (g.op(sub).num()?, g.operands(sub));
    let (b, c) = g.matching(inner, Op::Sub(num))?;
    g.unique_user(inner)?;
    let sum = g.binary(Op::Add(num), a, c);
    g.rewritten(Op::Sub(num), sum, b)
}

fn sign_bit(g: &mut Graph, sub: Node) -> Option<Node> {
    let num = g.op(sub).num()?;
    let (x, count) = g.with_constant(negated(g, sub)?, Op::RShift(num))?;
    (count == i64::from(num.bits()) - 1).then(|| g.rewritten_with(Op::URShift(num), x, count))?
}

fn undoes(g: &mut Graph, sub: Node) -> Option<Node> {
    let (num, (left, right)) = (g.op(sub).num()?, g.operands(sub));
    let in_sum = || {
        g.matching(left, Op::Add(num))?;
        let hides = |y: Node| g.op(y) == Op::Opaque2 && g.input(y, 1) == right;
        either_way(g, left).into_iter().find(|&(_, y)| y == right || hides(y)).map(|(x, _)| x)
    };
    negated(g, sub).and_then(|inner| negated(g, inner)).or_else(in_sum)
}
