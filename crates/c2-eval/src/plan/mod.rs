//! The graph as a program: for each control node what it does, where it leads, and the data nodes that run after it.

mod flow;
mod schedule;
mod steps;

use tidepool_c2::ir::{Ir, Node, Op, Slice};

pub use self::steps::{Place, Regs, Step};
use crate::Rigor;
use crate::cell::Cell;

pub type Reg = u32;

/// Holds zero, which is also the version of memory that the heap holds between calls.
pub const ZERO: Reg = 0;

/// A data node.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub node: Node,
    pub op: Op,
    pub result: Reg,
    /// For a load or store: memory, address, value.
    pub operands: [Reg; 3],
    /// For a load or store, its place in [`Plan::slices`], if it has one.
    pub slice: Option<u16>,
    /// For a load or store, what [`Ir::shift_of`] gives for its slice.
    pub shift: u8,
    /// A vector node is run as one instruction for each of its lanes.
    pub lane: u8,
}

/// A way from one control node to the next.
#[derive(Clone, Debug)]
pub struct Edge {
    pub to: usize,
    /// The Phis of a Region, each with its input on this way.
    pub moves: Vec<(Reg, Reg)>,
    /// The memory Phis among them, each with its slice.
    pub memories: Vec<(Reg, usize)>,
}

/// A control node.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub node: Node,
    /// The inputs that it reads, by slot; `None` for top and for those that it does not read.
    pub inputs: Vec<Option<Reg>>,
    /// The version of each slice that it hands to the outside, if it does.
    pub memory: Vec<Reg>,
    /// The address, value and node of each store that an Initialize has captured.
    pub captured: Vec<(Reg, Reg, Node)>,
    /// The projections of its data results, by index.
    pub results: Vec<(u32, Reg)>,
    pub code: Vec<Instruction>,
    pub edges: Vec<Edge>,
}

#[derive(Default)]
pub struct Plan {
    /// Start is first, and a block comes after those that dominate it.
    pub blocks: Vec<Block>,
    pub steps: Vec<Step>,
    /// By block, its first step.
    pub starts: Vec<Place>,
    /// The data nodes that steps refer to.
    pub instructions: Vec<Instruction>,
    /// The slices that the graph stores to. Loads from others read the heap as it is.
    pub slices: Vec<Slice>,
    /// How a call finds the registers.
    pub registers: Vec<Cell>,
    /// The node behind each register.
    pub owners: Vec<Node>,
    /// The registers that may hold a reference.
    pub references: Vec<Reg>,
    pub rigor: Rigor,
}

impl Plan {
    pub fn new(ir: &Ir, rigor: Rigor, is_watched: bool) -> Plan {
        let useful = flow::useful_nodes(ir);
        let is_kept = |&node: &Node| useful[node.index()] && ir.op(node).is_store() && ir.slice(node) > Slice::RAW;
        let mut slices: Vec<_> = ir.nodes().filter(is_kept).map(|store| ir.slice(store)).collect();
        slices.sort_unstable();
        slices.dedup();
        let (blocks, registers, owners) = (flow::blocks(ir, &useful), vec![Cell::of(0)], vec![Node::NONE]);
        let mut plan = Plan { blocks, slices, registers, owners, rigor, ..Plan::default() };
        schedule::schedule(ir, &mut plan);
        let holds_reference = |&reg: &Reg| ir.ty(plan.owners[reg as usize]).ptr().is_some();
        plan.references = (0..plan.owners.len() as Reg).filter(holds_reference).collect();
        steps::lay_out(ir, &mut plan, is_watched);
        plan
    }
}

/// Whether the node hands memory to code outside the graph.
pub fn leaves_graph(ir: &Ir, node: Node) -> bool {
    matches!(ir.op(node), Op::CallStaticJava | Op::CallDynamicJava | Op::Return | Op::Rethrow)
}
