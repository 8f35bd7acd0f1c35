//! Objects as bytes, laid out as in HotSpot, so that compiled code can address them as it would there.
//!
//! The mark word holds the lock count and the identity hash.

use std::collections::BTreeMap;
use std::sync::Arc;

use tidepool_bytecode::{ARRAY_BASE_OFFSET, ARRAY_LENGTH_OFFSET, HEADER_SIZE, KLASS_OFFSET, Program, Type};

use crate::Ref;
use crate::klass::Klass;

pub(crate) const HASH_OFFSET: usize = 4;
/// No object starts here, so that null is no object.
pub(crate) const RESERVED: usize = 16;
/// Holes that are too small for an object of up to this size are passed over for good, until the next collection.
const SMALL: usize = 256;

/// The width of a load or store, and how a load is extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
}

impl Access {
    pub const fn of(ty: Type) -> Access {
        match ty {
            Type::Boolean => Access::U8,
            Type::Byte => Access::I8,
            Type::Short => Access::I16,
            Type::Char => Access::U16,
            Type::Int => Access::I32,
            Type::Long | Type::Double => Access::I64,
            _ => Access::U32,
        }
    }

    pub const fn size(self) -> usize {
        match self {
            Access::I8 | Access::U8 => 1,
            Access::I16 | Access::U16 => 2,
            Access::I32 | Access::U32 => 4,
            Access::I64 => 8,
        }
    }

    /// The stack slots of the value.
    pub(crate) const fn slots(self) -> usize {
        if matches!(self, Access::I64) { 2 } else { 1 }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Klasses {
    pub all: Vec<Klass>,
    pub arrays: BTreeMap<Type, u32>,
}

#[derive(Clone, Default)]
pub struct Heap {
    pub(crate) bytes: Vec<u8>,
    /// A bit for each eight bytes: whether an object starts there.
    pub(crate) starts: Vec<u64>,
    /// Free ranges of addresses, the lowest last.
    pub(crate) holes: Vec<(usize, usize)>,
    /// Classes come first, by id. Snapshots share the table until one adds to it.
    pub(crate) klasses: Arc<Klasses>,
    /// The bytes that may still be allocated before a collection is due.
    pub(crate) credit: i64,
}

impl Heap {
    pub(crate) fn new(program: &Program) -> Heap {
        let all = program.class_ids().map(|class| Klass::new(program, Type::Class(class))).collect();
        let klasses = Arc::new(Klasses { all, arrays: BTreeMap::new() });
        Heap { bytes: vec![0; RESERVED], klasses, ..Heap::default() }
    }

    #[inline(always)]
    fn read<const N: usize>(&self, address: usize) -> [u8; N] {
        self.bytes.get(address..).and_then(|rest| rest.first_chunk().copied()).unwrap_or([0; N])
    }

    #[inline(always)]
    fn write<const N: usize>(&mut self, address: usize, bytes: [u8; N]) {
        if let Some(place) = self.bytes.get_mut(address..).and_then(|rest| rest.first_chunk_mut()) {
            *place = bytes;
        }
    }

    /// Wrongly compiled code can hand any bits to the interpreter as a reference, so no address makes the heap panic.
    #[inline(always)]
    pub fn load(&self, address: usize, access: Access) -> u64 {
        match access {
            Access::I8 => i8::from_le_bytes(self.read(address)) as u64,
            Access::U8 => u8::from_le_bytes(self.read(address)).into(),
            Access::I16 => i16::from_le_bytes(self.read(address)) as u64,
            Access::U16 => u16::from_le_bytes(self.read(address)).into(),
            Access::I32 => i32::from_le_bytes(self.read(address)) as u64,
            Access::U32 => u32::from_le_bytes(self.read(address)).into(),
            Access::I64 => u64::from_le_bytes(self.read(address)),
        }
    }

    #[inline(always)]
    pub fn store(&mut self, address: usize, access: Access, bits: u64) {
        match access {
            Access::I8 | Access::U8 => self.write(address, [bits as u8]),
            Access::I16 | Access::U16 => self.write(address, (bits as u16).to_le_bytes()),
            Access::I32 | Access::U32 => self.write(address, (bits as u32).to_le_bytes()),
            Access::I64 => self.write(address, bits.to_le_bytes()),
        }
    }

    #[inline(always)]
    pub(crate) fn word(&self, address: usize) -> u32 {
        self.load(address, Access::U32) as u32
    }

    pub(crate) fn copy(&mut self, from: usize, to: usize, size: usize) {
        if from.max(to).saturating_add(size) <= self.bytes.len() {
            self.bytes.copy_within(from..from + size, to);
        }
    }

    /// The elements of an array.
    pub(crate) fn contents(&self, array: Ref) -> &[u8] {
        self.bytes.get(self.element(array, 0)..self.element(array, self.length(array))).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn klass_at(&self, address: usize) -> &Klass {
        self.klasses.all.get(self.word(address) as usize).unwrap_or(&self.klasses.all[0])
    }

    /// Whether a live or uncollected object starts here.
    #[inline]
    pub fn contains(&self, object: Ref) -> bool {
        self.starts.get(object.0 as usize / 64).is_some_and(|word| word >> (object.0 % 64) & 1 != 0)
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = Ref> + '_ {
        self.starts.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| Ref(index as u32 * 64 + rest.trailing_zeros()))
        })
    }

    #[inline(always)]
    pub(crate) fn klass(&self, object: Ref) -> &Klass {
        self.klass_at(object.address() + KLASS_OFFSET as usize)
    }

    #[inline]
    pub fn type_of(&self, object: Ref) -> Type {
        self.klass(object).ty
    }

    #[inline(always)]
    pub fn length(&self, array: Ref) -> i32 {
        self.word(array.address() + ARRAY_LENGTH_OFFSET as usize) as i32
    }

    /// In bytes, with the header and the padding.
    #[inline]
    pub fn size_of(&self, object: Ref) -> usize {
        let klass = self.klass(object);
        if klass.ty.is_array() { array_size(klass.size, self.length(object)) as usize } else { klass.size as usize }
    }

    /// Whether an object starts here that has a field or an element at this offset.
    #[inline(always)]
    pub fn has_cell(&self, object: Ref, offset: i64, access: Access) -> bool {
        let klass = self.klass(object);
        let (start, end) = match klass.ty.is_array() {
            true => (
                ARRAY_BASE_OFFSET,
                i64::from(ARRAY_BASE_OFFSET) + i64::from(klass.size) * i64::from(self.length(object)),
            ),
            false => (HEADER_SIZE, klass.size.into()),
        };
        self.contains(object) && i64::from(start) <= offset && offset + access.size() as i64 <= end
    }

    /// The address of an element.
    #[inline]
    pub fn element(&self, array: Ref, index: i32) -> usize {
        let offset = (index as u32).wrapping_mul(self.klass(array).size);
        (array.address() + ARRAY_BASE_OFFSET as usize).wrapping_add(offset as usize)
    }

    /// Where the offsets of the object's cells count from: its start, or each of its elements.
    pub(crate) fn records(&self, object: Ref) -> impl Iterator<Item = usize> + use<> {
        let klass = self.klass(object);
        let (first, count) = if klass.ty.is_array() { (ARRAY_BASE_OFFSET, self.length(object)) } else { (0, 1) };
        (first as usize..).step_by(klass.size as usize).take(count as usize)
    }

    pub(crate) fn klass_id(&mut self, program: &Program, ty: Type) -> u32 {
        if let Some(id) = ty.class().map(|class| class.0).or_else(|| self.klasses.arrays.get(&ty).copied()) {
            return id;
        }
        let id = self.add_klass(Klass::new(program, ty));
        Arc::make_mut(&mut self.klasses).arrays.insert(ty, id);
        id
    }

    pub(crate) fn add_klass(&mut self, klass: Klass) -> u32 {
        Arc::make_mut(&mut self.klasses).all.push(klass);
        self.klasses.all.len() as u32 - 1
    }

    /// A zeroed object, unless the heap would grow past `limit`.
    pub(crate) fn allocate(&mut self, klass: u32, size: u64, limit: u64) -> Option<Ref> {
        let address = match self.take_hole(usize::try_from(size).ok()?) {
            Some(address) => address,
            None if self.bytes.len() as u64 + size > limit => return None,
            None => self.grow(size as usize),
        };
        self.credit -= size as i64;
        let object = Ref((address / 8) as u32);
        self.starts[address / 512] |= 1 << (object.0 % 64);
        self.store(address + KLASS_OFFSET as usize, Access::U32, klass.into());
        Some(object)
    }

    fn take_hole(&mut self, size: usize) -> Option<usize> {
        while size <= SMALL && self.holes.last().is_some_and(|hole| hole.1 - hole.0 < size) {
            self.holes.pop();
        }
        // Looking at the nearest few keeps allocation cheap in a heap full of small holes.
        let hole = self.holes.iter_mut().rev().take(64).find(|hole| hole.1 - hole.0 >= size)?;
        let address = hole.0;
        hole.0 += size;
        self.bytes[address..address + size].fill(0);
        Some(address)
    }

    fn grow(&mut self, size: usize) -> usize {
        let address = self.bytes.len();
        if self.bytes.capacity() < address + size {
            self.bytes.reserve_exact(size + address / 2);
        }
        self.bytes.resize(address + size, 0);
        self.starts.resize(self.bytes.len().div_ceil(512), 0);
        address
    }
}

pub(crate) fn array_size(element_size: u32, length: i32) -> u64 {
    (u64::from(ARRAY_BASE_OFFSET) + u64::from(element_size) * length as u64).next_multiple_of(8)
}
