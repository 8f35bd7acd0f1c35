//! The bytecodes for fields, arrays, calls and allocation.

use tidepool_bytecode::{Arith, ClassId, FieldId, InvokeKind, Kind, MethodId, Type};

use super::Generator;
use crate::trees::DataType::{self, Address, Int32, Int64, NoType};
use crate::trees::symbol::{ARRAY_HEADER, FIRST_TYPE_CODE, PRIMITIVES};
use crate::trees::{Helper, NodeRef, Opcode, Property, Symbol};

impl Generator<'_, '_> {
    /// Puts `access` under a `NULLCHK`, if `object` needs one.
    pub(super) fn check_null(&mut self, access: NodeRef, object: NodeRef) {
        if !self.editor.is_never_null(object) {
            self.emit_new(Opcode::NullCheck, &[access]);
        }
    }

    /// Puts `access` under a `ResolveCHK`, if `class` has yet to be initialized.
    fn check_resolved(&mut self, access: NodeRef, class: ClassId) {
        if !self.editor.is_initialized(class) {
            self.anchor_loads(Symbol::is_in_heap);
            self.emit_new(Opcode::ResolveCheck, &[access]);
        }
    }

    /// Makes a tree of `node`, unless a check has it already.
    fn anchor(&mut self, node: NodeRef) {
        if !self.anchored.contains(&node) {
            self.emit(node);
        }
    }

    /// Ends a load or store in the heap, after its checks.
    fn end_access(&mut self, access: NodeRef) {
        let opcode = self.editor[access].opcode;
        if matches!(opcode, Opcode::LoadIndirect(Address) | Opcode::WriteBarrierIndirect) {
            let base = self.editor.new_constant(Int64, 0);
            self.emit_new(Opcode::CompressedRefs, &[access, base]);
        } else if opcode.stored_child().is_some() || self.editor.is_volatile(access) {
            self.anchor(access);
        }
    }

    /// Anchors the loads that a store to `symbol`, or a volatile access, must not overtake.
    fn order_before(&mut self, symbol: Symbol, is_store: bool) {
        if symbol.is_volatile(self.editor.program) {
            self.anchor_loads(Symbol::is_in_heap);
        } else if is_store {
            self.anchor_loads(|loaded| loaded == symbol);
        }
    }

    pub(super) fn class_object(&mut self, ty: Type) -> NodeRef {
        let class = self.editor.load_class(ty);
        self.editor.access(Opcode::LoadIndirect(Address), Symbol::ClassObject, &[class])
    }

    pub(super) fn use_object(&mut self, opcode: Opcode) {
        let [object] = self.pop();
        self.anchor_loads(Symbol::is_in_heap);
        let node = self.editor.create(opcode, &[object]);
        self.check_null(node, object);
        self.anchor(node);
        if opcode == Opcode::Throw {
            self.stack.clear();
        }
    }

    pub(super) fn get_static(&mut self, field: FieldId) {
        let declared = &self.editor.program[field];
        self.order_before(Symbol::Static(field), false);
        let load = self.load(Symbol::Static(field), DataType::of(declared.ty));
        self.check_resolved(load, declared.class);
        self.end_access(load);
        self.stack.push(load);
    }

    pub(super) fn put_static(&mut self, field: FieldId) {
        let (declared, symbol, [value]) = (&self.editor.program[field], Symbol::Static(field), self.pop());
        self.order_before(symbol, true);
        let store = match DataType::of(declared.ty) {
            Address => {
                let owner = self.class_object(Type::Class(declared.class));
                self.editor.access(Opcode::WriteBarrier, symbol, &[value, owner])
            }
            ty => self.editor.access(Opcode::Store(ty), symbol, &[value]),
        };
        self.check_resolved(store, declared.class);
        self.end_access(store);
    }

    pub(super) fn get_field(&mut self, field: FieldId) {
        let (declared, [object]) = (&self.editor.program[field], self.pop());
        if declared.is_flat() {
            return self.call_helper(Helper::GetFlatField(field), Address, &[object]);
        }
        self.order_before(Symbol::Field(field), false);
        let load = self.editor.access(Opcode::LoadIndirect(DataType::of(declared.ty)), Symbol::Field(field), &[object]);
        self.check_null(load, object);
        self.end_access(load);
        self.stack.push(load);
    }

    pub(super) fn put_field(&mut self, field: FieldId) {
        let (declared, [object, value]) = (&self.editor.program[field], self.pop());
        if declared.is_flat() {
            return self.call_helper(Helper::PutFlatField(field), NoType, &[object, value]);
        }
        let store = self.store_through(Symbol::Field(field), object, value, object);
        self.check_null(store, object);
        self.end_access(store);
    }

    fn store_through(&mut self, symbol: Symbol, address: NodeRef, value: NodeRef, owner: NodeRef) -> NodeRef {
        self.order_before(symbol, true);
        match self.type_of(value) {
            Address => self.editor.access(Opcode::WriteBarrierIndirect, symbol, &[address, value, owner]),
            ty => self.editor.access(Opcode::StoreIndirect(ty), symbol, &[address, value]),
        }
    }

    fn check_bounds(&mut self, array: NodeRef, index: NodeRef, ty: DataType) {
        let length = self.editor.create_with(Opcode::ArrayLength, Property::ArrayStride(ty.size()), &[array]);
        self.check_null(length, array);
        self.emit_new(Opcode::BoundCheck, &[length, index]);
    }

    fn element_address(&mut self, array: NodeRef, index: NodeRef, ty: DataType) -> NodeRef {
        let editor = &mut *self.editor;
        let mut offset = editor.create(Opcode::Convert(Int32, Int64), &[index]);
        if ty.size() > 1 {
            let shift = editor.new_constant(Int32, ty.size().ilog2().into());
            offset = editor.create(Opcode::Arith(Kind::Long, Arith::Shl), &[offset, shift]);
        }
        let header = editor.new_constant(Int64, ARRAY_HEADER.into());
        let offset = editor.create(Opcode::Arith(Kind::Long, Arith::Add), &[offset, header]);
        editor.create(Opcode::AddressAdd, &[array, offset])
    }

    /// Where a program has value classes, any array of references may be flat, and a helper finds out.
    pub(super) fn load_element(&mut self, element: Type) {
        let (ty, [array, index]) = (DataType::of_element(element), self.pop());
        self.check_bounds(array, index, ty);
        if ty == Address && self.has_values {
            return self.call_helper(Helper::LoadFlatElement, Address, &[array, index]);
        }
        let address = self.element_address(array, index, ty);
        let load = self.editor.access(Opcode::LoadIndirect(ty), Symbol::Element(ty), &[address]);
        self.end_access(load);
        self.stack.push(load);
        self.widen(element);
    }

    pub(super) fn store_element(&mut self, element: Type) {
        let (ty, [array, index, mut value]) = (DataType::of_element(element), self.pop());
        self.check_bounds(array, index, ty);
        if ty == Address && self.has_values {
            return self.call_helper(Helper::StoreFlatElement, NoType, &[array, index, value]);
        }
        if ty != self.type_of(value) {
            value = self.editor.create(Opcode::Convert(Int32, ty), &[value]);
        }
        let address = self.element_address(array, index, ty);
        let store = self.store_through(Symbol::Element(ty), address, value, array);
        if ty == Address {
            self.emit_new(Opcode::ArrayStoreCheck, &[store]);
        }
        self.end_access(store);
    }

    pub(super) fn call_helper(&mut self, helper: Helper, result: DataType, arguments: &[NodeRef]) {
        self.anchor_loads(Symbol::is_in_heap);
        let call = self.editor.access(Opcode::Call(result), Symbol::Helper(helper), arguments);
        if matches!(helper, Helper::GetFlatField(_) | Helper::PutFlatField(_)) {
            self.check_null(call, arguments[0]);
        }
        self.end_call(call);
    }

    pub(super) fn invoke(&mut self, kind: InvokeKind, method: MethodId) {
        let program = self.editor.program;
        let (callee, is_static) = (&program[method], kind == InvokeKind::Static);
        let mut children = self.pop_many(callee.params.len() + usize::from(!is_static));
        self.anchor_loads(Symbol::is_in_heap);
        let mut opcode = Opcode::Call(DataType::of(callee.result));
        if kind != InvokeKind::Special && !program.can_be_statically_bound(method) {
            opcode = Opcode::CallIndirect(DataType::of(callee.result));
            children.insert(0, self.editor.access(Opcode::LoadIndirect(Address), Symbol::Vft, &children[..1]));
        }
        let call = self.editor.access(opcode, Symbol::Method(method), &children);
        if is_static {
            self.check_resolved(call, callee.class);
        } else {
            self.check_null(call, children[children.len() - callee.params.len() - 1]);
        }
        self.end_call(call);
    }

    fn end_call(&mut self, call: NodeRef) {
        self.anchor(call);
        self.stack.extend((self.type_of(call) != NoType).then_some(call));
    }

    pub(super) fn new_object(&mut self, class: ClassId) {
        let address = self.editor.load_class(Type::Class(class));
        self.check_resolved(address, class);
        self.allocate(Opcode::New, &[address]);
    }

    pub(super) fn new_array(&mut self, element: Type) {
        let [length] = self.pop();
        let (opcode, what) = match PRIMITIVES.iter().position(|&primitive| primitive == element) {
            Some(position) => (Opcode::NewArray, self.editor.new_constant(Int32, (FIRST_TYPE_CODE + position) as i64)),
            None => (Opcode::NewReferenceArray, self.editor.load_class(element)),
        };
        self.allocate(opcode, &[length, what]);
    }

    pub(super) fn new_arrays(&mut self, ty: Type, dimensions: u8) {
        let mut children = vec![self.editor.new_constant(Int32, dimensions.into())];
        children.extend(self.pop_many(dimensions.into()));
        children.push(self.editor.load_class(ty));
        self.allocate(Opcode::MultiNewArray, &children);
    }

    fn allocate(&mut self, opcode: Opcode, children: &[NodeRef]) {
        let allocation = self.push_new(opcode, children);
        self.emit(allocation);
    }
}
