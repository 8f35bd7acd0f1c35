//! `Math` and the number classes. `libm` gives the same bits on every host.

use tidepool_bytecode::Type;

use super::Native;
use super::strings::{string, text};
use crate::arith::{self, double, double_bits, float, float_bits};
use crate::decimal::Digits;
use crate::{Abort, Vm};

/// By its name, its first parameter and its result.
pub fn find(name: &str, first: Type, result: Type) -> Option<Native> {
    match first {
        Type::Int => of_int(name),
        Type::Long => of_long(name),
        Type::Float => of_float(name),
        Type::Double => of_double(name),
        Type::Void => Some(|vm, _| Ok(double_bits((vm.draw() >> 11) as f64 / (1u64 << 53) as f64))),
        _ => Some(match result {
            Type::Float => |vm, a| parse_real(vm, a[0]).map(float_bits),
            Type::Double => |vm, a| parse_real(vm, a[0]).map(double_bits),
            _ => |vm, a| parse_integer(vm, a[0], a[1] as u32, a[2] as i64..=a[4] as i64),
        }),
    }
}

fn of_int(name: &str) -> Option<Native> {
    Some(match name {
        "bitCount" => |_, a| Ok((a[0] as i32).count_ones().into()),
        "numberOfLeadingZeros" => |_, a| Ok((a[0] as i32).leading_zeros().into()),
        "numberOfTrailingZeros" => |_, a| Ok((a[0] as i32).trailing_zeros().into()),
        "reverse" => |_, a| Ok((a[0] as i32).reverse_bits() as u64),
        "reverseBytes" => |_, a| Ok((a[0] as i32).swap_bytes() as u64),
        "intBitsToFloat" => |_, a| Ok((a[0] as u32).into()),
        _ => return of_long(name),
    })
}

fn of_long(name: &str) -> Option<Native> {
    Some(match name {
        "bitCount" => |_, a| Ok(a[0].count_ones().into()),
        "numberOfLeadingZeros" => |_, a| Ok(a[0].leading_zeros().into()),
        "numberOfTrailingZeros" => |_, a| Ok(a[0].trailing_zeros().into()),
        "reverse" => |_, a| Ok(a[0].reverse_bits()),
        "reverseBytes" => |_, a| Ok(a[0].swap_bytes()),
        "longBitsToDouble" => |_, a| Ok(a[0]),
        "toString" => |vm, a| string(vm, &(a[0] as i64).to_string()),
        "toUnsignedString" => |vm, a| {
            let radix = if (2..=36).contains(&a[2]) { a[2] } else { 10 };
            let rests = std::iter::successors(Some(a[0]), |rest| Some(rest / radix).filter(|&rest| rest > 0));
            let digits: Vec<char> = rests.filter_map(|rest| char::from_digit((rest % radix) as u32, 36)).collect();
            string(vm, &digits.iter().rev().collect::<String>())
        },
        "divideUnsigned" => |vm, a| a[0].checked_div(a[2]).ok_or_else(|| arithmetic_error(vm, "/ by zero")),
        "multiplyHigh" => |_, a| Ok(((i128::from(a[0] as i64) * i128::from(a[2] as i64)) >> 64) as u64),
        "addExact" => |vm, a| exact(vm, (a[0] as i64).checked_add(a[2] as i64)),
        "subtractExact" => |vm, a| exact(vm, (a[0] as i64).checked_sub(a[2] as i64)),
        "multiplyExact" => |vm, a| exact(vm, (a[0] as i64).checked_mul(a[2] as i64)),
        _ => return None,
    })
}

fn arithmetic_error(vm: &mut Vm<'_>, message: &str) -> Abort {
    vm.throw("java/lang/ArithmeticException", Some(message))
}

fn exact(vm: &mut Vm<'_>, result: Option<i64>) -> Result<u64, Abort> {
    result.map(|result| result as u64).ok_or_else(|| arithmetic_error(vm, "long overflow"))
}

/// Printing a fraction takes about as long as this many bytecodes.
const PRINTING_WORK: u64 = 1000;

fn of_float(name: &str) -> Option<Native> {
    Some(match name {
        "floatToRawIntBits" => |_, a| Ok(a[0] as i32 as u64),
        "toString" => |vm, a| vm.charge(PRINTING_WORK).and_then(|()| string(vm, &arith::float_text(float(a[0])))),
        "abs" => |_, a| Ok(float_bits(float(a[0]).abs())),
        "min" => |_, a| Ok(float_bits(arith::min(float(a[0]).into(), float(a[1]).into()) as f32)),
        "max" => |_, a| Ok(float_bits(arith::max(float(a[0]).into(), float(a[1]).into()) as f32)),
        "fma" => |_, a| Ok(float_bits(libm::fmaf(float(a[0]), float(a[1]), float(a[2])))),
        "copySign" => |_, a| Ok(float_bits(float(a[0]).copysign(float(a[1])))),
        "nextUp" => |_, a| Ok(float_bits(float(a[0]).next_up())),
        _ => return None,
    })
}

fn of_double(name: &str) -> Option<Native> {
    macro_rules! unary {
        ($function:path) => {
            |_, a| Ok(double_bits($function(double(a[0]))))
        };
    }
    macro_rules! binary {
        ($function:path) => {
            |_, a| Ok(double_bits($function(double(a[0]), double(a[2]))))
        };
    }
    Some(match name {
        "doubleToRawLongBits" => |_, a| Ok(a[0]),
        "toString" => |vm, a| vm.charge(PRINTING_WORK).and_then(|()| string(vm, &arith::double_text(double(a[0])))),
        "decimal" => |vm, a| {
            vm.charge(PRINTING_WORK + 100 * a[2])?;
            string(vm, &decimal(double(a[0]), a[2] as i32, a[3] != 0))
        },
        "abs" => unary!(f64::abs),
        "round" => |_, a| {
            let (value, floor) = (double(a[0]), double(a[0]).floor());
            Ok((if value - floor >= 0.5 { floor + 1.0 } else { floor }) as i64 as u64)
        },
        "fma" => |_, a| Ok(double_bits(libm::fma(double(a[0]), double(a[2]), double(a[4])))),
        "sqrt" => unary!(f64::sqrt),
        "floor" => unary!(f64::floor),
        "ceil" => unary!(f64::ceil),
        "rint" => unary!(f64::round_ties_even),
        "nextUp" => unary!(f64::next_up),
        "cbrt" => unary!(libm::cbrt),
        "sin" => unary!(libm::sin),
        "cos" => unary!(libm::cos),
        "tan" => unary!(libm::tan),
        "asin" => unary!(libm::asin),
        "acos" => unary!(libm::acos),
        "atan" => unary!(libm::atan),
        "sinh" => unary!(libm::sinh),
        "cosh" => unary!(libm::cosh),
        "tanh" => unary!(libm::tanh),
        "exp" => unary!(libm::exp),
        "expm1" => unary!(libm::expm1),
        "log" => unary!(libm::log),
        "log10" => unary!(libm::log10),
        "log1p" => unary!(libm::log1p),
        "min" => binary!(arith::min),
        "max" => binary!(arith::max),
        "copySign" => binary!(f64::copysign),
        "pow" => binary!(pow),
        "atan2" => binary!(libm::atan2),
        "hypot" => binary!(libm::hypot),
        "IEEEremainder" => binary!(libm::remainder),
        _ => return None,
    })
}

/// Unlike C, Java has no answer for one to the power of NaN or infinity.
fn pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

/// `%f` and `%e`.
fn decimal(value: f64, places: i32, is_scientific: bool) -> String {
    let mut digits = Digits::of_double(value);
    digits.round_to(places + if is_scientific { 1 } else { digits.point });
    if is_scientific {
        format!("{}e{:+03}", digits.text(1, places), digits.point - 1)
    } else {
        digits.text(digits.point, places)
    }
}

fn bad_number(vm: &mut Vm<'_>, text: &str, radix: u32) -> Abort {
    let under = if radix == 10 { String::new() } else { format!(" under radix {radix}") };
    vm.throw("java/lang/NumberFormatException", Some(&format!("For input string: \"{text}\"{under}")))
}

fn parse_integer(vm: &mut Vm<'_>, string: u64, radix: u32, range: std::ops::RangeInclusive<i64>) -> Result<u64, Abort> {
    if string == 0 {
        return Err(vm.throw("java/lang/NumberFormatException", Some("Cannot parse null string")));
    }
    let text = text(vm, string)?;
    let value = (2..=36).contains(&radix).then(|| i64::from_str_radix(&text, radix).ok()).flatten();
    value.filter(|value| range.contains(value)).map(|value| value as u64).ok_or_else(|| bad_number(vm, &text, radix))
}

fn parse_real<T: std::str::FromStr>(vm: &mut Vm<'_>, string: u64) -> Result<T, Abort> {
    let text = text(vm, string)?;
    let number = text.trim();
    number.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(number).parse().map_err(|_| bad_number(vm, &text, 10))
}
