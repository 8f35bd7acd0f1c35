//! Loads and stores.

use tidepool_bytecode::{ARRAY_LENGTH_OFFSET, KLASS_OFFSET, MIRROR_STATICS_OFFSET, Type};
use tidepool_c2::ir::slot::ADDRESS;
use tidepool_c2::ir::{self, Node, Op, Slice, SliceKey};
use tidepool_interp::{Abort, Access, Ref, Value};

use super::Activation;
use crate::cell::{Cell, Flaw, fault, split};
use crate::memory::Version;
use crate::plan::{Block, Instruction};

pub(super) fn width(access: ir::Access) -> Access {
    match access {
        ir::Access::Byte => Access::I8,
        ir::Access::UnsignedByte => Access::U8,
        ir::Access::Short => Access::I16,
        ir::Access::Char => Access::U16,
        ir::Access::Int | ir::Access::Range => Access::I32,
        ir::Access::Long | ir::Access::Double => Access::I64,
        _ => Access::U32,
    }
}

/// The object of a pointer, and its offset as the interpreter lays the object out.
#[inline(always)]
fn unshifted(pointer: u64, shift: u32) -> (Ref, i64) {
    let (object, offset) = split(pointer);
    (object, if offset < MIRROR_STATICS_OFFSET.into() { offset } else { offset - i64::from(shift) })
}

impl Activation<'_, '_> {
    /// The address of an access, which must lie among the fields or elements of an object.
    fn address(&self, node: Node, pointer: u64, access: ir::Access) -> Result<usize, Abort> {
        let ((object, offset), heap) = (unshifted(pointer, self.ir.shift_of(self.ir.slice(node))), self.vm.heap());
        let is_inside = match access {
            ir::Access::NarrowKlass | ir::Access::Klass => heap.contains(object) && offset == KLASS_OFFSET.into(),
            ir::Access::Range => {
                heap.contains(object) && offset == ARRAY_LENGTH_OFFSET.into() && heap.type_of(object).is_array()
            }
            _ => heap.has_cell(object, offset, width(access)),
        };
        if is_inside { Ok(object.address() + offset as usize) } else { Err(self.stray(node, object, offset)) }
    }

    /// The address, width and memory version of a load or store of a field or an element, if nothing is amiss with it.
    #[inline(always)]
    fn plain_access(&self, instruction: &Instruction) -> Option<(usize, Access, Version)> {
        let (Op::Load(access) | Op::Store(access)) = instruction.op else { return None };
        let [memory, pointer, value] = instruction.operands.map(|reg| self.registers[reg as usize]);
        let (object, offset) = unshifted(pointer.bits, instruction.shift.into());
        let is_sound = memory.flaw.is_none() && pointer.flaw.is_none() && value.flaw.is_none();
        (is_sound && self.vm.heap().has_cell(object, offset, width(access)))
            .then(|| (object.address() + offset as usize, width(access), memory.bits))
    }

    #[inline(always)]
    pub(super) fn load_plainly(&mut self, load: &Instruction) -> Result<(), Abort> {
        let Some((address, width, version)) = self.plain_access(load) else { return self.execute(load) };
        self.show(load.slice, version)?;
        self.registers[load.result as usize] = Cell::of(self.vm.heap().load(address, width));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_plainly(&mut self, store: &Instruction) -> Result<(), Abort> {
        let Some((address, width, version)) = self.plain_access(store) else { return self.execute(store) };
        let bits = self.registers[store.operands[2] as usize].bits;
        self.registers[store.result as usize] = Cell::of(self.write(store, version, address, width, bits)?);
        Ok(())
    }

    #[cold]
    fn stray(&self, node: Node, object: Ref, offset: i64) -> Abort {
        let (title, object) = (self.ir.title(node), self.vm.describe(Value::Ref(object)));
        fault(format!("{title} can run where its address is outside any field or element: {object} + {offset}"), node)
    }

    #[inline]
    fn show(&mut self, slice: Option<u16>, version: Version) -> Result<(), Abort> {
        let Some(slice) = slice else { return Ok(()) };
        match self.slices[usize::from(slice)].show(self.vm.heap_mut(), version) {
            0 => Ok(()),
            stores => self.vm.charge(stores / 64),
        }
    }

    #[inline]
    pub(super) fn load(
        &mut self,
        load: &Instruction,
        access: ir::Access,
        version: Version,
        pointer: u64,
    ) -> Result<Cell, Abort> {
        let key = self.ir.slice_key(self.ir.slice(load.node));
        if let Some(SliceKey::Metadata(_)) = key {
            return Ok(self.load_metadata(access, pointer)?.map_or(Cell::flawed(Flaw::NoClass, load.node), Cell::of));
        }
        if self.ir.slice(load.node) == Slice::RAW {
            // Of the thread's record, only the handle of its Java object is read. The object stands for that handle.
            match self.ir.op(self.ir.address_base(self.ir.input(load.node, ADDRESS))) {
                Op::ThreadLocal => return self.vm.current_thread().map(|thread| Cell::of(thread.bits())),
                Op::Load(_) => return Ok(Cell::of(pointer)),
                _ => {}
            }
            return Ok(self
                .load_from_buffer(access, split(pointer).1)
                .unwrap_or(Cell::flawed(Flaw::Missing, load.node)));
        }
        let address = match self.address(load.node, pointer, access) {
            Err(_) if key == Some(SliceKey::FlatElement) => return Ok(Cell::flawed(Flaw::OutOfBounds, load.node)),
            address => address?,
        };
        if matches!(access, ir::Access::NarrowKlass | ir::Access::Klass) {
            let class = self.vm.heap().type_of(split(pointer).0);
            return Ok(Cell::of(self.vm.mirror(class)?.bits()));
        }
        self.show(load.slice, version)?;
        Ok(Cell::of(self.vm.heap().load(address, width(access))))
    }

    /// A local that the interpreter has handed over. They lie in reverse order, and then comes the method's lock.
    fn load_from_buffer(&self, access: ir::Access, offset: i64) -> Option<Cell> {
        let (word, locals) = (usize::try_from(offset / 8).ok()?, self.args.len().checked_sub(1)?);
        let slots = if matches!(access, ir::Access::Long | ir::Access::Double) { 2 } else { 1 };
        let position = if word == locals { word } else { locals.checked_sub(word + slots)? };
        Some(Cell::of(self.args[position].bits()))
    }

    /// A word of the VM's record of a class: an array's element class, or else the mirror.
    fn load_metadata(&mut self, access: ir::Access, pointer: u64) -> Result<Option<u64>, Abort> {
        let mirror = split(pointer).0.bits();
        if access != ir::Access::Klass {
            return Ok(Some(mirror));
        }
        let element = self.class_at(mirror).and_then(Type::element);
        element.map(|element| Ok(self.vm.mirror(element)?.bits())).transpose()
    }

    #[inline]
    pub(super) fn store(
        &mut self,
        store: &Instruction,
        access: ir::Access,
        version: Version,
        pointer: u64,
        bits: u64,
    ) -> Result<Version, Abort> {
        let address = self.address(store.node, pointer, access)?;
        self.write(store, version, address, width(access), bits)
    }

    #[inline(always)]
    fn write(
        &mut self,
        store: &Instruction,
        version: Version,
        address: usize,
        width: Access,
        bits: u64,
    ) -> Result<Version, Abort> {
        let Some(slice) = store.slice else { return Ok(version) };
        self.show(Some(slice), version)?;
        Ok(self.slices[usize::from(slice)].store(self.vm.heap_mut(), address, width, bits))
    }

    /// Nothing else can have touched a new object, so its captured stores go straight to the heap.
    pub(super) fn initialize(&mut self, block: &Block) -> Result<(), Abort> {
        for &(pointer, value, store) in &block.captured {
            let Op::Store(access) = self.ir.op(store) else { continue };
            let [pointer, bits] = [pointer, value].map(|reg| self.registers[reg as usize].used_by(self.ir, store));
            let address = self.address(store, pointer?, access)?;
            self.vm.heap_mut().store(address, width(access), bits?);
        }
        Ok(())
    }
}
