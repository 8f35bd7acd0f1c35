//! `localValuePropagation`: what the checks and branches passed so far in an extended block say about its nodes.

use rustc_hash::{FxHashMap, FxHashSet};
use tidepool_bytecode::{Arith, Cond, Kind, Type};

use super::walk::Walk;
use crate::rules;
use crate::trees::DataType::{Address, Int8, Int16, Int32, Int64};
use crate::trees::symbol::class_flags;
use crate::trees::{Editor, Il, NodeRef, NodeSet, Opcode, Symbol};

/// Both ends are included.
type Range = (i64, i64);

const INT: Range = (i32::MIN as i64, i32::MAX as i64);

#[derive(Default)]
struct Facts {
    non_null: NodeSet,
    ranges: FxHashMap<NodeRef, Range>,
    /// The pairs of children that a `BNDCHK` or `checkcast` has let through.
    passed: FxHashSet<(NodeRef, NodeRef)>,
    divisors: NodeSet,
}

impl Facts {
    fn is_non_null(&self, il: &Il, node: NodeRef) -> bool {
        il.is_never_null(node) || self.non_null.contains(&node)
    }

    /// Of an int or a long.
    fn range(&self, il: &Il, node: NodeRef) -> Range {
        let any = if il[node].opcode.data_type() == Int64 { (i64::MIN, i64::MAX) } else { INT };
        il.constant(node).map(|bits| (bits as i64, bits as i64)).or(self.ranges.get(&node).copied()).unwrap_or(any)
    }

    fn narrow(&mut self, il: &Il, node: NodeRef, (low, high): Range) {
        let known = self.range(il, node);
        let range = (low.max(known.0), high.min(known.1));
        if range.0 <= range.1 {
            self.ranges.insert(node, range);
        }
    }

    /// What an operation yields, given its children's ranges.
    fn derive(&self, il: &Il, node: NodeRef) -> Option<Range> {
        let operand = |position| self.range(il, il.child(node, position));
        Some(match il[node].opcode {
            Opcode::ArrayLength => (0, INT.1),
            Opcode::InstanceOf => (0, 1),
            Opcode::Compare(_) => (-1, 1),
            Opcode::WidenChar => (0, u16::MAX.into()),
            Opcode::Convert(Int8, Int32) => (i8::MIN.into(), i8::MAX.into()),
            Opcode::Convert(Int16, Int32) => (i16::MIN.into(), i16::MAX.into()),
            Opcode::Convert(Int32, Int64) => operand(0),
            Opcode::Arith(Kind::Int, operation) => {
                let (left, right) = (operand(0), operand(1));
                let range = match operation {
                    Arith::Add => (left.0 + right.0, left.1 + right.1),
                    Arith::Sub => (left.0 - right.1, left.1 - right.0),
                    Arith::And if right.0 >= 0 => (0, right.1),
                    Arith::Rem if right.0 > 0 => (if left.0 >= 0 { 0 } else { 1 - right.1 }, right.1 - 1),
                    Arith::Ushr if right.0 == right.1 && right.0 & 31 > 0 => (0, i64::from(u32::MAX >> (right.0 & 31))),
                    _ => return None,
                };
                Some(range).filter(|range| INT.0 <= range.0 && range.1 <= INT.1)?
            }
            _ => return None,
        })
    }

    /// Why the check cannot fail.
    fn excuse(&self, il: &Il, check: NodeRef) -> Option<String> {
        let (first, last) = (*il[check].children.first()?, *il[check].children.last()?);
        match il[check].opcode {
            Opcode::NullCheck => {
                let reference = il.checked_reference(check);
                self.is_non_null(il, reference).then(|| format!("{reference} is not null."))
            }
            Opcode::BoundCheck | Opcode::CheckCast if self.passed.contains(&(first, last)) => {
                Some("The same check has passed before.".to_owned())
            }
            Opcode::BoundCheck => {
                let ((shortest, _), (low, high)) = (self.range(il, first), self.range(il, last));
                (low >= 0 && high < shortest)
                    .then(|| format!("The index is in {low}..{high}, and the length is at least {shortest}."))
            }
            Opcode::DivCheck => {
                let divisor = il.child(first, 1);
                let (low, high) = self.range(il, divisor);
                (low > 0 || high < 0 || self.divisors.contains(&divisor)).then(|| format!("{divisor} is not 0."))
            }
            Opcode::CheckCast => {
                let class = il.class(last)?;
                let is_null = il.constant(first).is_some() && !matches!(class, Type::NullFree(_));
                (is_null || is_instance(il, first, class)?).then(|| format!("{first} is null or of that class."))
            }
            Opcode::ArrayStoreCheck => {
                let (value, array) = (il.child(first, 1), il.child(first, 2));
                let element = il.allocated_type(array).and_then(Type::element);
                let fits =
                    il.constant(value).is_some() || element? == Type::OBJECT || is_instance(il, value, element?)?;
                fits.then(|| format!("The array can hold {value}."))
            }
            _ => None,
        }
    }

    /// Whether the branch is taken, if that is known.
    fn decide(&self, il: &Il, branch: NodeRef) -> Option<bool> {
        let Opcode::If(ty, cond) = il[branch].opcode else { return None };
        let (left, right) = (il.child(branch, 0), il.child(branch, 1));
        if ty == Address {
            return (il.constant(right).is_some() && self.is_non_null(il, left)).then_some(cond == Cond::Ne);
        }
        let (left, right) = (self.range(il, left), self.range(il, right));
        let always = |cond| match cond {
            Cond::Eq => left.0 == left.1 && left == right,
            Cond::Ne => left.1 < right.0 || right.1 < left.0,
            Cond::Lt | Cond::Le => cond.holds(left.1, right.0),
            Cond::Gt | Cond::Ge => cond.holds(left.0, right.1),
        };
        [true, false].into_iter().find(|&is_taken| always(if is_taken { cond } else { cond.negate() }))
    }

    /// What holds once control has gone on past the node.
    fn learn(&mut self, il: &Il, node: NodeRef) {
        let child = |position| il.child(node, position);
        match il[node].opcode {
            Opcode::NullCheck => _ = self.non_null.insert(il.checked_reference(node)),
            Opcode::DivCheck => _ = self.divisors.insert(il.child(child(0), 1)),
            Opcode::CheckCast => _ = self.passed.insert((child(0), child(1))),
            Opcode::BoundCheck => {
                self.passed.insert((child(0), child(1)));
                self.narrow(il, child(1), (0, self.range(il, child(0)).1 - 1));
                self.narrow(il, child(0), (self.range(il, child(1)).0 + 1, INT.1));
            }
            Opcode::NewArray | Opcode::NewReferenceArray => self.narrow(il, child(0), (0, INT.1)),
            Opcode::If(Address, Cond::Eq) if il.constant(child(1)).is_some() => _ = self.non_null.insert(child(0)),
            Opcode::If(Int32, cond) => {
                let (low, high) = self.range(il, child(1));
                let range = match cond.negate() {
                    Cond::Eq => (low, high),
                    Cond::Ne => INT,
                    Cond::Lt => (INT.0, high - 1),
                    Cond::Le => (INT.0, high),
                    Cond::Gt => (low + 1, INT.1),
                    Cond::Ge => (low, INT.1),
                };
                self.narrow(il, child(0), range);
            }
            _ => self.ranges.extend(self.derive(il, node).map(|range| (node, range))),
        }
    }
}

/// Known only for a new object.
fn is_instance(il: &Il, object: NodeRef, class: Type) -> Option<bool> {
    il.allocated_type(object).map(|exact| il.program.is_subtype(exact, class))
}

pub fn run(editor: &mut Editor) {
    let (mut walk, mut facts) = (Walk::new(editor), Facts::default());
    while let Some(nodes) = walk.advance() {
        if walk.starts_afresh() {
            facts = Facts::default();
        }
        for node in nodes {
            if walk.is_guarded(node) || node == walk.tree {
                walk.remove_check(&facts);
            }
            if walk.editor[node].is_alive && !walk.is_guarded(node) {
                walk.propagate(&facts, node);
            }
            if walk.editor[node].is_alive {
                facts.learn(walk.editor, node);
            }
        }
    }
}

impl Walk<'_, '_> {
    fn remove_check(&mut self, facts: &Facts) {
        if let Some(reason) = facts.excuse(self.editor, self.tree) {
            self.drop_check();
            self.commit(rules::REMOVE_CHECK, self.tree, None, format_args!("{reason}"));
        }
    }

    fn propagate(&mut self, facts: &Facts, node: NodeRef) -> Option<()> {
        let il: &Il = self.editor;
        let (rule, first) = (rules::KNOWN_VALUE, *il[node].children.first()?);
        match (il[node].opcode, il.symbol(node)) {
            (Opcode::If(..), _) => {
                let is_taken = facts.decide(il, node)?;
                let reason = format_args!(
                    "By what is known of {first}, it is {} taken.",
                    if is_taken { "always" } else { "never" }
                );
                self.decide_branch(rules::KNOWN_BRANCH, il.block(node).filter(|_| is_taken), reason);
            }
            (Opcode::ArrayLength, _) if matches!(il[first].opcode, Opcode::NewArray | Opcode::NewReferenceArray) => {
                self.replace(rule, node, il.child(first, 0), format_args!("The array was made by {first}."));
            }
            (Opcode::InstanceOf, _) => {
                let is = is_instance(il, first, il.class(il.child(node, 1))?)?;
                self.make_constant(rule, node, is.into(), format_args!("The object was made by {first}."));
            }
            (_, Some(Symbol::ClassFlags)) => {
                let object = *il[first].children.first()?;
                let flags = class_flags(il.program, il.allocated_type(object)?.class()?);
                self.make_constant(
                    rule,
                    node,
                    flags,
                    format_args!("The object was made by {object}, so its class is known."),
                );
            }
            (opcode, _) => {
                let single =
                    |node| Some(facts.range(il, node)).filter(|range| range.0 == range.1).map(|it| it.0 as u64);
                let is_integral = matches!(opcode, Opcode::Arith(Kind::Int | Kind::Long, _));
                let bits = opcode.compute(single(first).filter(|_| is_integral)?, single(il.child(node, 1))?)?;
                self.make_constant(rule, node, bits, format_args!("Each child has one possible value."));
            }
        }
        Some(())
    }
}
