//! IL generation: bytecode to trees, one block at a time.

mod bytecodes;
mod finalizer;
mod objects;

use std::collections::{BTreeMap, BTreeSet};

use tidepool_bytecode::{ClassId, Code, Type};

use crate::trees::{BlockRef, Catch, DataType, ENTRY, Editor, NodeRef, NodeSet, Opcode, Origin, Symbol};
use crate::{rules, verify};

/// Where the trees of an inlined method go.
pub struct Splice {
    pub site: u32,
    /// The callee's blocks follow this one, and inherit its handlers.
    pub call_block: BlockRef,
    pub continuation: BlockRef,
    pub result: Symbol,
}

struct Generator<'e, 'a> {
    editor: &'e mut Editor<'a>,
    code: &'a Code,
    site: u32,
    splice: Option<&'e Splice>,
    /// The instructions at which blocks start.
    leaders: BTreeSet<u32>,
    /// The blocks that something leads to, by their leaders.
    blocks: BTreeMap<u32, BlockRef>,
    /// Those still to fill, with the types on their operand stacks.
    pending: BTreeMap<u32, Vec<DataType>>,
    block: BlockRef,
    /// One entry for each value, whatever its size.
    stack: Vec<NodeRef>,
    /// The nodes that are under a treetop.
    anchored: NodeSet,
    /// Holds the object that a synchronized method has locked.
    monitor: Option<Symbol>,
    has_values: bool,
}

pub fn generate(editor: &mut Editor) {
    generate_site(editor, None);
    let entry = editor[ENTRY].start;
    editor.step(rules::END_IL_GENERATION, entry, None, format_args!(""));
    verify::verify(editor);
    editor.end_phase("Initial Trees");
}

/// The compiled method's own trees come a step for each bytecode; a callee's come without steps.
pub fn generate_site(editor: &mut Editor, splice: Option<&Splice>) {
    let (program, site) = (editor.program, splice.map_or(0, |splice| splice.site));
    let method = &program[editor.sites[site as usize].method];
    let code = method.code.as_ref().expect("only a method with code is compiled or inlined");
    let mut generator = Generator {
        editor,
        code,
        site,
        splice,
        leaders: leaders(code),
        blocks: BTreeMap::new(),
        pending: BTreeMap::new(),
        block: splice.map_or(ENTRY, |splice| splice.call_block),
        stack: Vec::new(),
        anchored: NodeSet::default(),
        monitor: None,
        has_values: program.classes.iter().any(|class| class.value.is_some()),
    };
    generator.editor.origin = Origin { site, index: 0 };
    if method.flags.is_synchronized() {
        generator.lock_method(method.flags.is_static().then_some(method.class));
    }
    let first = generator.block_at(0, Vec::new());
    if first != ENTRY {
        generator.editor.add_edge(generator.block, first);
    }
    while let Some((leader, types)) = generator.pending.pop_first().filter(|_| !generator.editor.is_stopped()) {
        generator.fill(leader, &types);
    }
    if method.class == ClassId::OBJECT && method.is_constructor() {
        finalizer::guard_check(editor, first, site);
    }
}

/// Blocks also end where a handler's range does, so that all of a block has the same handlers.
fn leaders(code: &Code) -> BTreeSet<u32> {
    let mut leaders: BTreeSet<u32> = code.handlers.iter().flat_map(|it| [it.start, it.end, it.target]).collect();
    for (instruction, index) in code.instructions.iter().zip(0..) {
        if instruction.op.target().is_some() || !instruction.op.falls_through() {
            leaders.extend(code.successors(index).chain([index + 1]));
        }
    }
    leaders
}

impl Generator<'_, '_> {
    fn lock_method(&mut self, class: Option<ClassId>) {
        self.editor.new_block(None);
        let object = match class {
            Some(class) => self.class_object(Type::Class(class)),
            None => self.load(self.local(0, DataType::Address), DataType::Address),
        };
        let temp = self.editor.new_temp();
        self.store(temp, object);
        self.monitor = Some(temp);
        let lock = self.emit_new(Opcode::MonEnter, &[object]);
        self.editor.partial_step(rules::LOCK_METHOD, lock, format_args!(""));
    }

    /// The block that starts at an instruction. Blocks stand in the order of their bytecodes.
    fn block_at(&mut self, leader: u32, types: Vec<DataType>) -> BlockRef {
        if let Some(&block) = self.blocks.get(&leader) {
            return block;
        }
        let before = self.blocks.range(..leader).next_back().map_or(self.block, |(_, &block)| block);
        let previous = self.editor.blocks.get(before.index()).map(|block| block.end);
        let origin = std::mem::replace(&mut self.editor.origin, Origin { site: self.site, index: leader });
        let block = self.editor.new_block(previous);
        self.editor.origin = origin;
        self.blocks.insert(leader, block);
        self.pending.insert(leader, types);
        block
    }

    /// Adds an edge to the block at `leader`, which finds the present operand stack.
    fn edge_to(&mut self, leader: u32) -> BlockRef {
        let block = self.block_at(leader, self.stack.iter().map(|&node| self.type_of(node)).collect());
        self.editor.add_edge(self.block, block);
        block
    }

    fn fill(&mut self, leader: u32, types: &[DataType]) {
        self.block = self.blocks[&leader];
        self.editor.origin = Origin { site: self.site, index: leader };
        let end = self.leaders.range(leader + 1..).next().map_or(self.code.instructions.len() as u32, |&end| end);
        self.stack = (0..).zip(types).map(|(depth, &ty)| self.load(self.pending_push(depth, ty), ty)).collect();
        if self.editor[self.block].is_catch {
            let exception = self.load(Symbol::Exception, DataType::Address);
            self.stack.push(exception);
        }
        self.add_catches(leader, end);
        if self.splice.is_none() {
            let (start, block, bci) = (self.editor[self.block].start, self.block, self.code.bci_of(leader));
            self.editor.partial_step(rules::START_BLOCK, start, format_args!("{block} starts at bci {bci}."));
        }
        for index in leader..end {
            self.editor.origin.index = index;
            let (known, op) = (self.editor.nodes.len(), self.code.instructions[index as usize].op);
            self.translate(op, index);
            if index + 1 == end && op.falls_through() {
                if op.target().is_none() {
                    self.save_stack(0);
                }
                self.edge_to(end);
            }
            self.end_bytecode(index, known);
            if self.editor.is_stopped() {
                return;
            }
        }
    }

    fn end_bytecode(&mut self, index: u32, known: usize) {
        if self.splice.is_some() {
            return;
        }
        self.editor.refuse_if_too_large();
        self.editor.sweep(&self.stack);
        let is_own = |node: &NodeRef| !matches!(self.editor[*node].opcode, Opcode::BbStart | Opcode::BbEnd);
        let made = (known as u32..self.editor.nodes.len() as u32).map(NodeRef).rfind(is_own);
        if let Some(subject) = made {
            let (program, code) = (self.editor.program, self.code);
            let text = std::fmt::from_fn(|f| f.write_str(&program.instruction_text(code, index)));
            self.editor.partial_step(rules::BYTECODE, subject, format_args!("bci {}: {text}", code.bci_of(index)));
        }
    }

    fn add_catches(&mut self, leader: u32, end: u32) {
        let code = self.code;
        let mut catches = Vec::new();
        if code.instructions[leader as usize..end as usize].iter().any(|instruction| instruction.op.can_throw()) {
            for handler in code.handlers_at(leader) {
                let block = self.block_at(handler.target, Vec::new());
                self.editor.block_mut(block).is_catch = true;
                catches.push(Catch { class: handler.catches, block });
            }
        }
        catches.extend(self.splice.iter().flat_map(|splice| &self.editor[splice.call_block].catches));
        self.editor.block_mut(self.block).catches = catches;
    }

    /// Stores the operand stack in the pending-push temps, but for its top `operands`, which the branch takes.
    fn save_stack(&mut self, operands: usize) {
        for depth in 0..self.stack.len() - operands {
            let value = self.stack[depth];
            let temp = self.pending_push(depth as u16, self.type_of(value));
            if self.editor.symbol(value) != Some(temp) {
                self.store(temp, value);
            }
        }
    }

    fn local(&self, slot: u16, ty: DataType) -> Symbol {
        Symbol::Local { site: self.site, slot, ty }
    }

    fn pending_push(&self, depth: u16, ty: DataType) -> Symbol {
        Symbol::PendingPush { site: self.site, depth, ty }
    }

    fn type_of(&self, node: NodeRef) -> DataType {
        self.editor[node].opcode.data_type()
    }

    fn pop<const N: usize>(&mut self) -> [NodeRef; N] {
        let values = self.pop_many(N);
        std::array::from_fn(|at| values[at])
    }

    fn pop_many(&mut self, count: usize) -> Vec<NodeRef> {
        self.stack.split_off(self.stack.len() - count)
    }

    fn push_new(&mut self, opcode: Opcode, children: &[NodeRef]) -> NodeRef {
        let node = self.editor.create(opcode, children);
        self.stack.push(node);
        node
    }

    fn load(&mut self, symbol: Symbol, ty: DataType) -> NodeRef {
        self.editor.access(Opcode::Load(ty), symbol, &[])
    }

    fn store(&mut self, symbol: Symbol, value: NodeRef) {
        self.anchor_loads(|loaded| loaded == symbol);
        let store = self.editor.access(Opcode::Store(self.type_of(value)), symbol, &[value]);
        self.emit(store);
    }

    /// Makes `node` the next tree.
    fn emit(&mut self, node: NodeRef) {
        self.editor.append(self.block, node);
        self.editor.unseen(node, &mut self.anchored);
    }

    fn emit_new(&mut self, opcode: Opcode, children: &[NodeRef]) -> NodeRef {
        let node = self.editor.create(opcode, children);
        self.emit(node);
        node
    }

    /// Anchors the values on the stack that have yet to load something that is about to change.
    fn anchor_loads(&mut self, changes: impl Fn(Symbol) -> bool) {
        for value in self.stack.clone() {
            let mut seen = NodeSet::default();
            let waiting = self.editor.postorder(value, |node| !self.anchored.contains(&node) && seen.insert(node));
            if waiting.into_iter().any(|node| self.editor.symbol(node).is_some_and(&changes)) {
                self.emit(value);
            }
        }
    }
}
