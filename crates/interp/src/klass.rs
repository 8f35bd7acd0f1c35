//! The shapes of objects, which their headers point to.

use tidepool_bytecode::{FieldId, Program, Type};

use crate::Ref;

/// A primitive or a reference inside an object or an array element.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub offset: u32,
    pub ty: Type,
    /// `None` for an element that is not flat.
    pub field: Option<FieldId>,
}

#[derive(Clone, Debug)]
pub struct Klass {
    pub ty: Type,
    /// The bytes of an instance, or of one element of an array.
    pub size: u32,
    /// Of an instance, or of one element, with flat values spread out.
    pub cells: Vec<Cell>,
    /// The offsets of the cells that are references.
    pub references: Vec<u32>,
    pub is_flat_array: bool,
    /// Its `Class` object, once it has one.
    pub mirror: Ref,
}

impl Klass {
    pub fn new(program: &Program, ty: Type) -> Klass {
        let (size, cells) = match (ty.class(), ty.element()) {
            (Some(class), _) => (program[class].instance_size, spread(program, &program[class].instance_fields, 0)),
            (_, Some(element @ Type::NullFree(class))) => {
                let fields = &program[class].instance_fields;
                (program.element_size(element), spread(program, fields, program[class].payload_offset.wrapping_neg()))
            }
            (_, Some(element)) => (element.size(), vec![Cell { offset: 0, ty: element, field: None }]),
            _ => (0, Vec::new()),
        };
        Klass::with_cells(ty, size, cells)
    }

    pub fn with_cells(ty: Type, size: u32, cells: Vec<Cell>) -> Klass {
        let references = cells.iter().filter(|cell| cell.ty.is_reference()).map(|cell| cell.offset).collect();
        let is_flat_array = matches!(ty.element(), Some(Type::NullFree(_)));
        Klass { ty, size, cells, references, is_flat_array, mirror: Ref::NULL }
    }
}

/// The cells of `fields`, moved by `shift` bytes.
pub fn spread(program: &Program, fields: &[FieldId], shift: u32) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut pending: Vec<_> = fields.iter().rev().map(|&field| (field, shift)).collect();
    while let Some((id, shift)) = pending.pop() {
        let field = &program[id];
        let offset = field.offset.wrapping_add(shift);
        match field.ty.class().filter(|_| field.is_flat()).map(|class| &program[class]) {
            Some(value) => {
                let shift = offset.wrapping_sub(value.payload_offset);
                pending.extend(value.instance_fields.iter().rev().map(|&inner| (inner, shift)));
            }
            None => cells.push(Cell { offset, ty: field.ty, field: Some(id) }),
        }
    }
    cells
}
