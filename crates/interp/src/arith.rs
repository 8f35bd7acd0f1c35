//! Java's arithmetic on slots, as [`Value::bits`](crate::Value::bits) makes them.

use std::cmp::Ordering;

use tidepool_bytecode::{Arith, Compare, Kind, Type};

pub use crate::decimal::{double_text, float_text};

#[inline]
pub fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline]
pub fn double(bits: u64) -> f64 {
    f64::from_bits(bits)
}

/// A computed NaN always has the same bits, whatever the host's processor makes of it.
#[inline]
pub fn float_bits(value: f32) -> u64 {
    if value.is_nan() { 0x7fc0_0000 } else { value.to_bits().into() }
}

#[inline]
pub fn double_bits(value: f64) -> u64 {
    if value.is_nan() { 0x7ff8_0000_0000_0000 } else { value.to_bits() }
}

macro_rules! integral {
    ($signed:ty, $unsigned:ty, $op:expr, $a:expr, $b:expr) => {{
        let (a, b) = ($a as $signed, $b as $signed);
        (match $op {
            Arith::Add => a.wrapping_add(b),
            Arith::Sub => a.wrapping_sub(b),
            Arith::Mul => a.wrapping_mul(b),
            Arith::Div | Arith::Rem if b == 0 => return None,
            Arith::Div => a.wrapping_div(b),
            Arith::Rem => a.wrapping_rem(b),
            Arith::Shl => a.wrapping_shl(b as u32),
            Arith::Shr => a.wrapping_shr(b as u32),
            Arith::Ushr => (a as $unsigned).wrapping_shr(b as u32) as $signed,
            Arith::And => a & b,
            Arith::Or => a | b,
            Arith::Xor => a ^ b,
        }) as u64
    }};
}

macro_rules! floating {
    ($op:expr, $a:expr, $b:expr) => {
        match $op {
            Arith::Add => $a + $b,
            Arith::Sub => $a - $b,
            Arith::Mul => $a * $b,
            Arith::Div => $a / $b,
            _ => $a % $b,
        }
    };
}

/// `None` for an integer division by zero.
#[inline(always)]
pub fn binary(kind: Kind, op: Arith, a: u64, b: u64) -> Option<u64> {
    Some(match kind {
        Kind::Int => integral!(i32, u32, op, a, b),
        Kind::Long | Kind::Ref => integral!(i64, u64, op, a, b),
        Kind::Float => float_bits(floating!(op, float(a), float(b))),
        Kind::Double => double_bits(floating!(op, double(a), double(b))),
    })
}

#[inline]
pub fn negate(kind: Kind, a: u64) -> u64 {
    match kind {
        Kind::Int => (a as i32).wrapping_neg() as u64,
        Kind::Long | Kind::Ref => a.wrapping_neg(),
        Kind::Float => float_bits(-float(a)),
        Kind::Double => double_bits(-double(a)),
    }
}

#[inline]
pub fn convert(from: Kind, to: Type, a: u64) -> u64 {
    let real = match from {
        Kind::Float => f64::from(float(a)),
        Kind::Double => double(a),
        _ => {
            return match to {
                Type::Boolean => a & 1,
                Type::Byte => a as i8 as u64,
                Type::Char => u64::from(a as u16),
                Type::Short => a as i16 as u64,
                Type::Int => a as i32 as u64,
                Type::Float => float_bits(a as i64 as f32),
                Type::Double => double_bits(a as i64 as f64),
                _ => a,
            };
        }
    };
    match to {
        Type::Long => real as i64 as u64,
        Type::Float => float_bits(real as f32),
        Type::Double => double_bits(real),
        _ => real as i32 as u64,
    }
}

#[inline]
pub fn compare(how: Compare, a: u64, b: u64) -> i32 {
    let order = match how.kind() {
        Kind::Float => float(a).partial_cmp(&float(b)),
        Kind::Double => double(a).partial_cmp(&double(b)),
        _ => Some((a as i64).cmp(&(b as i64))),
    };
    let unordered = if matches!(how, Compare::FloatG | Compare::DoubleG) { Ordering::Greater } else { Ordering::Less };
    order.unwrap_or(unordered) as i32
}

/// `Math.min`: NaN wins, and -0.0 is below 0.0.
pub fn min(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::min_by(a, b, f64::total_cmp) }
}

pub fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}
