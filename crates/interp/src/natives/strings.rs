//! Strings, characters and printing.

use std::sync::Arc;

use tidepool_bytecode::Type;

use super::Native;
use crate::{Abort, Ref, Stop, Vm};

fn units(vm: &mut Vm<'_>, string: u64) -> Result<Vec<u16>, Abort> {
    let string = vm.non_null(string)?;
    let units = vm.units(string);
    vm.charge(8 + units.len() as u64 / 4)?;
    Ok(units)
}

pub fn text(vm: &mut Vm<'_>, string: u64) -> Result<String, Abort> {
    let string = vm.non_null(string)?;
    let text = vm.text(string);
    vm.charge(8 + text.len() as u64)?;
    Ok(text)
}

pub fn string(vm: &mut Vm<'_>, text: &str) -> Result<u64, Abort> {
    Ok(vm.new_string(text)?.bits())
}

pub fn find(name: &str) -> Option<Native> {
    Some(match name {
        "emit" => |vm, a| {
            let text = text(vm, a[1])?;
            if vm.output.out.len() + vm.output.err.len() + text.len() > vm.limits.output {
                return Err(Stop::OutputLimit.into());
            }
            (if a[0] == 0 { &mut vm.output.out } else { &mut vm.output.err }).push_str(&text);
            Ok(0)
        },
        "concat" => |vm, a| {
            let joined = [units(vm, a[0])?, units(vm, a[1])?].concat();
            Ok(vm.string_of_units(&joined)?.bits())
        },
        "intern" => |vm, a| {
            let units = units(vm, a[0])?;
            Ok(Arc::make_mut(&mut vm.state.interned).entry(units).or_insert(Ref::from_bits(a[0])).bits())
        },
        "hashCode" => |vm, a| {
            Ok(units(vm, a[0])?.iter().fold(0i32, |hash, &unit| hash.wrapping_mul(31).wrapping_add(unit.into())) as u64)
        },
        "compareTo" => |vm, a| {
            let (left, right) = (units(vm, a[0])?, units(vm, a[1])?);
            let first = left.iter().zip(&right).map(|(&a, &b)| i32::from(a) - i32::from(b)).find(|&it| it != 0);
            Ok(first.unwrap_or(left.len() as i32 - right.len() as i32) as u64)
        },
        "indexOf" => |vm, a| {
            let (whole, part) = (units(vm, a[0])?, units(vm, a[1])?);
            vm.charge(whole.len() as u64 * (1 + part.len() as u64 / 64))?;
            let from = (a[2] as i32).clamp(0, whole.len() as i32) as usize;
            Ok((from..=whole.len()).find(|&at| whole[at..].starts_with(&part)).map_or(u64::MAX, |at| at as u64))
        },
        "toUpperCase" => |vm, a| text(vm, a[0]).and_then(|text| string(vm, &text.to_uppercase())),
        "toLowerCase" => |vm, a| text(vm, a[0]).and_then(|text| string(vm, &text.to_lowercase())),
        "getBytes" => |vm, a| {
            let text = text(vm, a[0])?;
            let array = vm.new_array(Type::Byte.array(), text.len() as i32)?;
            let start = vm.heap().element(array, 0);
            vm.heap_mut().bytes[start..start + text.len()].copy_from_slice(text.as_bytes());
            Ok(array.bits())
        },
        "decode" => |vm, a| {
            let array = vm.non_null(a[0])?;
            let text = String::from_utf8_lossy(vm.heap().contents(array)).into_owned();
            string(vm, &text)
        },
        _ => return None,
    })
}

fn character(bits: u64) -> char {
    char::from_u32(bits as u32).unwrap_or('\0')
}

/// The one character that `bits` maps to, else `bits`.
fn mapped(bits: u64, mut to: impl ExactSizeIterator<Item = char>) -> u64 {
    let is_single = to.len() == 1;
    to.next().filter(|&it| is_single && it != '\0').map_or(bits, u64::from)
}

pub fn find_character(name: &str) -> Option<Native> {
    Some(match name {
        "isDigit" => |_, a| Ok(character(a[0]).is_ascii_digit().into()),
        "isLetter" => |_, a| Ok(character(a[0]).is_alphabetic().into()),
        "isUpperCase" => |_, a| Ok(character(a[0]).is_uppercase().into()),
        "isLowerCase" => |_, a| Ok(character(a[0]).is_lowercase().into()),
        "isWhitespace" => |_, a| {
            let is_unbreakable = matches!(a[0], 0x85 | 0xa0 | 0x2007 | 0x202f);
            Ok((character(a[0]).is_whitespace() && !is_unbreakable || matches!(a[0], 0x1c..=0x1f)).into())
        },
        "toUpperCase" => |_, a| Ok(mapped(a[0], character(a[0]).to_uppercase())),
        "toLowerCase" => |_, a| Ok(mapped(a[0], character(a[0]).to_lowercase())),
        "digit" => |_, a| {
            let digit = (2..=36).contains(&a[1]).then(|| character(a[0]).to_digit(a[1] as u32));
            Ok(digit.flatten().map_or(u64::MAX, u64::from))
        },
        _ => return None,
    })
}
