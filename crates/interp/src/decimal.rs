//! Floating-point numbers as Java 17 prints them, which is not always with the fewest digits: 2^31 as a float is
//! `2.14748365E9`.

use std::cmp::Ordering;

/// `0.d1d2d3… × 10^point`.
pub struct Digits {
    pub digits: Vec<u8>,
    pub point: i32,
}

impl Digits {
    /// Of a finite number above zero that was stored with `precision` bits and whose smallest step is `2^least`.
    fn of(value: f64, precision: i32, least: i32) -> Digits {
        let exponent = libm::ilogb(value);
        let step = (exponent + 1 - precision).max(least);
        let mut digits = if value.fract() == 0.0 && exponent < 63 {
            Digits::of_integer(value as u64, step - 2)
        } else {
            Digits::generate(value, exponent, step)
        };
        while digits.digits.len() > 1 && digits.digits.last() == Some(&0) {
            digits.digits.pop();
        }
        digits
    }

    pub fn of_double(value: f64) -> Digits {
        if value == 0.0 { Digits { digits: vec![0], point: 1 } } else { Digits::of(value, 53, -1074) }
    }

    /// An integer is printed exactly, but for the digits that `noise` bits span.
    fn of_integer(value: u64, noise: i32) -> Digits {
        let digits: Vec<u8> = value.to_string().bytes().map(|digit| digit - b'0').collect();
        let mut all = Digits { point: digits.len() as i32, digits };
        all.round_to(all.point - (1u64 << noise.max(0)).ilog10() as i32);
        all
    }

    /// Emits digits until what is left is within half a step of either end.
    fn generate(value: f64, exponent: i32, step: i32) -> Digits {
        let mantissa = libm::scalbn(value, -step) as u64;
        let margin_exponent = step - 1 - i32::from(mantissa.is_power_of_two());
        let estimate = (libm::scalbn(value, -exponent) - 1.5) * 0.289529654
            + 0.176091259
            + f64::from(exponent) * std::f64::consts::LOG10_2;
        let mut point = estimate.floor() as i32 + 1;
        let (up, down) = ((1 - point).max(0), (point - 1).max(0));
        let shift = -(margin_exponent + up).min(down);
        let mut rest = Big::new(mantissa, step + up + shift, up);
        let mut margin = Big::new(1, margin_exponent + up + shift, up);
        let unit = Big::new(1, down + shift, down);
        let whole = unit.times(10);
        let word = [31, 63].into_iter().find(|&bits| rest.bits() <= bits && whole.bits() <= bits);
        let mut digits = Vec::new();
        loop {
            let mut digit = 0;
            while rest >= unit {
                rest = rest.minus(&unit);
                digit += 1;
            }
            (rest, margin) = (rest.times(10), margin.times(10));
            let (low, high) = ends(&rest, &margin, &whole, word);
            let is_first = digits.is_empty() && point == estimate.floor() as i32 + 1;
            if is_first && digit == 0 && !high {
                point -= 1;
            } else {
                digits.push(digit);
            }
            // Scientific notation has a digit after the point in any case.
            let needs_second = is_first && !(-2..9).contains(&point);
            if (low || high) && !needs_second && !digits.is_empty() {
                let above_half = rest.times(2).cmp(&whole).then((digit % 2).cmp(&0));
                let mut digits = Digits { digits, point };
                if high && (!low || above_half == Ordering::Greater) {
                    digits.increment();
                }
                return digits;
            }
        }
    }

    fn increment(&mut self) {
        while self.digits.last() == Some(&9) {
            self.digits.pop();
        }
        match self.digits.last_mut() {
            Some(last) => *last += 1,
            None => *self = Digits { digits: vec![1], point: self.point + 1 },
        }
    }

    /// Keeps `count` digits, rounding half up.
    pub fn round_to(&mut self, count: i32) {
        let is_up = count >= 0 && self.digit(count) >= '5';
        self.digits.truncate(count.max(0) as usize);
        if is_up {
            self.increment();
        }
    }

    fn digit(&self, index: i32) -> char {
        usize::try_from(index)
            .ok()
            .and_then(|index| self.digits.get(index))
            .map_or('0', |digit| char::from(b'0' + digit))
    }

    /// With the point after `point` digits, and `places` digits after that.
    pub fn text(&self, point: i32, places: i32) -> String {
        let whole = ((point - 1).min(0)..point).map(|index| self.digit(index));
        whole.chain((places > 0).then_some('.')).chain((point..point + places).map(|index| self.digit(index))).collect()
    }
}

/// Whether the digits so far may be rounded down, and up. Where the numbers fit a machine `word`, Java's sums overflow.
fn ends(rest: &Big, margin: &Big, whole: &Big, word: Option<u32>) -> (bool, bool) {
    let sum = rest.plus(margin);
    match word {
        Some(bits) if margin.bits() > bits => (true, true),
        Some(bits) => (rest < margin, sum > *whole && sum.bits() <= bits),
        None => (rest < margin, sum >= *whole),
    }
}

pub fn float_text(value: f32) -> String {
    text(value.into(), 24, -149)
}

pub fn double_text(value: f64) -> String {
    text(value, 53, -1074)
}

fn text(value: f64, precision: i32, least: i32) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value.is_nan() {
        return "NaN".into();
    } else if value.is_infinite() {
        return format!("{sign}Infinity");
    } else if value == 0.0 {
        return format!("{sign}0.0");
    }
    let digits = Digits::of(value.abs(), precision, least);
    let count = digits.digits.len() as i32;
    match digits.point {
        point @ -2..=7 => format!("{sign}{}", digits.text(point, (count - point).max(1))),
        point => format!("{sign}{}E{}", digits.text(1, (count - 1).max(1)), point - 1),
    }
}

/// A natural number, least significant word first, with no leading zero.
#[derive(PartialEq, Eq)]
struct Big(Vec<u32>);

impl Big {
    fn new(value: u64, twos: i32, fives: i32) -> Big {
        let words = std::iter::repeat_n(0, twos as usize / 32).chain([value as u32, (value >> 32) as u32]);
        let start = Big(words.collect()).times(1 << (twos % 32)).times(5i64.pow(fives as u32 % 13));
        (0..fives / 13).fold(start, |big, _| big.times(5i64.pow(13)))
    }

    fn word(&self, index: usize) -> i64 {
        self.0.get(index).map_or(0, |&word| word.into())
    }

    fn carried(length: usize, column: impl Fn(usize) -> i64) -> Big {
        let mut carry = 0;
        let mut words = Vec::with_capacity(length + 1);
        for index in 0..=length {
            carry += column(index);
            words.push(carry as u32);
            carry >>= 32;
        }
        while words.last() == Some(&0) {
            words.pop();
        }
        Big(words)
    }

    fn times(&self, factor: i64) -> Big {
        Big::carried(self.0.len(), |index| self.word(index) * factor)
    }

    fn plus(&self, other: &Big) -> Big {
        Big::carried(self.0.len().max(other.0.len()), |index| self.word(index) + other.word(index))
    }

    fn minus(&self, other: &Big) -> Big {
        Big::carried(self.0.len(), |index| self.word(index) - other.word(index))
    }

    fn bits(&self) -> u32 {
        self.0.last().map_or(0, |top| self.0.len() as u32 * 32 - top.leading_zeros())
    }
}

impl Ord for Big {
    fn cmp(&self, other: &Big) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }
}

impl PartialOrd for Big {
    fn partial_cmp(&self, other: &Big) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
