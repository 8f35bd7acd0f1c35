//! What a register holds.

use tidepool_c2::ir::{Ir, Node};
use tidepool_interp::{Abort, Ref};
use tidepool_trace::NodeId;

/// Why a node has no value. That is harmless until something with an effect uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It is top, or it has not run.
    Missing,
    OutsideType,
    NoClass,
    /// A load from a flat array, which has no control input, ran above its range check.
    OutOfBounds,
}

/// A number as an interpreter slot has it, a pointer, or a version of a memory slice.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub bits: u64,
    /// With the node where the flaw began, whose value is in `bits`.
    pub flaw: Option<(Flaw, Node)>,
}

impl Cell {
    pub const fn of(bits: u64) -> Cell {
        Cell { bits, flaw: None }
    }

    pub const fn flawed(flaw: Flaw, node: Node) -> Cell {
        Cell { bits: 0, flaw: Some((flaw, node)) }
    }

    /// The value, for a `user` that has an effect.
    #[inline]
    pub fn used_by(self, ir: &Ir, user: Node) -> Result<u64, Abort> {
        self.flaw.map_or(Ok(self.bits), |(flaw, source)| Err(self.complain(ir, flaw, source, user)))
    }

    #[cold]
    fn complain(self, ir: &Ir, flaw: Flaw, source: Node, user: Node) -> Abort {
        let (title, user_title) = (ir.title(source), ir.title(user));
        let problem = match flaw {
            Flaw::Missing => return broken(format!("{user_title} depends on {title}, which has no value there"), user),
            Flaw::NoClass => "which asks for the class of something that has none".to_owned(),
            Flaw::OutOfBounds => "which reads outside its array".to_owned(),
            Flaw::OutsideType => {
                format!("whose value {} is outside its type {}", self.bits as i64, ir.ty(source).text(ir.program))
            }
        };
        fault(format!("{user_title} depends on {title}, {problem}"), source)
    }
}

/// How the message of a graph that can't be run starts. In the middle of a change, that is no fault yet.
pub const BROKEN: &str = "the graph can't be run: ";

pub fn broken(message: String, node: Node) -> Abort {
    fault(format!("{BROKEN}{message}"), node)
}

pub fn fault(message: String, node: Node) -> Abort {
    Abort::fault(message, node.some().map(|node| NodeId::from(node).0))
}

/// A pointer has its object in the low bits and an offset above them, so that a plain reference is a pointer too.
/// The VM's record of a class is represented by the class's mirror.
const OBJECT_BITS: u32 = 26;

#[inline]
pub fn displaced(pointer: u64, offset: u64) -> u64 {
    pointer.wrapping_add(offset << OBJECT_BITS)
}

#[inline]
pub fn split(pointer: u64) -> (Ref, i64) {
    (Ref(pointer as u32 & ((1 << OBJECT_BITS) - 1)), pointer as i64 >> OBJECT_BITS)
}
