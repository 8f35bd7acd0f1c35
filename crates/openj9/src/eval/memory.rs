//! Loads, stores and allocation. The trees have OpenJ9's offsets, which are mapped onto the interpreter's layout.

use tidepool_bytecode::{ClassId, Constant, FieldId, Implicit, Type};
use tidepool_interp::{Abort, Access, Ref};

use super::run::Frame;
use crate::trees::symbol::{ARRAY_HEADER, class_flags};
use crate::trees::{DataType, Helper, NodeRef, Opcode, SymRef, Symbol};

impl Frame<'_, '_, '_> {
    /// The array in the low half and the offset in the high half. No array is as long as an offset that does not fit.
    pub fn interior_pointer(&self, node: NodeRef) -> u64 {
        self.operand(node, 0) | self.operand(node, 1).min(u32::MAX.into()) << 32
    }

    fn symbol(&self, node: NodeRef) -> Result<(SymRef, Symbol), Abort> {
        let reference = self.il.symbol_reference(node).ok_or_else(|| self.fault(node, "has no symbol"))?;
        Ok((reference, self.il[reference]))
    }

    #[inline]
    pub fn load(&mut self, node: NodeRef) -> Result<u64, Abort> {
        Ok(match self.symbol(node)? {
            (reference, symbol) if symbol.is_auto() => self.autos[reference.index()],
            (_, Symbol::Exception) => self.exception.bits(),
            (_, Symbol::String(string)) => self.vm.constant(Constant::String(string))?.bits(),
            (_, Symbol::ClassObject) => self.vm.mirror(self.class(node)?)?.bits(),
            // A class's id stands for its address.
            (_, Symbol::Vft) => {
                self.vm.heap().type_of(self.object(node, 0)?).class().unwrap_or(ClassId::OBJECT).0.into()
            }
            (_, Symbol::ClassFlags) => class_flags(self.il.program, ClassId(self.operand(node, 0) as u32)),
            (_, symbol) => {
                let (address, access) = self.place(node, symbol)?;
                self.vm.heap().load(address, access)
            }
        })
    }

    #[inline]
    pub fn store(&mut self, node: NodeRef, bits: u64) -> Result<(), Abort> {
        match self.symbol(node)? {
            (reference, symbol) if symbol.is_auto() => self.autos[reference.index()] = bits,
            (_, symbol) => {
                let (address, access) = self.place(node, symbol)?;
                self.vm.heap_mut().store(address, access, bits);
            }
        }
        Ok(())
    }

    fn place(&self, node: NodeRef, symbol: Symbol) -> Result<(usize, Access), Abort> {
        let program = self.il.program;
        match symbol {
            Symbol::Static(field) => Ok((self.vm.static_address(field), Access::of(program[field].ty))),
            Symbol::Field(field) => Ok((self.field_address(node, field)?, Access::of(program[field].ty))),
            Symbol::Element(ty) => {
                let (array, index) = self.element(node, ty)?;
                let access = match ty {
                    DataType::Int8 => Access::I8,
                    DataType::Int16 => Access::I16,
                    DataType::Int32 => Access::I32,
                    DataType::Int64 | DataType::Double => Access::I64,
                    _ => Access::U32,
                };
                Ok((self.vm.heap().element(array, index), access))
            }
            _ => Err(self.fault(node, "names nothing in the heap")),
        }
    }

    fn field_address(&self, node: NodeRef, field: FieldId) -> Result<usize, Abort> {
        let (object, field) = (self.object(node, 0)?, &self.il.program[field]);
        if !self.vm.is_a(object, Type::Class(field.class)) {
            return Err(self.fault(node, "uses an object of the wrong class"));
        }
        Ok(object.address() + field.offset as usize)
    }

    /// The array and the index that the interior pointer in a node's first child stands for.
    fn element(&self, node: NodeRef, ty: DataType) -> Result<(Ref, i32), Abort> {
        let (array, heap) = (self.object(node, 0)?, self.vm.heap());
        let offset = ((self.operand(node, 0) >> 32) as u32).wrapping_sub(ARRAY_HEADER);
        let is_inside = heap.type_of(array).element().map(DataType::of_element) == Some(ty)
            && offset.is_multiple_of(ty.size())
            && offset / ty.size() < heap.length(array) as u32;
        if is_inside {
            Ok((array, (offset / ty.size()) as i32))
        } else {
            Err(self.fault(node, "reaches outside its array"))
        }
    }

    pub fn check_array_store(&mut self, store: NodeRef) -> Result<(), Abort> {
        let ((array, index), value) = (self.element(store, DataType::Address)?, Ref::from_bits(self.operand(store, 1)));
        let element = self.vm.heap().type_of(array).element().unwrap_or(Type::OBJECT);
        // The interpreter's own store throws with the right message.
        if value.is_null() || self.vm.is_a(value, element) {
            Ok(())
        } else {
            self.vm.store_reference(array, index, value)
        }
    }

    pub fn allocate(&mut self, node: NodeRef) -> Result<Ref, Abort> {
        match (self.il[node].opcode, self.il.allocated_type(node)) {
            (Opcode::New, Some(Type::Class(class))) => self.vm.new_object(class),
            (Opcode::MultiNewArray, Some(ty)) => {
                let lengths: Vec<i32> =
                    (1..self.il[node].children.len() - 1).map(|at| self.operand(node, at) as i32).collect();
                self.vm.new_arrays(ty, &lengths)
            }
            (_, Some(ty)) => self.vm.new_array(ty, self.operand(node, 0) as i32),
            (_, None) => Err(self.fault(node, "has no class")),
        }
    }

    pub fn call_helper(&mut self, node: NodeRef, helper: Helper) -> Result<u64, Abort> {
        let last = self.operand(node, self.il[node].children.len() - 1);
        match helper {
            Helper::GetFlatField(field) => return Ok(self.vm.get_field(self.object(node, 0)?, field)?.bits()),
            Helper::LoadFlatElement => return Ok(self.vm.get_element(self.object(node, 0)?, last as i32)?.bits()),
            Helper::Substitutable => {
                return Ok(self.vm.is_same(Ref::from_bits(self.operand(node, 0)), Ref::from_bits(last)).into());
            }
            Helper::PutFlatField(_) if last == 0 => return Err(self.vm.raise(Implicit::Null, None)),
            Helper::PutFlatField(field) => self.vm.put_flat(self.field_address(node, field)?, Ref::from_bits(last)),
            Helper::StoreFlatElement => {
                self.vm.store_reference(self.object(node, 0)?, self.operand(node, 1) as i32, Ref::from_bits(last))?;
            }
            // The interpreter runs no finalizers.
            Helper::CheckIfFinalize | Helper::OfOpcode(_) => {}
        }
        Ok(0)
    }
}
