//! The values of number, character and string literals.

use tidepool_bytecode::{Constant, Type};

use super::ast::ExprKind;
use super::lexer::{Token, TokenKind};
use crate::diagnostic::{Result, error};

/// `is_negated` is set after a minus sign, which alone makes `2147483648` legal.
pub fn value(token: Token, is_negated: bool) -> Result<ExprKind> {
    let inside = |quote: usize| &token.text[quote..token.text.len() - quote];
    let parsed = match token.kind {
        TokenKind::String => unescape(inside(1)).map(ExprKind::String),
        TokenKind::TextBlock => strip_indent(inside(3)).and_then(|text| unescape(&text)).map(ExprKind::String),
        TokenKind::Char => unescape(inside(1)).and_then(|units| match units[..] {
            [unit] => Ok(ExprKind::Literal(Constant::Int(unit.into()), Type::Char)),
            _ => Err("a character literal holds exactly one character"),
        }),
        _ => number(&token.text.replace('_', "").to_ascii_lowercase(), is_negated),
    };
    parsed.or_else(|message| error(token.span, message))
}

type Parsed<T> = std::result::Result<T, &'static str>;

fn number(text: &str, is_negated: bool) -> Parsed<ExprKind> {
    let is_floating = if text.starts_with("0x") { text.contains('p') } else { text.contains(['.', 'e', 'f', 'd']) };
    if is_floating {
        return floating(text, is_negated);
    }
    let (text, bits) = text.strip_suffix('l').map_or((text, 32), |digits| (digits, 64));
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'b', ..] => (&text[2..], 2),
        [b'0', _, ..] => (text, 8),
        _ => (text, 10),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err("malformed number");
    }
    let limit = if radix == 10 { (1 << (bits - 1)) + u128::from(is_negated) } else { 1 << bits };
    let magnitude =
        u128::from_str_radix(digits, radix).ok().filter(|&it| it < limit).ok_or("integer number too large")?;
    let value = if is_negated { (magnitude as i64).wrapping_neg() } else { magnitude as i64 };
    Ok(match bits {
        32 => ExprKind::Literal(Constant::Int(value as i32), Type::Int),
        _ => ExprKind::Literal(Constant::Long(value), Type::Long),
    })
}

fn floating(text: &str, is_negated: bool) -> Parsed<ExprKind> {
    let is_float = text.ends_with('f');
    let text = text.strip_suffix(['f', 'd']).unwrap_or(text);
    let (value, digits) = match text.strip_prefix("0x").and_then(|hex| hex.split_once('p')) {
        Some((digits, exponent)) => (hexadecimal(digits, exponent, is_float), digits),
        None if is_float => (text.parse::<f32>().ok().map(f64::from), text.split('e').next().unwrap_or(text)),
        None => (text.parse().ok(), text.split('e').next().unwrap_or(text)),
    };
    let value = value.ok_or("malformed floating-point literal")?;
    if value.is_infinite() {
        return Err("floating-point number too large");
    }
    if value == 0.0 && digits.contains(|digit| digit != '0' && digit != '.') {
        return Err("floating-point number too small");
    }
    let value = if is_negated { -value } else { value };
    Ok(match is_float {
        true => ExprKind::Literal(Constant::Float(value as f32), Type::Float),
        false => ExprKind::Literal(Constant::Double(value), Type::Double),
    })
}

fn hexadecimal(digits: &str, exponent: &str, is_float: bool) -> Option<f64> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let mantissa = u128::from_str_radix(&format!("0{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.clamp(-2000, 2000) - 4 * fraction.len() as i32;
    // Two exact factors, since one would overflow where the product does not.
    let power = |exponent: i32| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    let value = mantissa as f64 * power(exponent / 2) * power(exponent - exponent / 2);
    Some(if is_float { f64::from(value as f32) } else { value })
}

fn strip_indent(block: &str) -> Parsed<String> {
    let block = block.replace("\r\n", "\n").replace('\r', "\n");
    let (_, body) =
        block.split_once('\n').filter(|it| it.0.trim().is_empty()).ok_or("a text block starts on a new line")?;
    let lines: Vec<_> = body.split('\n').collect();
    let significant = lines.iter().enumerate().filter(|(at, line)| !line.trim().is_empty() || at + 1 == lines.len());
    let indent = significant.map(|(_, line)| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    Ok(lines.iter().map(|line| line.get(indent..).unwrap_or("").trim_end()).collect::<Vec<_>>().join("\n"))
}

fn unescape(text: &str) -> Parsed<Vec<u16>> {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (unit, len) = escape_value(escape)?;
        units.extend(unit);
        rest = &escape[len..];
    }
    units.extend(rest.encode_utf16());
    Ok(units)
}

/// The character that follows a backslash, and how many bytes spell it.
fn escape_value(escape: &str) -> Parsed<(Option<u16>, usize)> {
    let unit = match escape.bytes().next().unwrap_or_default() {
        b'\n' => return Ok((None, 1)),
        b'u' => {
            let start = escape.len() - escape.trim_start_matches('u').len();
            let unit = escape.get(start..start + 4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
            return Ok((Some(unit.ok_or("illegal Unicode escape")?), start + 4));
        }
        first @ b'0'..=b'7' => {
            let most = if first <= b'3' { 3 } else { 2 };
            let len = escape.bytes().take(most).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
            return Ok((u16::from_str_radix(&escape[..len], 8).ok(), len));
        }
        b'b' => 8,
        b'f' => 12,
        b'n' => b'\n',
        b'r' => b'\r',
        b's' => b' ',
        b't' => b'\t',
        same @ (b'"' | b'\'' | b'\\') => same,
        _ => return Err("illegal escape character"),
    };
    Ok((Some(unit.into()), 1))
}
