//! The library's native methods. Each takes the slots of its arguments, and returns the slot of its result.

mod arrays;
mod numbers;
mod strings;

use tidepool_bytecode::{ClassId, HEADER_SIZE, Method, Program, Type};

use crate::heap::HASH_OFFSET;
use crate::{Abort, Access, Ref, Stop, Vm};

pub type Native = fn(&mut Vm<'_>, &[u64; 8]) -> Result<u64, Abort>;

/// Each reading moves the clocks on by a millisecond, so that they read the same in interpreted and compiled code.
const NANOS_PER_READ: u64 = 1_000_000;
const EPOCH_MILLIS: u64 = 1_700_000_000_000;

pub fn find(program: &Program, method: &Method) -> Option<Native> {
    let holder = &program[method.class];
    let class = holder.name.rsplit('/').next().filter(|_| holder.is_library)?;
    let name = method.name.as_str();
    let first = method.params.first().copied().unwrap_or(Type::Void);
    match class {
        "Object" | "System" => system(name).or_else(|| arrays::find(name)),
        "Class" => reflection(name),
        "Arrays" => arrays::find(name),
        "String" | "PrintStream" => strings::find(name),
        "Character" => strings::find_character(name),
        _ => numbers::find(name, first, method.result),
    }
}

fn system(name: &str) -> Option<Native> {
    Some(match name {
        "getClass" => |vm, a| Ok(vm.mirror(vm.heap().type_of(Ref::from_bits(a[0])))?.bits()),
        "hashCode" | "identityHashCode" => |vm, a| Ok(identity_hash(vm, Ref::from_bits(a[0])).into()),
        "clone" => |vm, a| clone(vm, Ref::from_bits(a[0])),
        "notify" | "notifyAll" => |vm, a| {
            vm.unlock(Ref::from_bits(a[0]))?;
            vm.lock(Ref::from_bits(a[0])).map(|()| 0)
        },
        "exit" => |_, a| Err(Stop::Exit(a[0] as i32).into()),
        "nanoTime" => |vm, _| Ok(read_clock(vm) * NANOS_PER_READ),
        "currentTimeMillis" => |vm, _| Ok(EPOCH_MILLIS + read_clock(vm)),
        _ => return None,
    })
}

fn read_clock(vm: &mut Vm<'_>) -> u64 {
    vm.state.clock_reads += 1;
    vm.state.clock_reads
}

fn identity_hash(vm: &mut Vm<'_>, object: Ref) -> u32 {
    if object.is_null() {
        return 0;
    } else if vm.is_value(object) {
        let cells = vm.heap().klass(object).cells.iter().filter(|cell| !cell.ty.is_reference());
        let fields = cells.map(|cell| vm.heap().load(object.address() + cell.offset as usize, Access::of(cell.ty)));
        return fields.fold(17u32, |hash, bits| hash.wrapping_mul(31).wrapping_add(bits as u32)) >> 1;
    }
    let address = object.address() + HASH_OFFSET;
    if vm.heap().word(address) == 0 {
        let hash = vm.draw() >> 33 | 1;
        vm.heap_mut().store(address, Access::U32, hash);
    }
    vm.heap().word(address)
}

fn clone(vm: &mut Vm<'_>, object: Ref) -> Result<u64, Abort> {
    let (ty, size, header) = (vm.heap().type_of(object), vm.heap().size_of(object), HEADER_SIZE as usize);
    if !vm.is_a(object, Type::Class(ClassId::CLONEABLE)) {
        return Err(vm.throw("java/lang/CloneNotSupportedException", Some(&vm.class_name(ty))));
    }
    let klass = vm.state.heap.klass_id(vm.program, ty);
    let copy = vm.allocate(klass, size as u64)?;
    vm.heap_mut().copy(object.address() + header, copy.address() + header, size - header);
    Ok(copy.bits())
}

fn mirrored(vm: &Vm<'_>, mirror: u64) -> Type {
    vm.heap().mirrored(Ref::from_bits(mirror))
}

fn is_interface(vm: &Vm<'_>, ty: Type) -> bool {
    ty.class().is_some_and(|class| vm.program[class].flags.is_interface())
}

fn reflection(name: &str) -> Option<Native> {
    Some(match name {
        "getName" => |vm, a| Ok(vm.new_string(&vm.class_name(mirrored(vm, a[0])))?.bits()),
        "getSimpleName" => |vm, a| {
            let name = vm.program.type_name(mirrored(vm, a[0]));
            let last = name.rsplit(['.', '$']).next().unwrap_or_default();
            Ok(vm.new_string(last.trim_start_matches(|it: char| it.is_ascii_digit()))?.bits())
        },
        "isArray" => |vm, a| Ok(mirrored(vm, a[0]).is_array().into()),
        "isInterface" => |vm, a| Ok(is_interface(vm, mirrored(vm, a[0])).into()),
        "isInstance" => |vm, a| Ok(vm.is_a(Ref::from_bits(a[1]), mirrored(vm, a[0])).into()),
        "isAssignableFrom" => |vm, a| {
            vm.non_null(a[1])?;
            Ok(vm.program.is_subtype(mirrored(vm, a[1]), mirrored(vm, a[0])).into())
        },
        "getComponentType" => |vm, a| mirrored(vm, a[0]).element().map_or(Ok(0), |it| Ok(vm.mirror(it)?.bits())),
        "newArray" => |vm, a| Ok(vm.new_array(mirrored(vm, a[0]).array(), a[1] as i32)?.bits()),
        "getSuperclass" => |vm, a| {
            let ty = mirrored(vm, a[0]);
            let parent = ty.class().map_or(ty.is_array().then_some(ClassId::OBJECT), |it| vm.program[it].superclass);
            parent.filter(|_| !is_interface(vm, ty)).map_or(Ok(0), |parent| Ok(vm.mirror(Type::Class(parent))?.bits()))
        },
        _ => return None,
    })
}
