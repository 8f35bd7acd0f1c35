//! Two Ifs on one comparison that sort its three outcomes into only two groups.

use super::{Rule, rule};
use crate::ir::{Compare, Graph, Node, Op, Test};

pub const IDEAL: &[Rule] = &[rule(
    "region-merge-tests",
    "RegionNode::optimize_trichotomy",
    "`a < b || a == b` becomes the single test `a <= b`.",
    merge_tests,
)];

fn merge_tests(g: &mut Graph, region: Node) -> Option<Node> {
    let (a, b) = equivalent_paths(g, region).filter(|_| g.can_reshape())?;
    let comes_first = |&(first, second): &(Node, Node)| g.unique_user(g.other_proj(first)) == Some(g.control(second));
    let (first, second) = [(a, b), (b, a)].into_iter().find(comes_first)?;
    let (on_first, on_second) = (g.other_proj(first), g.other_proj(second));
    if g.control_successor(on_second) != Some(region) || [a, b].iter().any(|&path| g.unique_user(path).is_none()) {
        return None;
    }
    let ((earlier, earlier_cmp), (later, cmp)) = (passed_test(g, on_first)?, passed_test(g, on_second)?);
    let (left, right) = g.operands(cmp);
    let earlier = match g.matching(earlier_cmp, g.op(cmp))? {
        operands if operands == (left, right) => earlier,
        operands if operands == (right, left) => earlier.commute(),
        _ => return None,
    };
    let is_both = |test: &Test| (-1..=1).all(|it| test.holds(it) == (earlier.holds(it) && later.holds(it)));
    let both = [Test::Eq, Test::Ne, Test::Lt, Test::Le, Test::Gt, Test::Ge].into_iter().find(is_both)?;
    let bool = g.unary(Op::Bool(if g.op(on_second) == Op::IfTrue { both } else { both.negate() }), cmp);
    let always = g.int((g.op(on_first) == Op::IfTrue).into());
    g.replace_input(g.control(first), 1, always);
    g.replace_input(g.control(second), 1, bool);
    Some(region)
}

/// Two projections of Ifs that nothing at the Region tells apart.
fn equivalent_paths(g: &Graph, region: Node) -> Option<(Node, Node)> {
    let paths = match *g.inputs(region) {
        [_, left, right] => {
            let is_empty = |&it: &Node| g.op(it) == Op::Region && g.arity(it) == 3 && g.users(it).len() == 2;
            g.operands([left, right].into_iter().find(is_empty)?)
        }
        [_, _, _, _] => {
            let [phi] = g.phis(region)[..] else { return None };
            let (a, b) = [(1, 2), (1, 3), (2, 3)].into_iter().find(|&(a, b)| g.input(phi, a) == g.input(phi, b))?;
            (g.input(region, a), g.input(region, b))
        }
        _ => return None,
    };
    (g.op(paths.0).is_if_proj() && g.op(paths.1).is_if_proj()).then_some(paths)
}

/// What holds of an integer comparison on this projection.
fn passed_test(g: &Graph, proj: Node) -> Option<(Test, Node)> {
    let (test, cmp) = g.condition(g.input(g.control(proj), 1)).filter(|_| g.op(g.control(proj)) == Op::If)?;
    let is_integer = matches!(g.op(cmp), Op::Cmp(Compare::Int | Compare::Long | Compare::Unsigned));
    is_integer.then_some((if g.op(proj) == Op::IfTrue { test } else { test.negate() }, cmp))
}
