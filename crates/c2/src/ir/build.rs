//! Shorthands that make a node and run the rules on it.

use tidepool_bytecode::Type;

use super::{Branch, Compare, Graph, NONE, Node, Num, Op, Shape, Slice, TOP, Test};
use crate::types::{Range, Ty, wrap};

impl Graph<'_> {
    /// `create`, then `transform`.
    pub fn make(&mut self, shape: impl Into<Shape>, inputs: &[Node]) -> Node {
        let node = self.create(shape, inputs);
        self.transform(node)
    }

    pub fn unary(&mut self, shape: impl Into<Shape>, value: Node) -> Node {
        self.make(shape, &[NONE, value])
    }

    pub fn binary(&mut self, op: Op, left: Node, right: Node) -> Node {
        self.make(op, &[NONE, left, right])
    }

    /// `left op constant`. The constant is an int for shifts, else of the op's own width.
    pub fn binary_with(&mut self, op: Op, left: Node, constant: i64) -> Node {
        let right = self.right_operand(op, constant);
        self.binary(op, left, right)
    }

    /// An untransformed `left op right`, for an Ideal rule to return.
    pub fn rewritten(&mut self, op: Op, left: Node, right: Node) -> Option<Node> {
        Some(self.create(op, &[NONE, left, right]))
    }

    /// An untransformed `left op constant`, for an Ideal rule to return.
    pub fn rewritten_with(&mut self, op: Op, left: Node, constant: i64) -> Option<Node> {
        let right = self.right_operand(op, constant);
        self.rewritten(op, left, right)
    }

    fn right_operand(&mut self, op: Op, constant: i64) -> Node {
        let num = match op {
            Op::LShift(_) | Op::RShift(_) | Op::URShift(_) => Num::Int,
            Op::Cmp(Compare::Long | Compare::UnsignedLong) | Op::MulHiL => Num::Long,
            _ => op.num().unwrap_or(Num::Int),
        };
        self.integer(num, constant)
    }

    pub fn int(&mut self, value: i32) -> Node {
        self.con(Ty::int(value))
    }

    pub fn long(&mut self, value: i64) -> Node {
        self.con(Ty::long(value))
    }

    /// An int or long constant; `value` wraps to fit.
    pub fn integer(&mut self, num: Num, value: i64) -> Node {
        self.con(Ty::integer(num, Range::exactly(wrap(num, value))))
    }

    pub fn null(&mut self) -> Node {
        self.con(Ty::NULL)
    }

    /// Cuts an int to a smaller type; any other type leaves the value alone.
    pub fn narrow(&mut self, value: Node, ty: Type) -> Node {
        match ty {
            Type::Boolean => self.binary_with(Op::And(Num::Int), value, 1),
            Type::Char => self.binary_with(Op::And(Num::Int), value, 0xFFFF),
            Type::Byte | Type::Short => {
                let dropped = i64::from(32 - 8 * ty.size());
                let high = self.binary_with(Op::LShift(Num::Int), value, dropped);
                self.binary_with(Op::RShift(Num::Int), high, dropped)
            }
            _ => value,
        }
    }

    /// The Bool of `left test right`.
    pub fn compare(&mut self, compare: Compare, test: Test, left: Node, right: Node) -> Node {
        let cmp = self.binary(Op::Cmp(compare), left, right);
        self.unary(Op::Bool(test), cmp)
    }

    pub fn add_p(&mut self, base: Node, address: Node, offset: Node) -> Node {
        self.make(Op::AddP, &[NONE, base, address, offset])
    }

    /// An untransformed If, RangeCheck or CountedLoopEnd.
    pub fn create_if(&mut self, op: Op, control: Node, condition: Node, branch: Branch) -> Node {
        let node = self.create(op, &[control, condition]);
        self.set_branch(node, branch);
        node
    }

    /// An untransformed MergeMem with no slice of its own.
    pub fn create_merge_mem(&mut self, default: Node) -> Node {
        self.create(Op::MergeMem, &[NONE, TOP, default])
    }

    /// Sets one slice of a MergeMem. A slice that equals the default is left as top.
    pub fn set_merged_slice(&mut self, merge: Node, slice: Slice, memory: Node) {
        let is_default = slice != Slice::BOTTOM && memory == self.input(merge, Slice::BOTTOM.slot());
        if is_default && slice.slot() >= self.arity(merge) {
            return;
        }
        while self.arity(merge) < slice.slot() {
            self.add_input(merge, TOP);
        }
        self.set_input(merge, slice.slot(), if is_default { TOP } else { memory });
    }
}
