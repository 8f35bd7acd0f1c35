//! The arithmetic of constant expressions.

use tidepool_bytecode::{Arith, Cond, Constant, Type};

pub fn convert(value: Constant, to: Type) -> Constant {
    macro_rules! cast {
        ($value:expr) => {
            match to {
                Type::Byte => Constant::Int(($value as i32 as i8).into()),
                Type::Short => Constant::Int(($value as i32 as i16).into()),
                Type::Char => Constant::Int(($value as i32 as u16).into()),
                Type::Long => Constant::Long($value as i64),
                Type::Float => Constant::Float($value as f32),
                Type::Double => Constant::Double($value as f64),
                _ => Constant::Int($value as i32),
            }
        };
    }
    match value {
        Constant::Int(value) => cast!(value),
        Constant::Long(value) => cast!(value),
        Constant::Float(value) => cast!(value),
        Constant::Double(value) => cast!(value),
        other => other,
    }
}

pub fn negate(value: Constant) -> Constant {
    match value {
        Constant::Int(value) => Constant::Int(value.wrapping_neg()),
        Constant::Long(value) => Constant::Long(value.wrapping_neg()),
        Constant::Float(value) => Constant::Float(-value),
        Constant::Double(value) => Constant::Double(-value),
        other => other,
    }
}

/// `None` for a division by zero, which is left to throw.
pub fn arith(operator: Arith, left: Constant, right: Constant) -> Option<Constant> {
    macro_rules! integral {
        ($left:expr, $right:expr) => {
            match operator {
                Arith::Div | Arith::Rem if $right == 0 => return None,
                Arith::Add => $left.wrapping_add($right),
                Arith::Sub => $left.wrapping_sub($right),
                Arith::Mul => $left.wrapping_mul($right),
                Arith::Div => $left.wrapping_div($right),
                Arith::Rem => $left.wrapping_rem($right),
                Arith::Shl => $left.wrapping_shl($right as u32),
                Arith::Shr => $left.wrapping_shr($right as u32),
                Arith::Ushr => $left.cast_unsigned().wrapping_shr($right as u32).cast_signed(),
                Arith::And => $left & $right,
                Arith::Or => $left | $right,
                Arith::Xor => $left ^ $right,
            }
        };
    }
    macro_rules! floating {
        ($left:expr, $right:expr, $nan:expr) => {{
            let result = match operator {
                Arith::Add => $left + $right,
                Arith::Sub => $left - $right,
                Arith::Mul => $left * $right,
                Arith::Div => $left / $right,
                _ => $left % $right,
            };
            // A class file holds only the canonical NaN, whatever the processor made.
            if result.is_nan() { $nan } else { result }
        }};
    }
    Some(match (left, right) {
        (Constant::Int(left), Constant::Int(right)) => Constant::Int(integral!(left, right)),
        (Constant::Long(left), Constant::Long(right)) => Constant::Long(integral!(left, right)),
        (Constant::Long(left), Constant::Int(right)) => Constant::Long(integral!(left, i64::from(right))),
        (Constant::Float(left), Constant::Float(right)) => {
            Constant::Float(floating!(left, right, f32::from_bits(0x7fc0 << 16)))
        }
        (Constant::Double(left), Constant::Double(right)) => {
            Constant::Double(floating!(left, right, f64::from_bits(0x7ff8 << 48)))
        }
        _ => return None,
    })
}

pub fn compare(cond: Cond, left: Constant, right: Constant) -> bool {
    match (left, right) {
        (Constant::Int(left), Constant::Int(right)) => cond.holds(left, right),
        (Constant::Long(left), Constant::Long(right)) => cond.holds(left, right),
        (Constant::Float(left), Constant::Float(right)) => cond.holds(left, right),
        (Constant::Double(left), Constant::Double(right)) => cond.holds(left, right),
        _ => (left == right) == (cond == Cond::Eq),
    }
}

/// A primitive constant as string concatenation spells it.
pub fn text(value: Constant, ty: Type) -> Vec<u16> {
    let text = match (value, ty) {
        (Constant::Int(unit), Type::Char) => return vec![unit as u16],
        (Constant::Int(value), Type::Boolean) => (value != 0).to_string(),
        (Constant::Int(value), _) => value.to_string(),
        (Constant::Long(value), _) => value.to_string(),
        (Constant::Float(value), _) => floating_text(value, value.into()),
        (Constant::Double(value), _) => floating_text(value, value),
        _ => "null".into(),
    };
    text.encode_utf16().collect()
}

fn floating_text(value: impl std::fmt::Debug + std::fmt::UpperExp, wide: f64) -> String {
    if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) || !wide.is_finite() {
        return format!("{value:?}").replace("inf", "Infinity");
    }
    let shortest = format!("{value:E}");
    if shortest.contains('.') { shortest } else { format!("{value:.1E}") }
}
