//! Phi: its type, its one distinct input, and splitting it through what all its inputs have in common.

use rustc_hash::FxHashSet;

use super::{Rule, loop_nodes, rule};
use crate::Change;
use crate::ir::slot::{ADDRESS, BASE, CONDITION, ENTRY, OFFSET, OPERAND};
use crate::ir::{Cast, Dependency, Graph, Label, NONE, Node, Nodes, Num, Op, Slice, Stage, TOP};
use crate::types::{Ptr, Ty};

const IMITATES: &str = "PhiNode::Ideal";

pub const INPUTS: &[Rule] = &[
    rule("phi-drop-dead-inputs", IMITATES, "The value on a path that is never taken becomes top.", drop_dead_inputs),
    rule(
        "phi-dead-cycle",
        "PhiNode::is_data_loop",
        "The Phi's only input depends on the Phi, so it has no value.",
        dead_cycle,
    ),
    rule(
        "phi-unique-uncast-input",
        IMITATES,
        "Under their casts all inputs are one value, so a strong cast of it at the Region replaces them.",
        unique_uncast_input,
    ),
];

pub const SPLITS: &[Rule] = &[
    rule(
        "phi-through-addp",
        IMITATES,
        "A Phi of AddPs becomes an AddP of Phis, one for each slot that differs.",
        through_addp,
    ),
    rule(
        "phi-through-decode",
        IMITATES,
        "A Phi of DecodeNs becomes a DecodeN of a Phi of narrow references.",
        through_decode,
    ),
];

pub const IDENTITY: &[Rule] = &[
    rule("phi-unique-input", "PhiNode::Identity", "Every live path brings the same value.", |g, phi| {
        unique_input(g, phi, |input| input)
    }),
    rule(
        "phi-same-as-all-memory",
        "PhiNode::Identity",
        "The Phi of one slice has the same inputs as the Region's Phi of all memory.",
        same_as_all_memory,
    ),
];

pub const WAIT_FOR_CASTS: Label = Label::new(
    "phi-wait-for-casts",
    "PhiNode::wait_for_cast_input_igvn",
    "A cast among the inputs is still queued and may yet merge with another, so the Phi waits its turn.",
);

pub fn value(g: &Graph, phi: Node) -> Ty {
    let own = g.own(phi);
    if let Some(counter) = loop_nodes::counter_type(g, phi) {
        return counter;
    }
    let merged = live_inputs(g, phi).fold(Ty::Top, |ty, input| ty.meet(g.ty(input), g.program));
    let ty = merged.filter(own, g.program);
    let (Some(num), Some(new), Some(old), Some(limit)) = (ty.num(), ty.range(), g.range(phi), own.range()) else {
        return ty;
    };
    match g.stage {
        Stage::Parsing => ty,
        Stage::Iterative => Ty::integer(num, new.narrowed_from(old, num)),
        Stage::Propagating => Ty::integer(num, new.union(old).widened_from(old, limit, num)).filter(own, g.program),
    }
}

fn live_inputs<'g>(g: &'g Graph, phi: Node) -> impl Iterator<Item = Node> + 'g {
    let paths = g.inputs(g.control(phi)).iter().zip(g.inputs(phi)).skip(1);
    paths.filter(|&(&path, _)| !g.is_dead(path)).map(|(_, &input)| input)
}

/// The one value that `seen` makes of all live inputs but the Phi itself; top if there is none.
fn unique_input(g: &Graph, phi: Node, seen: impl Fn(Node) -> Node) -> Option<Node> {
    let mut inputs = live_inputs(g, phi).map(seen).filter(|&input| input != phi && !g.is_dead(input));
    let first = inputs.next().unwrap_or(TOP);
    inputs.all(|input| input == first).then_some(first)
}

/// Whether `value` depends on `phi` with no other Phi or call in between, which only dead code can.
pub fn feeds_itself(g: &Graph, phi: Node, value: Node) -> bool {
    let (mut seen, mut stack) = (FxHashSet::default(), Nodes::from_elem(value, 1));
    while let Some(node) = stack.pop().filter(|_| g.has_loops) {
        if node == phi {
            return true;
        }
        if !g.is_pinned(node) && g.arity(node) > 1 && seen.insert(node) {
            stack.extend_from_slice(&g.inputs(node)[1..]);
        }
    }
    false
}

fn drop_dead_inputs(g: &mut Graph, phi: Node) -> Option<Node> {
    let region = g.control(phi);
    if g.is_dead(region) || g.can_reshape() && g.users(phi).is_empty() {
        return g.stop_ideal();
    }
    let is_stale = |&path: &usize| g.is_dead(g.input(region, path)) && g.input(phi, path) != TOP;
    let stale: Vec<usize> = (1..g.arity(phi)).filter(is_stale).collect();
    for &path in &stale {
        g.set_input(phi, path, TOP);
        g.enqueue_for(region, phi);
    }
    (!stale.is_empty()).then_some(phi)
}

/// Whether the Phi's one live value comes only by way of the Phi itself.
fn is_dead_cycle(g: &Graph, phi: Node, input: Node) -> bool {
    let region = g.control(phi);
    if g.op(region).is_loop() && g.arity(region) == 3 {
        let first = g.input(phi, ENTRY);
        return g.is_dead(first) || g.uncast(first) != g.uncast(input);
    }
    (g.can_reshape() || g.inputs(phi).iter().any(|&it| g.is_dead(it))) && feeds_itself(g, phi, input)
}

fn dead_cycle(g: &mut Graph, phi: Node) -> Option<Node> {
    let input = unique_input(g, phi, |input| input)?;
    // Otherwise Identity will take the one input, and no later Ideal rule should see the Phi first.
    if is_dead_cycle(g, phi, input) { Some(TOP) } else { g.stop_ideal() }
}

/// Whether IGVN has yet to look at a test that opens a path into the Phi's Region (`wait_for_region_igvn`).
pub fn region_may_change(g: &Graph, phi: Node) -> bool {
    let unsettled = |&path: &Node| {
        let branch = g.control(path);
        let test = [branch, g.input(branch, CONDITION), g.input(g.input(branch, CONDITION), 1)];
        g.op(path).is_proj() && (g.is_queued(path) || g.op(branch).is_if() && test.iter().any(|&it| g.is_queued(it)))
    };
    g.can_reshape() && g.inputs(g.control(phi)).iter().skip(1).any(unsettled)
}

fn casts_under<'g>(g: &'g Graph, input: Node) -> impl Iterator<Item = Node> + 'g {
    std::iter::successors(Some(input), |&at| Some(g.input(at, 1))).take_while(|&at| g.op(at).is_cast()).take(100)
}

fn queued_cast_input(g: &Graph, phi: Node) -> Option<Node> {
    g.inputs(phi)[1..].iter().flat_map(|&input| casts_under(g, input)).find(|&cast| g.is_queued(cast))
}

fn unique_uncast_input(g: &mut Graph, phi: Node) -> Option<Node> {
    if !g.can_reshape() {
        return None;
    }
    if region_may_change(g, phi) {
        g.enqueue(phi);
        return None;
    }
    if g.has(Change::Jdk8351889)
        && let Some(cast) = queued_cast_input(g, phi)
    {
        g.decide(&WAIT_FOR_CASTS, |g| format!("{} is still on the worklist.", g.title(cast)));
        return g.retry_later(phi);
    }
    // The cast that turns a fresh allocation's raw address into an object is not stripped.
    let hides_raw =
        |cast: Node| g.ty(g.input(cast, OPERAND)).ptr().is_some_and(Ptr::is_raw) && g.ty(cast).object().is_some();
    let stripped = |input: Node| g.follow(input, |at| (g.op(at).is_cast() && !hides_raw(at)).then(|| g.input(at, 1)));
    let value = unique_input(g, phi, stripped)?;
    if value == TOP || is_dead_cycle(g, phi, value) {
        return Some(TOP);
    }
    let cast = cast_at_region(g, phi, value);
    g.because(|g| {
        let (value, region) = (g.title(value), g.title(g.control(phi)));
        format!("Every input is {value} under casts. {} at {region} stands for them.", g.title(cast))
    });
    Some(cast)
}

/// `value` with the Phi's type, tied to the Phi's Region: it is true there because it was on every path.
fn cast_at_region(g: &mut Graph, phi: Node, value: Node) -> Node {
    let (region, own) = (g.control(phi), g.own(phi));
    let (given, wanted) = (g.ty(value).ptr(), own.ptr());
    let mut cast = |kind: Cast, ty: Ty, value: Node| {
        g.make(Op::Cast(kind).typed(ty).depends(Dependency::Strong), &[region, value])
    };
    let Some((given, wanted)) = given.zip(wanted).filter(|(_, wanted)| wanted.object().is_some()) else {
        let kind = own.num().map_or(Cast::PP, |num: Num| [Cast::II, Cast::LL, Cast::FF, Cast::DD][num as usize]);
        return cast(kind, own, value);
    };
    if given.not_null() == wanted.not_null() {
        return cast(Cast::PP, own, value);
    }
    let proves_not_null = own.is_not_null() && given != given.not_null();
    let value = if proves_not_null { cast(Cast::PP, given.not_null().into(), value) } else { value };
    cast(Cast::CheckPP, own, value)
}

/// A new Phi on the same Region, of one input of each of the Phi's inputs. It is queued, not transformed.
fn phi_of_slot(g: &mut Graph, phi: Node, slot: usize, ty: Ty) -> Node {
    let mut inputs: Vec<Node> = g.inputs(phi).iter().map(|&input| g.input(input, slot)).collect();
    inputs[0] = g.control(phi);
    let split = g.create(Op::Phi.typed(ty), &inputs);
    g.enqueue_for(split, phi);
    split
}

fn through_addp(g: &mut Graph, phi: Node) -> Option<Node> {
    let addps = &g.inputs(phi)[1..];
    let is_whole = |&addp: &Node| g.op(addp) == Op::AddP && g.inputs(addp)[1..].iter().all(|&it| !g.is_dead(it));
    if !g.can_reshape() || !addps.iter().all(is_whole) {
        return None;
    }
    let agreed = |nodes: &mut dyn Iterator<Item = Node>, slot: usize| {
        let mut inputs = nodes.map(|node| g.input(node, slot));
        let first = inputs.next();
        first.map(|first| inputs.all(|input| input == first).then_some(first))
    };
    let mut parts = [BASE, ADDRESS, OFFSET].map(|slot| agreed(&mut addps.iter().copied(), slot).flatten());
    // An AddP that builds on this Phi has a base already, and the chain must keep to one.
    let mut outer = g.users(phi).iter().copied().filter(|&user| g.op(user) == Op::AddP && g.input(user, BASE) != TOP);
    let adopted = if parts[0].is_none() { agreed(&mut outer, BASE) } else { None };
    if let Some(base) = adopted {
        parts[0] = Some(base?);
    }
    let meet = |slot: usize| addps.iter().fold(Ty::Top, |ty, &addp| ty.meet(g.ty(g.input(addp, slot)), g.program));
    let types = [meet(BASE), meet(ADDRESS), Ty::LONG];
    let [base, address, offset] =
        [0, 1, 2].map(|part| parts[part].unwrap_or_else(|| phi_of_slot(g, phi, BASE + part, types[part])));
    g.because(|g| {
        let told = |name: &str, part: usize, node: Node| match parts[part] {
            None => format!("{name} differs and gets {}", g.title(node)),
            Some(_) if part == 0 && adopted.is_some() => {
                format!("{name} differs, so the user's {} is adopted", g.title(node))
            }
            Some(_) => format!("{name} is {} on every path", g.title(node)),
        };
        format!("{}; {}; {}.", told("Base", 0, base), told("Address", 1, address), told("Offset", 2, offset))
    });
    Some(g.create(Op::AddP, &[NONE, base, address, offset]))
}

fn through_decode(g: &mut Graph, phi: Node) -> Option<Node> {
    let (own, inputs) = (g.own(phi), &g.inputs(phi)[1..]);
    let decodes = |&input: &Node| g.op(input) == Op::DecodeN && g.own(input) == own && !g.is_dead(g.input(input, 1));
    if !g.can_reshape() || !inputs.iter().any(decodes) || !inputs.iter().all(|it| decodes(it) || g.is_phi(*it)) {
        return None;
    }
    let (narrow, inputs) = (own.map_ptr(|ptr| ptr.compressed(true)), inputs.to_vec());
    let split = g.create(Op::Phi.typed(narrow), &[g.control(phi)]);
    for input in inputs {
        let compressed = match g.op(input) {
            Op::DecodeN => g.input(input, 1),
            _ if input == phi => split,
            _ => g.unary(Op::EncodeP.typed(narrow), input),
        };
        g.add_input(split, compressed);
    }
    g.enqueue_for(split, phi);
    Some(g.create(Op::DecodeN.typed(own), &[NONE, split]))
}

fn same_as_all_memory(g: &mut Graph, phi: Node) -> Option<Node> {
    if !g.can_reshape() || !g.is_memory_phi(phi) || g.slice(phi) == Slice::BOTTOM {
        return None;
    }
    let is_twin =
        |&other: &Node| g.is_memory_phi(other) && g.slice(other) == Slice::BOTTOM && g.inputs(other) == g.inputs(phi);
    // A twin uses each of the Phi's inputs. Top keeps no list of its users.
    let lists = g.inputs(phi).iter().map(|&input| g.users(input)).filter(|users| !users.is_empty());
    lists.min_by_key(|users| users.len())?.iter().copied().find(is_twin)
}
