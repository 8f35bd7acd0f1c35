//! `treeSimplification`: folding, and canonical forms.

use tidepool_bytecode::{Arith, Compare, Kind};

use super::flow;
use super::walk::Walk;
use crate::rules;
use crate::trees::DataType::{Int8, Int16, Int32, Int64};
use crate::trees::{Editor, NodeRef, Opcode, Property};

pub fn run(editor: &mut Editor) {
    let mut walk = Walk::new(editor);
    while let Some(nodes) = walk.advance() {
        for node in nodes {
            if walk.is_guarded(node) {
                walk.simplify_division_check(node);
            }
            while walk.editor[node].is_alive && !walk.is_guarded(node) && walk.simplify(node).is_some() {}
        }
    }
    flow::straighten(editor);
}

/// Each returns `Some` if it changed the node.
impl Walk<'_, '_> {
    fn simplify(&mut self, node: NodeRef) -> Option<()> {
        match self.editor[node].opcode {
            Opcode::Arith(kind @ (Kind::Int | Kind::Long), operation) => self
                .fold(node)
                .or_else(|| self.order_children(node, operation))
                .or_else(|| self.simplify_same_operands(node, operation))
                .or_else(|| self.simplify_constant_operand(node, kind, operation)),
            Opcode::Neg(_) | Opcode::Convert(..) => self.fold(node).or_else(|| self.cancel_inverse(node)),
            Opcode::Arith(..) | Opcode::WidenChar | Opcode::Compare(_) => self.fold(node),
            Opcode::If(..) => self.fold_branch(node).or_else(|| self.fuse_compare(node)),
            Opcode::Lookup | Opcode::Table => self.fold_switch(node),
            Opcode::BoundCheck => self.simplify_bound_check(node),
            _ => None,
        }
    }

    /// The first and the last child, if both are constants.
    fn constants(&self, node: NodeRef) -> Option<(u64, u64)> {
        let children = &self.editor[node].children;
        self.editor.constant(*children.first()?).zip(self.editor.constant(*children.last()?))
    }

    fn fold(&mut self, node: NodeRef) -> Option<()> {
        let (left, right) = self.constants(node)?;
        let opcode = self.editor[node].opcode;
        let bits = opcode.compute(left, right)?;
        let operands: Vec<String> = self.editor[node].children.iter().map(|&it| self.editor.label(it)).collect();
        self.make_constant(
            rules::FOLD_CONSTANT,
            node,
            bits,
            format_args!("{} of {}.", opcode.name(), operands.join(" and ")),
        );
        Some(())
    }

    fn order_children(&mut self, node: NodeRef, operation: Arith) -> Option<()> {
        let (left, right) = (self.editor.child(node, 0), self.editor.child(node, 1));
        let value = self.editor.constant(left).filter(|_| is_associative(operation))? as i64;
        self.editor.set_children(node, &[right, left]);
        self.commit(rules::SWAP_CHILDREN, node, None, format_args!("The constant {value} was on the left."));
        Some(())
    }

    fn simplify_same_operands(&mut self, node: NodeRef, operation: Arith) -> Option<()> {
        let operand = Some(self.editor.child(node, 0)).filter(|&left| left == self.editor.child(node, 1))?;
        let reason = format_args!("Both children are {operand}.");
        match operation {
            Arith::Sub | Arith::Xor => self.make_constant(rules::ANNIHILATE, node, 0, reason),
            Arith::And | Arith::Or => self.replace(rules::IDENTITY, node, operand, reason),
            _ => return None,
        }
        Some(())
    }

    fn simplify_constant_operand(&mut self, node: NodeRef, kind: Kind, operation: Arith) -> Option<()> {
        use Arith::*;
        let (left, opcode) = (self.editor.child(node, 0), self.editor[node].opcode);
        let bits = self.editor.constant(self.editor.child(node, 1))?;
        let width = if kind == Kind::Long { 64 } else { 32 };
        let value = if operation.is_shift() { bits % width } else { bits } as i64;
        let reason = format_args!("The second child is {value}.");
        match (operation, value) {
            (Add | Sub | Or | Xor | Shl | Shr | Ushr, 0) | (Mul | Div, 1) | (And, -1) => {
                self.replace(rules::IDENTITY, node, left, reason);
            }
            (Mul | And, 0) | (Rem, 1 | -1) => self.make_constant(rules::ANNIHILATE, node, 0, reason),
            (Or, -1) => self.make_constant(rules::ANNIHILATE, node, bits, reason),
            (Shl, _) => {
                let factor = opcode.compute(1, bits)? as i64;
                let children = [left, self.editor.new_constant(kind.into(), factor)];
                self.editor.recreate(node, Opcode::Arith(kind, Mul), Property::Unset, &children);
                self.commit(rules::SHIFT_TO_MULTIPLY, node, None, format_args!("<< {value} is * {factor}."));
            }
            _ if is_associative(operation) && self.editor[left].opcode == opcode => {
                let inner = self.editor.constant(self.editor.child(left, 1))?;
                let both = opcode.compute(inner, bits)? as i64;
                let children = [self.editor.child(left, 0), self.editor.new_constant(kind.into(), both)];
                self.editor.set_children(node, &children);
                self.commit(rules::REASSOCIATE, node, None, format_args!("{} and {value} make {both}.", inner as i64));
            }
            _ => return None,
        }
        Some(())
    }

    fn cancel_inverse(&mut self, node: NodeRef) -> Option<()> {
        let inner = self.editor.child(node, 0);
        let cancels = match (self.editor[node].opcode, self.editor[inner].opcode) {
            (Opcode::Neg(Kind::Int | Kind::Long), Opcode::Neg(_)) => true,
            (Opcode::Convert(Int32, Int16), Opcode::WidenChar) => true,
            (Opcode::Convert(Int32 | Int64, to), Opcode::Convert(from @ (Int8 | Int16 | Int32), wide)) => {
                to == from && wide.size() > from.size()
            }
            _ => false,
        };
        let original = cancels.then(|| self.editor.child(inner, 0))?;
        self.replace(rules::IDENTITY, node, original, format_args!("It undoes {inner}."));
        Some(())
    }

    fn fold_branch(&mut self, node: NodeRef) -> Option<()> {
        let Opcode::If(_, cond) = self.editor[node].opcode else { return None };
        let destination = self.editor.block(node);
        if destination == self.editor.block_after(self.block) {
            self.decide_branch(rules::FOLD_BRANCH, None, format_args!("Both ways lead to the next block."));
            return Some(());
        }
        let is_reflexive = self.editor.child(node, 0) == self.editor.child(node, 1);
        let (left, right) = self.constants(node).or(is_reflexive.then_some((0, 0)))?;
        let is_taken = cond.holds(left as i64, right as i64);
        let why = if is_reflexive { "It compares a node with itself" } else { "It compares constants" };
        let reason = format_args!("{why}, and is {} taken.", if is_taken { "always" } else { "never" });
        self.decide_branch(rules::FOLD_BRANCH, destination.filter(|_| is_taken), reason);
        Some(())
    }

    fn fuse_compare(&mut self, node: NodeRef) -> Option<()> {
        let (compare, zero) = (self.editor.child(node, 0), self.editor.child(node, 1));
        let (Opcode::If(Int32, cond), Opcode::Compare(Compare::Long), Some(0)) =
            (self.editor[node].opcode, self.editor[compare].opcode, self.editor.constant(zero))
        else {
            return None;
        };
        let operands = self.editor[compare].children.clone();
        self.editor.recreate(node, Opcode::If(Int64, cond), self.editor[node].property, &operands);
        self.commit(rules::FUSE_COMPARE, node, None, format_args!("It compared lcmp {compare} with 0."));
        Some(())
    }

    fn fold_switch(&mut self, node: NodeRef) -> Option<()> {
        let children = &self.editor[node].children;
        let key = self.editor.constant(children[0])? as i32;
        let case = children.iter().find(|&&case| self.editor[case].opcode == Opcode::Case(Some(key)));
        let destination = self.editor.block(*case.unwrap_or(&children[1]));
        self.decide_branch(rules::FOLD_BRANCH, destination, format_args!("The selector is {key}."));
        Some(())
    }

    fn simplify_bound_check(&mut self, node: NodeRef) -> Option<()> {
        let (length, index) =
            self.constants(node).filter(|&(length, index)| (0..length as i64).contains(&(index as i64)))?;
        self.drop_check();
        self.commit(rules::CONSTANT_CHECK, node, None, format_args!("Index {index} is within length {length}."));
        Some(())
    }

    fn simplify_division_check(&mut self, division: NodeRef) {
        if self.editor[self.tree].opcode == Opcode::DivCheck
            && let Some(divisor) = self.editor.constant(self.editor.child(division, 1)).filter(|&it| it != 0)
        {
            self.drop_check();
            self.commit(rules::CONSTANT_CHECK, self.tree, None, format_args!("The divisor is {}.", divisor as i64));
        }
    }
}

/// These are commutative too.
fn is_associative(operation: Arith) -> bool {
    matches!(operation, Arith::Add | Arith::Mul | Arith::And | Arith::Or | Arith::Xor)
}
