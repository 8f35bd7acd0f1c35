//! The check in `Object.<init>` for an object that the collector must know about.

use tidepool_bytecode::{Arith, Cond, Kind};

use crate::trees::DataType::{Address, Int64, NoType};
use crate::trees::symbol::FINALIZE_MASK;
use crate::trees::{BlockRef, Editor, Helper, Opcode, Property, Symbol};

/// `block` is the constructor's only one. The helper's call goes in a block of its own, at the end of the method.
pub fn guard_check(editor: &mut Editor, block: BlockRef, site: u32) {
    let this = Symbol::Local { site, slot: 0, ty: Address };
    let rest = editor.split_block(block, editor[block].start);
    let last = editor.live_blocks().last().map(|last| editor[last].end);

    let object = editor.access(Opcode::Load(Address), this, &[]);
    let class = editor.access(Opcode::LoadIndirect(Address), Symbol::Vft, &[object]);
    let flags = editor.access(Opcode::LoadIndirect(Int64), Symbol::ClassFlags, &[class]);
    let mask = editor.new_constant(Int64, FINALIZE_MASK as i64);
    let children =
        [editor.create(Opcode::Arith(Kind::Long, Arith::And), &[flags, mask]), editor.new_constant(Int64, 0)];
    let slow = editor.new_block(last);
    let test = editor.create_with(Opcode::If(Int64, Cond::Ne), Property::Destination(slow), &children);
    editor.append(block, test);
    editor.block_mut(block).successors = vec![rest, slow];

    let object = editor.access(Opcode::Load(Address), this, &[]);
    let call = editor.access(Opcode::Call(NoType), Symbol::Helper(Helper::CheckIfFinalize), &[object]);
    editor.append(slow, call);
    editor.append_goto(slow, rest);
}
