//! AddP: address arithmetic. Constant offsets move outward, where the machine's addressing can take them.

use super::{Rule, rule};
use crate::ir::slot::{ADDRESS, BASE, OFFSET};
use crate::ir::{Graph, Node, Num, Op};
use crate::types::Ty;

pub const IDEAL: &[Rule] = &[
    rule(
        "addp-constant-last",
        "AddPNode::Ideal",
        "In a chain of AddPs on one base, a constant offset joins the next one or moves past it.",
        constant_last,
    ),
    rule("addp-split-offset", "AddPNode::Ideal", "`p + (x + c)` becomes `(p + x) + c`.", split_offset),
];

pub const IDENTITY: &[Rule] = &[rule("addp-zero-offset", "AddPNode::Identity", "`p + 0` is `p`.", |g, addp| {
    (g.constant(g.input(addp, OFFSET)) == Some(0)).then(|| g.input(addp, ADDRESS))
})];

pub fn value(g: &Graph, addp: Node) -> Option<Ty> {
    Some(g.ty(g.input(addp, ADDRESS)).ptr()?.plus(g.constant(g.input(addp, OFFSET))).into())
}

fn set_address(g: &mut Graph, addp: Node, address: Node, offset: Node) -> Option<Node> {
    g.set_input(addp, ADDRESS, address);
    g.set_input(addp, OFFSET, offset);
    Some(addp)
}

fn constant_last(g: &mut Graph, addp: Node) -> Option<Node> {
    let (base, inner) = g.operands(addp);
    let (_, start) = g.matching(inner, Op::AddP).filter(|&(inner_base, _)| inner_base == base)?;
    let (inner_offset, offset) = (g.input(inner, OFFSET), g.input(addp, OFFSET));
    let c1 = g.constant(inner_offset).filter(|_| !g.is_dead(inner) && !g.is_dead(offset))?;
    if let Some(c2) = g.constant(offset) {
        let sum = g.long(c1.wrapping_add(c2));
        return set_address(g, addp, start, sum);
    }
    let address = g.add_p(base, start, offset);
    set_address(g, addp, address, inner_offset)
}

fn split_offset(g: &mut Graph, addp: Node) -> Option<Node> {
    let sum = g.input(addp, OFFSET);
    let (x, _) = g.with_constant(sum, Op::Add(Num::Long)).filter(|_| !g.is_dead(g.input(addp, ADDRESS)))?;
    let address = g.add_p(g.input(addp, BASE), g.input(addp, ADDRESS), x);
    set_address(g, addp, address, g.input(sum, 2))
}
