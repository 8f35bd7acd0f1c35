//! Where the values of an object lie, with flat fields taken apart.

use tidepool_bytecode::{ARRAY_BASE_OFFSET, ClassId, FieldId, Program, Type};

use super::{Access, SliceKey};

/// One primitive or reference in an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// Bytes from the start of the object.
    pub offset: u32,
    pub ty: Type,
    pub slice: SliceKey,
}

impl Cell {
    /// The cells of an instance, in the order of its fields.
    pub fn of_class(program: &Program, class: ClassId) -> Vec<Cell> {
        program[class].instance_fields.iter().flat_map(|&field| Cell::of_field(program, field)).collect()
    }

    /// One cell, or for a flat field those of its value.
    pub fn of_field(program: &Program, holder: FieldId) -> Vec<Cell> {
        let (offset, ty) = (program[holder].offset, program[holder].ty);
        let Some(class) = ty.class().filter(|_| program[holder].is_flat()) else {
            return vec![Cell { offset, ty, slice: SliceKey::Field(holder) }];
        };
        let in_holder = |cell: Cell| match cell.slice {
            SliceKey::Field(field) | SliceKey::FlatField { field, .. } => {
                Cell { slice: SliceKey::FlatField { holder, field, offset: cell.offset }, ..cell }
            }
            _ => cell,
        };
        Cell::of_value_at(program, class, offset).map(in_holder).collect()
    }

    /// The cells of the array element that starts at `offset`.
    pub fn of_element(program: &Program, element: Type, offset: u32) -> Vec<Cell> {
        let slice = SliceKey::of_element(element);
        match element {
            Type::NullFree(class) => Cell::of_value_at(program, class, offset).map(|it| Cell { slice, ..it }).collect(),
            ty => vec![Cell { offset, ty, slice }],
        }
    }

    /// The cells of an instance, or of an array of `length` elements. A SafePointScalarObject lists its values in
    /// this order.
    pub fn of_object(program: &Program, ty: Type, length: u32) -> Vec<Cell> {
        let Some(element) = ty.element() else {
            return ty.class().map_or_else(Vec::new, |class| Cell::of_class(program, class));
        };
        let offset = |index| ARRAY_BASE_OFFSET + index * program.element_size(element);
        (0..length).flat_map(|index| Cell::of_element(program, element, offset(index))).collect()
    }

    fn of_value_at(program: &Program, class: ClassId, offset: u32) -> impl Iterator<Item = Cell> {
        let payload = program[class].payload_offset;
        Cell::of_class(program, class).into_iter().map(move |it| Cell { offset: offset + it.offset - payload, ..it })
    }
}

impl SliceKey {
    pub fn of_element(element: Type) -> SliceKey {
        match element {
            Type::NullFree(_) => SliceKey::FlatElement,
            // One pair of bytecodes serves both.
            Type::Boolean => SliceKey::Element(Type::Byte),
            _ if element.is_reference() => SliceKey::Element(Type::OBJECT),
            _ => SliceKey::Element(element),
        }
    }
}

impl Access {
    /// The load that reads a field or an element of this type.
    pub fn of(ty: Type) -> Access {
        match ty {
            Type::Boolean => Access::UnsignedByte,
            Type::Byte => Access::Byte,
            Type::Char => Access::Char,
            Type::Short => Access::Short,
            Type::Int => Access::Int,
            Type::Long => Access::Long,
            Type::Float => Access::Float,
            Type::Double => Access::Double,
            _ => Access::Narrow,
        }
    }
}
