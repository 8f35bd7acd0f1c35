//! Intervals of ints and longs.

use crate::ir::Num;

/// How often CCP has grown a range; at the last level it jumps toward the limits, so that CCP ends.
pub const WIDEN_MAX: u8 = 3;
/// Ranges this small never count as widened.
const SMALL: u64 = 3;

/// A non-empty interval. An int range has bounds within `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub lo: i64,
    pub hi: i64,
    pub widen: u8,
}

impl Range {
    pub const INT: Range = Range::new(i32::MIN as i64, i32::MAX as i64, WIDEN_MAX);
    pub const LONG: Range = Range::new(i64::MIN, i64::MAX, WIDEN_MAX);
    /// The lengths that an array can have.
    pub const LENGTH: Range = Range::new(0, i32::MAX as i64, 0);

    pub const fn new(lo: i64, hi: i64, widen: u8) -> Range {
        Range { lo, hi, widen: if hi.abs_diff(lo) <= SMALL { 0 } else { widen } }
    }

    pub const fn exactly(value: i64) -> Range {
        Range::new(value, value, 0)
    }

    pub fn full(num: Num) -> Range {
        if num == Num::Int { Range::INT } else { Range::LONG }
    }

    pub fn constant(self) -> Option<i64> {
        (self.lo == self.hi).then_some(self.lo)
    }

    pub fn contains(self, value: i64) -> bool {
        self.lo <= value && value <= self.hi
    }

    pub fn within(self, other: Range) -> bool {
        other.lo <= self.lo && self.hi <= other.hi
    }

    pub fn union(self, other: Range) -> Range {
        Range::new(self.lo.min(other.lo), self.hi.max(other.hi), self.widen.max(other.widen))
    }

    pub fn intersection(self, other: Range) -> Option<Range> {
        let (lo, hi) = (self.lo.max(other.lo), self.hi.min(other.hi));
        (lo <= hi).then(|| Range::new(lo, hi, self.widen.min(other.widen)))
    }

    /// What CCP records when a Phi grows from `old` to `self`, given that it cannot exceed `limit`.
    pub fn widened_from(self, old: Range, limit: Range, num: Num) -> Range {
        if self.within(old) {
            return old;
        }
        if !old.within(self) {
            return Range::full(num);
        }
        if self.widen > old.widen || old.lo == old.hi {
            return self;
        }
        if self.widen < WIDEN_MAX {
            return Range::new(self.lo, self.hi, self.widen + 1);
        }
        if limit.lo >= self.lo || self.hi >= limit.hi {
            return Range::full(num);
        }
        // Give up one bound first, and keep the sign if there is one.
        if self.lo >= 0 || self.lo.abs_diff(limit.lo) >= limit.hi.abs_diff(self.hi) {
            Range::new(self.lo, limit.hi, WIDEN_MAX)
        } else {
            Range::new(limit.lo, self.hi, WIDEN_MAX)
        }
    }

    /// What IGVN records when a Phi shrinks from `old` to `self`: small gains are refused, or a loop would creep.
    pub fn narrowed_from(self, old: Range, num: Num) -> Range {
        let unbounded = Range::full(num).within(old);
        if old.within(self) && self.within(old) {
            return old;
        }
        if self.lo == self.hi || unbounded || !self.within(old) {
            return self;
        }
        let (size, old_size) = (self.hi.abs_diff(self.lo), old.hi.abs_diff(old.lo));
        let half_of_all = Range::full(num).hi.unsigned_abs();
        if size < half_of_all && size > old_size / 2 + 2 * SMALL { old } else { self }
    }
}

/// `value` cut to the width of `num`.
pub fn wrap(num: Num, value: i64) -> i64 {
    if num == Num::Int { i64::from(value as i32) } else { value }
}

/// The bits of `value` at the width of `num`, without sign.
pub fn unsigned(num: Num, value: i64) -> u64 {
    if num == Num::Int { u64::from(value as u32) } else { value as u64 }
}
