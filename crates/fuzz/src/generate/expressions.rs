//! Expressions. Most indices are in bounds and most divisors are not zero, so that warm-up leaves uncommon traps
//! for the varied calls to fall into.

use super::{Generator, Role, Type};

const INTS: [&str; 12] =
    ["0", "-1", "31", "32", "255", "-128", "65535", "1000", "0x40000000", "0x7fffffff", "0x80000000", "0xffff0000"];
const LONGS: [&str; 8] = ["0L", "1L", "-1L", "7L", "64L", "0xffffffffL", "Long.MAX_VALUE", "Long.MIN_VALUE"];
const REALS: [&str; 7] = ["0.0", "-0.0", "1.0", "2.0", "0.5", "-3.25", "1e10"];

impl Generator {
    pub(super) fn expression(&mut self, ty: Type) -> String {
        self.depth_left = self.rng.u32(..4);
        self.operand(ty)
    }

    pub(super) fn condition(&mut self) -> String {
        self.depth_left = self.rng.u32(1..3);
        self.test()
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let depth = self.depth_left;
        self.depth_left = depth.saturating_sub(1);
        let text = write(self);
        self.depth_left = depth;
        text
    }

    /// An expression that can be assigned to `ty`.
    fn operand(&mut self, ty: Type) -> String {
        if self.depth_left == 0 || self.chance(20) {
            return self.leaf(ty);
        }
        self.nested(|g| match ty {
            _ if g.chance(8) => g.converted(ty),
            _ if g.chance(6) => format!("({} ? {} : {})", g.test(), g.operand(ty), g.operand(ty)),
            Type::Int => g.int_operation(),
            Type::Long => g.integer_arithmetic(ty),
            Type::Float | Type::Double => {
                format!("({} {} {})", g.operand(ty), g.pick(&["+", "-", "*", "/"]), g.operand(ty))
            }
            _ => g.converted(ty),
        })
    }

    fn converted(&mut self, ty: Type) -> String {
        let from = self.any_type();
        format!("(({}) {})", ty.name(), self.operand(from))
    }

    fn int_operation(&mut self) -> String {
        const INT: Type = Type::Int;
        self.choose(
            1,
            &[
                (20, |g| g.integer_arithmetic(INT)),
                (3, |g| format!("Math.{}({}, {})", g.pick(&["min", "max"]), g.operand(INT), g.operand(INT))),
                (1, |g| format!("Math.abs({})", g.operand(INT))),
                (2, |g| format!("clamp({}, {})", g.operand(INT), g.bound())),
                (2, |g| format!("checked({})", g.operand(INT))),
                (1, |g| format!("total({}, {})", g.array(INT), g.pick(&["n", "3", "m"]))),
                (1, |g| format!("bump({})", g.pick(&["0", "2", "m & 3"]))),
                (3, |g| format!("{}.get({})", g.object(), g.operand(INT))),
                (1, |g| format!("((Source) {}).get({})", g.object(), g.operand(INT))),
                (1, |g| format!("Long.compare({}, {})", g.operand(Type::Long), g.operand(Type::Long))),
                (1, |g| format!("({}++)", g.place(INT))),
            ],
        )
    }

    fn integer_arithmetic(&mut self, ty: Type) -> String {
        let left = self.operand(ty);
        match self.rng.u32(..23) {
            20..=21 => format!("({left} & {})", self.mask(ty)),
            22 => format!(
                "(({left} & {}) {} {})",
                self.mask(ty),
                self.pick(&["/", "%", ">>", ">>>", "<<"]),
                1 << self.rng.u32(..5)
            ),
            0..=12 => {
                format!("({left} {} {})", self.pick(&["+", "+", "+", "-", "-", "*", "&", "|", "^"]), self.operand(ty))
            }
            13..=15 => {
                let count = if self.chance(75) {
                    self.pick(&[1, 2, 3, 8, 16, 24, 31, 32, 63]).to_string()
                } else {
                    self.leaf(Type::Int)
                };
                format!("({left} {} {count})", self.pick(&["<<", ">>", ">>>"]))
            }
            16..=18 => format!("({left} {} {})", self.pick(&["/", "%"]), self.divisor(ty)),
            _ => format!("({}({left}))", self.pick(&["-", "~"])),
        }
    }

    /// One run of set bits. Many rules look for masks, and go wrong where a run ends.
    fn mask(&mut self, ty: Type) -> String {
        let (low, high) = (self.pick(&[0, 0, 1, 2, 3, 4, 8]), self.pick(&[8, 15, 16, 31, 32, 32, 33, 64, 64]));
        let mask = u64::MAX >> (64 - high) >> low << low;
        if ty == Type::Long { format!("{mask:#x}L") } else { format!("{:#x}", mask as u32) }
    }

    fn divisor(&mut self, ty: Type) -> String {
        match self.rng.u32(..6) {
            0..=2 => self.pick(&["2", "3", "7", "8", "10", "-1", "-4", "-5", "1024"]).to_owned(),
            3 => format!("({} | 1)", self.operand(ty)),
            4 => format!("({} + {})", self.counter(), self.pick(&[0, 0, 1, 3])),
            _ => self.operand(ty),
        }
    }

    fn leaf(&mut self, ty: Type) -> String {
        match (self.rng.u32(..10), ty) {
            (0..=1, _) => self.literal(ty),
            (2..=4, Type::Int | Type::Long) => self.counter(),
            (5, Type::Int) => self.pick(&["n", "m", "m", "a.length"]).to_owned(),
            _ => self.place(ty),
        }
    }

    fn literal(&mut self, ty: Type) -> String {
        let text = match ty {
            Type::Int if self.chance(70) => self.rng.i32(-3..12).to_string(),
            Type::Int => self.pick(&INTS).to_owned(),
            Type::Long => self.pick(&LONGS).to_owned(),
            Type::Float => format!("{}f", self.pick(&REALS)),
            Type::Double => self.pick(&REALS).to_owned(),
            _ => format!("({}) {}", ty.name(), self.rng.u32(..70_000)),
        };
        if text.starts_with('-') { format!("({text})") } else { text }
    }

    pub(super) fn counter(&mut self) -> String {
        self.variable(Role::Counter).unwrap_or_else(|| "n".into())
    }

    /// A small int that no loop changes.
    pub(super) fn bound(&mut self) -> String {
        if self.chance(50) {
            self.rng.u32(..20).to_string()
        } else {
            self.pick(&["n", "n", "m", "n + m", "n - 1"]).into()
        }
    }

    /// Something of type `ty` that can be assigned to.
    pub(super) fn place(&mut self, ty: Type) -> String {
        let local = self.variable(Role::Value(ty));
        match (self.rng.u32(..20), local, ty) {
            (0..=7, Some(local), _) => local,
            (8..=9, ..) => format!("{}Field", ty.name()),
            (10..=11, _, Type::Int) => format!("{}.v", self.object()),
            (10..=11, _, Type::Long) => format!("{}.wide", self.object()),
            _ => format!("{}[{}]", self.array(ty), self.index()),
        }
    }

    pub(super) fn array(&mut self, ty: Type) -> String {
        match self.variable(Role::Array(ty)) {
            Some(_) if ty == Type::Int && self.chance(4) => format!("grid[{}]", self.bound()),
            Some(local) if self.chance(85) => local,
            _ => format!("{}s", ty.name()),
        }
    }

    pub(super) fn index(&mut self) -> String {
        self.choose(
            3,
            &[
                (12, Generator::counter),
                (4, |g| format!("{} + {}", g.counter(), g.rng.u32(1..4))),
                (3, |g| g.rng.u32(..4).to_string()),
                (2, |g| format!("{} - 1", g.counter())),
                (3, |g| format!("{} + {}", g.counter(), g.bound())),
                (3, |g| format!("{} * {} + {}", g.rng.u32(2..4), g.counter(), g.rng.u32(..3))),
                (2, |g| format!("{} - {}", g.pick(&["n", "47", "a.length - 1"]), g.counter())),
                (2, |g| format!("{} + {}", g.counter(), g.counter())),
                (3, |g| format!("{} * {} - {}", g.rng.u32(2..4), g.counter(), g.pick(&["1", "m", "m - 2"]))),
                (2, |g| format!("{} - 2 * {}", g.pick(&["47", "2 * n", "m + 41"]), g.counter())),
                (2, Generator::bound),
                (3, |g| {
                    format!("{} & {}", g.variable(Role::Value(Type::Int)).unwrap_or_default(), g.pick(&[1, 3, 31]))
                }),
            ],
        )
    }

    pub(super) fn object(&mut self) -> String {
        let local = self.variable(Role::Object).unwrap_or_default();
        match self.rng.u32(..16) {
            0 => "kept".into(),
            1 => format!("boxes[{}]", self.index()),
            _ => local,
        }
    }

    fn test(&mut self) -> String {
        const RELATIONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
        if self.depth_left > 1 && self.chance(25) {
            return self.nested(|g| format!("({} {} {})", g.test(), g.pick(&["&&", "||"]), g.test()));
        }
        self.nested(|g| {
            g.choose(
                3,
                &[
                    (5, |g| {
                        let ty = g.any_type();
                        format!("{} {} {}", g.operand(ty), g.pick(&RELATIONS), g.operand(ty))
                    }),
                    (3, |g| g.pick(&["p", "p", "!p", "mode", "m > 3", "n < m"]).into()),
                    (3, |g| format!("{} {} {}", g.counter(), g.pick(&RELATIONS), g.bound())),
                    (3, |g| format!("({}) {} {}", g.index(), g.pick(&RELATIONS[..4]), g.bound())),
                    (2, |g| format!("({} & {}) == 0", g.operand(Type::Int), g.pick(&[1, 3, 7]))),
                    (2, |g| format!("{} == {}", g.operand(Type::Int), g.rng.u32(1000..1010))),
                    (2, |g| format!("{} instanceof Sub", g.object())),
                    (2, |g| {
                        format!("{} {} {}", g.object(), g.pick(&["==", "!="]), g.pick(&["null", "kept", "o.next"]))
                    }),
                    (1, |g| format!("{} == {}", g.array(Type::Int), g.array(Type::Int))),
                ],
            )
        })
    }
}
