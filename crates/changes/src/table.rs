//! The table. Each row is a fix, a later optimization, or a way in which a model departs from the real compiler.
//!
//! To add a bug, add its row here and ask `g.has(Change::…)` where its real fix was made. `docs/changes.md` is made
//! from these rows.

use crate::Assert::*;
use crate::Confirmed::{ByExample, No, OnVm};
use crate::Symptom::{Assert, CrashInCompiledCode, DivisionByZero, FailedPredicate, WrongResult};
use crate::{Entry, Fix, Kind, Pass, Release, Vm};

/// The oldest release that is modelled. Many of its bugs are older, but no older VM was asked.
const R17: Release = Release::exact(17, 0);

macro_rules! table {
    ($($name:ident { $($field:ident: $value:expr,)* })*) => {
        /// A row of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Change {
            $($name,)*
        }

        impl Change {
            pub const ALL: &[Change] = &[$(Change::$name,)*];

            pub fn entry(self) -> &'static Entry {
                const ENTRIES: &[Entry] = &[$(Entry { $($field: $value,)* },)*];
                &ENTRIES[self as usize]
            }
        }
    };
}

impl Change {
    /// The later changes and assumptions that close the way to this fix's bug. Switching the bug on takes them out too.
    pub fn hidden_by(self) -> &'static [Change] {
        match self {
            Change::Jdk8272562 => &[Change::CastsIgnoreTests, Change::Jdk8349479],
            Change::Jdk8273277 => &[Change::Jdk8307683],
            Change::Jdk8321278 => &[Change::EagerUnreachableRegions],
            Change::Jdk8271203 | Change::Jdk8275854 => &[Change::FirstStepIsChecked],
            Change::Jdk8279837 | Change::Jdk8335709 => &[Change::Jdk8336830],
            _ => &[],
        }
    }
}

table! {
    // Fixes. Taking one out switches its bug on.

    Jdk8351889 {
        id: "JDK-8351889",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Base pointers must match",
        summary: "A Phi of twin casts turns into a third cast just before the twins merge, so the two AddPs of one \
                  address end up with different bases.",
        kind: Kind::Fix(Fix {
            decision: "A Phi waits while a cast among its inputs is still on the worklist.",
            url: "https://github.com/openjdk/jdk/pull/25386",
            since: Some(R17),
            fixed_in: &[],
            symptom: Assert(BasePointers),
            confirmed: OnVm(Release::exact(25, 2), "c2/TestMismatchedAddPAfterMaxUnroll"),
        }),
    }
    Jdk8262831 {
        id: "JDK-8262831",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "should be addp but is Phi",
        summary: "Store capture takes the address of every load on its slice for an AddP. After a loop is cloned, \
                  the address of a load from a flat array can be a Phi.",
        kind: Kind::Fix(Fix {
            decision: "Capture is refused when such an address is a Phi.",
            url: "https://github.com/openjdk/valhalla/pull/371",
            since: None,
            fixed_in: &[],
            symptom: Assert(NotAddP),
            confirmed: No,
        }),
    }
    Jdk8286800 {
        id: "JDK-8286800",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "must always find an LCA",
        summary: "The dump of a bad graph looks for the common dominator of two nodes in lockstep, and stops when \
                  either reaches Start. On a lopsided dominator tree its own assert hides the real one.",
        kind: Kind::Fix(Fix {
            decision: "Both idom chains are listed in full and compared from Start down.",
            url: "https://github.com/openjdk/jdk/pull/11015",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 7), Release::exact(20, 0)],
            symptom: Assert(NoLca),
            confirmed: No,
        }),
    }
    Jdk6910484 {
        id: "JDK-6910484",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Division drops a mask",
        summary: "Dividing a masked number by a power of two becomes a shift of the number without its mask, even if \
                  the mask clears more bits than the shift drops.",
        kind: Kind::Fix(Fix {
            decision: "The mask goes only if it clears exactly the bits that are shifted out.",
            url: "https://bugs.openjdk.org/browse/JDK-6910484",
            since: None,
            fixed_in: &[],
            symptom: WrongResult,
            confirmed: No,
        }),
    }
    Jdk6863155 {
        id: "JDK-6863155",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A long mask is sign-extended",
        summary: "A long mask with a zero upper half is applied before the int is widened. If the mask has bit 31, \
                  widening copies that bit into the upper half.",
        kind: Kind::Fix(Fix {
            decision: "The mask moves only if bit 31 is clear too.",
            url: "https://bugs.openjdk.org/browse/JDK-6863155",
            since: None,
            fixed_in: &[],
            symptom: WrongResult,
            confirmed: No,
        }),
    }
    Jdk8007294 {
        id: "JDK-8007294",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A load sees a later store",
        summary: "A store into a new object becomes part of its initialization though a load in between still reads \
                  the old value.",
        kind: Kind::Fix(Fix {
            decision: "Store capture first looks at every other user of the new object's memory.",
            url: "https://bugs.openjdk.org/browse/JDK-8007294",
            since: None,
            fixed_in: &[],
            symptom: WrongResult,
            confirmed: No,
        }),
    }
    Jdk8248552 {
        id: "JDK-8248552",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Division by zero that the program never makes",
        summary: "A division by a loop's counter needs no zero check. Split through the counter's Phi, it divides by \
                  the next value instead, which is zero when the loop ends.",
        kind: Kind::Fix(Fix {
            decision: "A division is not split through a counter whose next value may be zero.",
            url: "https://bugs.openjdk.org/browse/JDK-8248552",
            since: None,
            fixed_in: &[],
            symptom: DivisionByZero,
            confirmed: No,
        }),
    }
    Jdk8303564 {
        id: "JDK-8303564",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Bad graph detected in build_loop_late",
        summary: "A CMove is copied onto the paths into a merge because its comparison is at that merge, though its \
                  operands exist only further down.",
        kind: Kind::Fix(Fix {
            decision: "The CMove itself must be placed at the merge.",
            url: "https://github.com/openjdk/jdk/pull/12851",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 8), Release::exact(21, 0)],
            symptom: Assert(BadGraph),
            confirmed: No,
        }),
    }
    Jdk8314024 {
        id: "JDK-8314024",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Bad graph detected in build_loop_late",
        summary: "A value is sunk out of a pre-loop and pinned below it. Range-check elimination then computes the \
                  pre-loop's own limit from that value.",
        kind: Kind::Fix(Fix {
            decision: "A value that the main loop uses is not sunk out of its pre-loop.",
            url: "https://github.com/openjdk/jdk/pull/15399",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 10), Release::exact(22, 0)],
            symptom: Assert(BadGraph),
            confirmed: OnVm(R17, "loopopts/TestNodeSunkFromPreLoop"),
        }),
    }
    Jdk8267988 {
        id: "JDK-8267988",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Base pointers must match",
        summary: "An AddP that is sunk out of a loop is pinned by a cast of its base, while the AddP that it \
                  continues stays behind with the old base.",
        kind: Kind::Fix(Fix {
            decision: "Only the innermost AddP of a chain gets the cast, and it hands the new base to the others.",
            url: "https://github.com/openjdk/jdk/pull/4387",
            since: None,
            fixed_in: &[R17],
            symptom: Assert(BasePointers),
            confirmed: No,
        }),
    }
    Jdk8319793 {
        id: "JDK-8319793",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "An array load floats above one of its range checks",
        summary: "A range check that is hoisted out of a loop, or merged with its neighbours, becomes two tests. The \
                  load hangs on the second, and follows it when an equal test is found above the first.",
        kind: Kind::Fix(Fix {
            decision: "Such a load, and the cast of its index, are pinned.",
            url: "https://bugs.openjdk.org/browse/JDK-8319793",
            since: Some(R17),
            fixed_in: &[Release::exact(22, 0)],
            symptom: CrashInCompiledCode,
            confirmed: OnVm(R17, "rangechecks/TestArrayAccessAboveRCAfterSmearingOrPredication"),
        }),
    }
    Jdk8323274 {
        id: "JDK-8323274",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "An array load floats above its range check",
        summary: "Split-if, sinking and loop cloning leave a load on a merge or on a loop's exit. Later that becomes \
                  some other test, and the load follows it up past its own range check.",
        kind: Kind::Fix(Fix {
            decision: "A load is pinned wherever it is taken off its own test.",
            url: "https://bugs.openjdk.org/browse/JDK-8323274",
            since: Some(R17),
            fixed_in: &[Release::exact(23, 0)],
            symptom: CrashInCompiledCode,
            confirmed: OnVm(R17, "rangechecks/TestArrayAccessAboveRCAfterSplitIf"),
        }),
    }
    Jdk8332827 {
        id: "JDK-8332827",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "An access outruns the check that narrowed its index",
        summary: "The cast below a range check narrows the index, which may make a later check needless. The cast is \
                  removed after the loop passes, and then nothing holds the later access below the first check.",
        kind: Kind::Fix(Fix {
            decision: "The cast stays until the graph is final.",
            url: "https://bugs.openjdk.org/browse/JDK-8332827",
            since: Some(R17),
            fixed_in: &[Release::exact(24, 0)],
            symptom: CrashInCompiledCode,
            confirmed: OnVm(R17, "rangechecks/TestArrayAccessAboveRCAfterRCCastIIEliminated"),
        }),
    }
    Jdk8349479 {
        id: "JDK-8349479",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A dead value on a live path",
        summary: "A cast turns out to have no value, but the test that guards it does not fold. Its users die while \
                  control still reaches them.",
        kind: Kind::Fix(Fix {
            decision: "Each path that uses the value ends in a Halt.",
            url: "https://bugs.openjdk.org/browse/JDK-8349479",
            since: Some(R17),
            fixed_in: &[Release::exact(25, 0)],
            symptom: Assert(BadGraph),
            confirmed: OnVm(R17, "c2/TestGuardOfCastIIDoesntFold"),
        }),
    }
    Jdk8273277 {
        id: "JDK-8273277",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "not a range check?",
        summary: "A loop goes on while an index is out of bounds, and traps when it is within them. Predication \
                  hoists that check, but its skeleton predicates take for granted that the passing side is the true \
                  one.",
        kind: Kind::Fix(Fix {
            decision: "Skeleton predicates are negated along with the check, and the assert goes.",
            url: "https://bugs.openjdk.org/browse/JDK-8273277",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 3), Release::exact(18, 0)],
            symptom: Assert(NotRangeCheck),
            confirmed: OnVm(R17, "loopopts/TestSkeletonPredicateNegation"),
        }),
    }
    Jdk8307683 {
        id: "JDK-8307683",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A check that an index is out of bounds is hoisted",
        summary: "Predication takes it for a range check, and tests the first and the last index. Both can be out of \
                  bounds while those between are not, so a trap that is due never happens.",
        kind: Kind::Fix(Fix {
            decision: "Only a check whose passing side is within bounds is hoisted.",
            url: "https://bugs.openjdk.org/browse/JDK-8307683",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 9), Release::exact(21, 0)],
            symptom: WrongResult,
            confirmed: No,
        }),
    }
    Jdk8328822 {
        id: "JDK-8328822",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "negative trip count?",
        summary: "A loop that steps by `Integer.MIN_VALUE` is counted. Predication divides by the absolute value of \
                  the step, which is still negative.",
        kind: Kind::Fix(Fix {
            decision: "Such a loop is not counted.",
            url: "https://bugs.openjdk.org/browse/JDK-8328822",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 13), Release::exact(23, 0)],
            symptom: Assert(NegativeTrips),
            confirmed: OnVm(R17, "predicates/TestCountedLoopMinJintStride"),
        }),
    }
    Jdk8331717 {
        id: "JDK-8331717",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A division is hoisted above its zero check",
        summary: "A division's own zero check gives way to an equal one, which leaves the division on some other \
                  test. Predication hoists that test, and takes the division along for a check that needs it.",
        kind: Kind::Fix(Fix {
            decision: "A division whose divisor may be zero stays in the loop.",
            url: "https://bugs.openjdk.org/browse/JDK-8331717",
            since: Some(R17),
            fixed_in: &[Release::exact(25, 0)],
            symptom: DivisionByZero,
            confirmed: OnVm(R17, "loopopts/TestLoopPredicationDivZeroCheck"),
        }),
    }
    Jdk8299259 {
        id: "JDK-8299259",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Division by zero after a split through a Phi",
        summary: "The fix of JDK-8248552 minds only a divisor that is an int counter. A division is still split \
                  through a long counter, or through the Phi of a value that is made from a counter.",
        kind: Kind::Fix(Fix {
            decision: "No division is split through a loop's Phi whose next value may be zero.",
            url: "https://bugs.openjdk.org/browse/JDK-8299259",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 8), Release::exact(21, 0)],
            symptom: DivisionByZero,
            confirmed: OnVm(R17, "splitif/TestSplitDivisionThroughPhi"),
        }),
    }
    Jdk8275610 {
        id: "JDK-8275610",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A field load floats above its null check",
        summary: "Split-if merges two equal null checks, which leaves the second one's cast on a merge. When that \
                  merge folds, the cast sits on a range check, and follows it up past the null check.",
        kind: Kind::Fix(Fix {
            decision: "Two equal tests are not merged while data hangs on the second.",
            url: "https://bugs.openjdk.org/browse/JDK-8275610",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 3), Release::exact(18, 0)],
            symptom: CrashInCompiledCode,
            confirmed: OnVm(R17, "loopopts/TestEliminateNullCheckWithSplitIf"),
        }),
    }
    Jdk8271954 {
        id: "JDK-8271954",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Bad graph detected in build_loop_late",
        summary: "A value that only a predicate's trap needs is sunk to that predicate's failing side. Unswitching \
                  copies the predicate, and each copy passes the same sunk value to the trap.",
        kind: Kind::Fix(Fix {
            decision: "Each copy of the predicate gets a copy of what was sunk.",
            url: "https://bugs.openjdk.org/browse/JDK-8271954",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 2), Release::exact(18, 0)],
            symptom: Assert(BadGraph),
            confirmed: OnVm(R17, "loopopts/TestUnswitchWithSunkNodes"),
        }),
    }
    Jdk8290850 {
        id: "JDK-8290850",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Bad graph detected in build_loop_late",
        summary: "A value that only a predicate's trap needs is sunk to that predicate's failing side. A check that \
                  is hoisted later shares the trap, and passes it the same sunk value.",
        kind: Kind::Fix(Fix {
            decision: "Every new check at a predicate gets a copy of what was sunk.",
            url: "https://bugs.openjdk.org/browse/JDK-8290850",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 7), Release::exact(20, 0)],
            symptom: Assert(BadGraph),
            confirmed: OnVm(R17, "loopopts/TestCreateNewIfForPredicateCloning"),
        }),
    }
    Jdk8272562 {
        id: "JDK-8272562",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Bad graph detected in build_loop_late",
        summary: "A cast is sunk out of a loop, onto an exit that is never taken. There its type turns out to be \
                  empty, while the path itself does not fold.",
        kind: Kind::Fix(Fix {
            decision: "A node with a type of its own is not sunk.",
            url: "https://bugs.openjdk.org/browse/JDK-8272562",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 2), Release::exact(18, 0)],
            symptom: Assert(BadGraph),
            confirmed: OnVm(R17, "loopopts/TestSunkCastOnUnreachablePath"),
        }),
    }
    Jdk8356647 {
        id: "JDK-8356647",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "sanity",
        summary: "A loop counts through nearly all ints. Once it is unrolled it has 2³¹ - 1 trips, which is one more \
                  than an assert allows. Release builds were unharmed.",
        kind: Kind::Fix(Fix {
            decision: "The assert allows that many.",
            url: "https://bugs.openjdk.org/browse/JDK-8356647",
            since: Some(R17),
            fixed_in: &[Release::exact(25, 0)],
            symptom: Assert(UnrolledTrips),
            confirmed: OnVm(R17, "loopopts/UnrollWideLoopHitsTooStrictAssert"),
        }),
    }
    Jdk8271056 {
        id: "JDK-8271056",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "dead loop detected",
        summary: "In code that is dying, a Phi of the form `x == y ? x : y` is replaced by an input that is computed \
                  from the Phi itself.",
        kind: Kind::Fix(Fix {
            decision: "The Phi waits until IGVN has looked at its test.",
            url: "https://bugs.openjdk.org/browse/JDK-8271056",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 3), Release::exact(18, 0)],
            symptom: Assert(DeadLoop),
            confirmed: OnVm(R17, "c2/TestDeadDataLoopCmoveIdentity"),
        }),
    }
    Jdk8280123 {
        id: "JDK-8280123",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "infinite loop in PhaseIterGVN::transform_old",
        summary: "One rule moves a CMove's constant node to the true side, and another moves a value of type 0 there. \
                  With a 0 that is not yet a constant node, each undoes the other.",
        kind: Kind::Fix(Fix {
            decision: "Both rules go by the type.",
            url: "https://bugs.openjdk.org/browse/JDK-8280123",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 4), Release::exact(19, 0)],
            symptom: Assert(EndlessIdeal),
            confirmed: OnVm(R17, "c2/TestCMoveInfiniteGVN"),
        }),
    }
    Jdk8323972 {
        id: "JDK-8323972",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "long loop was transformed",
        summary: "The inner loop of a nest has a limit that cannot overflow. IGVN rewrites the limit and loses that \
                  fact, so the loop seems to need a limit check.",
        kind: Kind::Fix(Fix {
            decision: "A cast keeps the range of the limit.",
            url: "https://bugs.openjdk.org/browse/JDK-8323972",
            since: Some(R17),
            fixed_in: &[Release::exact(23, 0)],
            symptom: Assert(NestNeedsCheck),
            confirmed: OnVm(R17, "longcountedloops/TestInaccurateInnerLoopLimit"),
        }),
    }
    Jdk8279837 {
        id: "JDK-8279837",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "invalid node class: Region",
        summary: "An endless loop is missing from the first loop tree, so its head stays a Region. Another loop makes \
                  C2 build the tree again, and the transformations then take that Region for a Loop.",
        kind: Kind::Fix(Fix {
            decision: "A loop whose head is no Loop is not transformed.",
            url: "https://bugs.openjdk.org/browse/JDK-8279837",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 4), Release::exact(19, 0)],
            symptom: Assert(RegionAsLoop),
            confirmed: OnVm(R17, "loopopts/TestIterationSplitWithRegionHead"),
        }),
    }
    Jdk8335709 {
        id: "JDK-8335709",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "must be outside loop",
        summary: "The NeverBranch of an endless loop is noted as being outside that loop. A load that must stay just \
                  below it then seems free to sink out of the loop, to a use that is inside.",
        kind: Kind::Fix(Fix {
            decision: "The NeverBranch belongs to its loop.",
            url: "https://bugs.openjdk.org/browse/JDK-8335709",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 14), Release::exact(24, 0)],
            symptom: Assert(NotOutsideLoop),
            confirmed: OnVm(R17, "loopopts/InfiniteLoopBadControlNeverBranch"),
        }),
    }
    Jdk8336830 {
        id: "JDK-8336830",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "must not be moved into inner loop",
        summary: "An endless loop is left out of the loop tree in the pass that finds it, so it and the loops in it \
                  all have depth 0. A store that leaves the inner loop then seems to get no shallower.",
        kind: Kind::Fix(Fix {
            decision: "The endless loop is added to the tree at once.",
            url: "https://bugs.openjdk.org/browse/JDK-8336830",
            since: Some(R17),
            fixed_in: &[Release::exact(24, 0)],
            symptom: Assert(IntoInnerLoop),
            confirmed: OnVm(R17, "loopopts/TestSunkNodeInInfiniteLoop"),
        }),
    }
    Jdk8350329 {
        id: "JDK-8350329",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Division by zero after peeling",
        summary: "A division needs no check because the counter's type leaves out zero. The loop is peeled and then \
                  loses its backedge, so the counter goes, and the division floats above the peeled exit test.",
        kind: Kind::Fix(Fix {
            decision: "After peeling, the counter starts from a cast that is pinned below that test.",
            url: "https://bugs.openjdk.org/browse/JDK-8350329",
            since: Some(R17),
            fixed_in: &[Release::exact(25, 0)],
            symptom: DivisionByZero,
            confirmed: ByExample(R17),
        }),
    }
    Jdk8298118 {
        id: "JDK-8298118",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Too many phis",
        summary: "A split through a Phi leaves a Phi that nothing uses. In the same pass the loop is found to be \
                  empty, and an assert counts that Phi too.",
        kind: Kind::Fix(Fix {
            decision: "The assert counts only the Phis that are used.",
            url: "https://bugs.openjdk.org/browse/JDK-8298118",
            since: Some(R17),
            fixed_in: &[Release::exact(20, 0)],
            symptom: Assert(TooManyPhis),
            confirmed: OnVm(R17, "loopopts/TestEmptyLoopMultiplePhis"),
        }),
    }
    Jdk8321278 {
        id: "JDK-8321278",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Partial peeling meets a Region with one path",
        summary: "A loop that has lost its entry lingers until the next loop pass, which cuts its way out. That \
                  leaves a Region with one path, where partial peeling expects plain control.",
        kind: Kind::Fix(Fix {
            decision: "Such a Region is removed as soon as its other paths are cut.",
            url: "https://bugs.openjdk.org/browse/JDK-8321278",
            since: Some(R17),
            fixed_in: &[Release::exact(23, 0)],
            symptom: Assert(PeelAtRegion),
            confirmed: OnVm(R17, "loopopts/TestPartialPeelingAtSingleInputRegion"),
        }),
    }
    Jdk8275854 {
        id: "JDK-8275854",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A long counted loop loses its exit test",
        summary: "IGVN finds that a test just above decides the exit test of a long counted loop, and removes it. \
                  The head still says that the loop is counted.",
        kind: Kind::Fix(Fix {
            decision: "A counted loop that loses its exit test becomes a plain Loop.",
            url: "https://bugs.openjdk.org/browse/JDK-8275854",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 4), Release::exact(18, 0)],
            symptom: Assert(NoStride),
            confirmed: OnVm(R17, "loopopts/TestLoopEndNodeEliminate"),
        }),
    }
    Jdk8271203 {
        id: "JDK-8271203",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "The exit test of a long loop is not expected",
        summary: "A long loop is peeled and then vanishes. The copy of its exit test stays, and is invariant in the \
                  loop around it. Unswitching folds it, where an assert lists every kind of test but this.",
        kind: Kind::Fix(Fix {
            decision: "The assert allows a LongCountedLoopEnd.",
            url: "https://bugs.openjdk.org/browse/JDK-8271203",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 1), Release::exact(18, 0)],
            symptom: Assert(NewKindOfTest),
            confirmed: OnVm(R17, "c2/LongCountedLoopAsUnswitchIff"),
        }),
    }
    Jdk8274145 {
        id: "JDK-8274145",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A test is folded into a main loop's exit test, which unrolling then changes",
        summary: "A test after a main loop has the same condition as the loop's exit test, and is folded. Unrolling \
                  then changes the exit test, so the answer that the other relied on no longer holds.",
        kind: Kind::Fix(Fix {
            decision: "The exit test of a main loop decides no other test.",
            url: "https://bugs.openjdk.org/browse/JDK-8274145",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 2), Release::exact(18, 0)],
            symptom: WrongResult,
            confirmed: OnVm(R17, "loopopts/TestIfReplacedByMainLoopExit"),
        }),
    }
    Jdk8290711 {
        id: "JDK-8290711",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "CCP misses the body of a loop that it finds to be endless",
        summary: "CCP finds that a loop never ends, and then cannot reach its body from Root. A pointer there gets a \
                  new type that is never written into it, and two accesses through it wait for that for ever.",
        kind: Kind::Fix(Fix {
            decision: "CCP starts from the safepoints too.",
            url: "https://bugs.openjdk.org/browse/JDK-8290711",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 6), Release::exact(20, 0)],
            symptom: Assert(EndlessIgvn),
            confirmed: OnVm(R17, "ccp/TestInfiniteIGVNAfterCCP"),
        }),
    }
    Jdk8277906 {
        id: "JDK-8277906",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "CCP leaves a long counter with too narrow a type",
        summary: "A counter's type depends on its loop's limit, which is no input of its Phi. CCP revisits an int \
                  counter when the limit's type widens, but not a long one, which keeps the range of the first run.",
        kind: Kind::Fix(Fix {
            decision: "A long counter is revisited too.",
            url: "https://bugs.openjdk.org/browse/JDK-8277906",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 4), Release::exact(18, 0)],
            symptom: WrongResult,
            confirmed: ByExample(R17),
        }),
    }
    Jdk8287432 {
        id: "JDK-8287432",
        vm: Vm::C2,
        pass: Pass::Whole,
        title: "Top is taken apart with a volatile load that nothing uses",
        summary: "Two barriers keep a volatile load alive until the final graph. It then goes, with its address and \
                  all behind that. The address of the current thread has top for its base, and top is taken apart \
                  too.",
        kind: Kind::Fix(Fix {
            decision: "The walk stops at top.",
            url: "https://bugs.openjdk.org/browse/JDK-8287432",
            since: Some(R17),
            fixed_in: &[Release::exact(17, 5), Release::exact(19, 0)],
            symptom: Assert(TopIsLost),
            confirmed: OnVm(R17, "c2/TestRemoveMemBarPrecEdge"),
        }),
    }
    Jdk8350579 {
        id: "JDK-8350579",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A loop inherits the assertion templates of one that has gone",
        summary: "An outer loop loses its backedge, and its templates then stand right above the inner loop. When \
                  that is split they are filled in with its counter, so they check an index that the program never \
                  uses, and halt.",
        kind: Kind::Fix(Fix {
            decision: "A loop's templates go with it.",
            url: "https://bugs.openjdk.org/browse/JDK-8350579",
            since: Some(R17),
            fixed_in: &[Release::exact(25, 0)],
            symptom: FailedPredicate,
            confirmed: OnVm(R17, "predicates/assertion/TestAssertionPredicates"),
        }),
    }
    OpenJ9Issue19836 {
        id: "OPENJ9-19836",
        vm: Vm::OpenJ9,
        pass: Pass::Parsing,
        title: "_unionPropertyA union is not disjoint",
        summary: "While an aloadi is being constructed, two predicates claim its shared property slot, and a debug \
                  build's check counts both. Release builds were unharmed.",
        kind: Kind::Fix(Fix {
            decision: "OpenJ9's copy of the check, like OMR's, leaves out a pinning pointer that lives in the node's \
                       extension.",
            url: "https://github.com/eclipse-openj9/openj9/issues/19836",
            since: None,
            fixed_in: &[],
            symptom: Assert(UnionNotDisjoint),
            confirmed: No,
        }),
    }
    OpenJ9Issue19849 {
        id: "OPENJ9-19849",
        vm: Vm::OpenJ9,
        pass: Pass::CodeGeneration,
        title: "Too many dependencies",
        summary: "Inline allocation budgets for each register once, but a register that is added and then merged is \
                  charged twice, so a debug build sees the dependency list overflow. Release builds were unharmed.",
        kind: Kind::Fix(Fix {
            decision: "The capacity of the list covers the merges too.",
            url: "https://github.com/eclipse-openj9/openj9/issues/19849",
            since: None,
            fixed_in: &[],
            symptom: Assert(TooManyDependencies),
            confirmed: No,
        }),
    }

    // Features: what later releases do otherwise.

    CastsIgnoreTests {
        id: "JDK-8319372",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A cast learns nothing from the test above it",
        summary: "A cast that holds a sunk value used to take a narrower type from that test.",
        kind: Kind::Feature { since: &[Release::exact(17, 12), Release::line(22)] },
    }
    WideningUndoesNarrowing {
        id: "i2l-of-l2i",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "`(long) (int) x` is `x` if it fits an int",
        summary: "Both conversions used to stay.",
        kind: Kind::Feature { since: &[Release::exact(17, 12), Release::line(25)] },
    }
    FirstStepIsChecked {
        id: "first-step-check",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A counter that may wrap at its first step gets a check",
        summary: "A loop that is entered with no test used to be counted without one.",
        kind: Kind::Feature { since: &[Release::exact(17, 10), Release::line(22)] },
    }
    ParsePredicates {
        id: "JDK-8305635",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "Parse predicates are nodes of their own",
        summary: "The places that the parser keeps above a loop for hoisted checks are ParsePredicate nodes, not Ifs \
                  on an Opaque1.",
        kind: Kind::Feature { since: &[Release::line(21)] },
    }
    VectorChecks {
        id: "JDK-8323582",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "Each loop gets a fourth parse predicate",
        summary: "It is kept for checks that vectorization may need. Arrays need none.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    VmLayout {
        id: "vm-layout",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "The VM's own records have moved",
        summary: "Static fields start 8 bytes further into the mirror of their class, and the polling page is at \
                  another offset in the thread.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    LateBarriers {
        id: "JDK-8334060",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "G1's barriers are marks on accesses",
        summary: "They are expanded only when code is emitted, so the optimizer sees a plain store.",
        kind: Kind::Feature { since: &[Release::line(24)] },
    }
    ConstructorStoreStore {
        id: "JDK-8300148",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "A constructor ends with a StoreStore barrier",
        summary: "It takes the place of the release barrier that keeps writes of final fields above it.",
        kind: Kind::Feature { since: &[Release::line(23)] },
    }
    IntMinMax {
        id: "JDK-8288107",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "`Math.min` and `Math.max` of ints are MinI and MaxI",
        summary: "They used to be conditional moves, which are not vectorized.",
        kind: Kind::Feature { since: &[Release::line(20)] },
    }
    LongMinMax {
        id: "JDK-8307513",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "`Math.min` and `Math.max` of longs are MinL and MaxL",
        summary: "They used to be inlined, with a branch.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    UnsignedCompareIntrinsic {
        id: "JDK-8283726",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "`compareUnsigned` is one comparison",
        summary: "It becomes a CmpU3 or CmpUL3.",
        kind: Kind::Feature { since: &[Release::line(20)] },
    }
    UnsignedDivision {
        id: "JDK-8282221",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "`divideUnsigned` and `remainderUnsigned` are nodes",
        summary: "They become UDivI, UModI, UDivL and UModL.",
        kind: Kind::Feature { since: &[Release::line(19)] },
    }
    UnsignedDivisionRules {
        id: "JDK-8332268",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Unsigned division by a power of two is a shift",
        summary: "The remainder is a mask, and `x / x` and `x % x` fold.",
        kind: Kind::Feature { since: &[Release::line(24)] },
    }
    CommonFactor {
        id: "JDK-8270366",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A common factor is taken out of a sum",
        summary: "`a * b + a * c` becomes `a * (b + c)`, and likewise for a difference.",
        kind: Kind::Feature { since: &[Release::line(18)] },
    }
    ArithmeticComplement {
        id: "JDK-8281453",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "`~x` is `-1 - x` in arithmetic",
        summary: "The rules for sums then apply to it, and constants move out of differences.",
        kind: Kind::Feature { since: &[Release::line(20)] },
    }
    DeMorgan {
        id: "JDK-8322077",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "De Morgan's laws save a complement",
        summary: "`~a | ~b` becomes `~(a & b)`, and `~a & ~b` becomes `~(a | b)`.",
        kind: Kind::Feature { since: &[Release::line(23)] },
    }
    MaskOfShift {
        id: "JDK-8277850",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A mask drops terms whose low bits are zero",
        summary: "`(x + (y << 2)) & 3` becomes `x & 3`.",
        kind: Kind::Feature { since: &[Release::line(18)] },
    }
    BitwiseRanges {
        id: "JDK-8335444",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Masks and shifts give tighter ranges",
        summary: "The range of `x & y` follows from any ranges of its operands, and `x >> y` keeps the sign of `x`.",
        kind: Kind::Feature { since: &[Release::line(24)] },
    }
    ShiftOfSum {
        id: "JDK-8278114",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "`(x + x) << n` is one shift",
        summary: "It becomes `x << (n + 1)`.",
        kind: Kind::Feature { since: &[Release::line(19)] },
    }
    ShiftsByOtherCounts {
        id: "JDK-8303238",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A right shift and a left shift by different counts merge",
        summary: "They become one shift and a mask.",
        kind: Kind::Feature { since: &[Release::line(21)] },
    }
    ShiftChains {
        id: "JDK-8347459",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Left shifts in a row merge",
        summary: "`(x << a) << b` becomes `x << (a + b)`.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    UnsignedCompare {
        id: "JDK-8276162",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A comparison of values with their signs flipped is unsigned",
        summary: "`x + MIN_VALUE < y + MIN_VALUE` becomes a CmpU or CmpUL.",
        kind: Kind::Feature { since: &[Release::line(18)] },
    }
    AbsRules {
        id: "JDK-8276673",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "`abs` of a negation or of a value that is not negative folds",
        summary: "So does `abs(abs(x))`.",
        kind: Kind::Feature { since: &[Release::line(19)] },
    }
    MinMaxFromBranches {
        id: "JDK-8324655",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "`a < b ? a : b` is a minimum",
        summary: "A conditional move between the two values that it compares becomes a Min or a Max.",
        kind: Kind::Feature { since: &[Release::line(23)] },
    }
    MinMaxIdentities {
        id: "JDK-8341781",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Nested minima and maxima fold",
        summary: "`max(a, max(a, b))` is `max(a, b)`, and `max(a, min(a, b))` is `a`.",
        kind: Kind::Feature { since: &[Release::line(24)] },
    }
    ExtremesTogether {
        id: "extremes-together",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A maximum plus the minimum is the plain sum",
        summary: "`max(a, b) + min(a, b)` becomes `a + b`, and likewise their product.",
        kind: Kind::Feature { since: &[Release::line(18)] },
    }
    OrLikeAdd {
        id: "JDK-8353359",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Or is regrouped as a sum is",
        summary: "Its operands are put in order, and its constants gathered.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    LongShiftsLikeInts {
        id: "long-shifts-like-ints",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Right shifts of longs get the rules of ints",
        summary: "A mask moves behind the shift, and `(x << n) >> n` is `x` if no bit is lost.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    SplitMemoryPhis {
        id: "JDK-8333393",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "More Phis of all memory are split by slice",
        summary: "That is done whenever the Phi does not feed itself through default slices, so that splitting is \
                  sure to end.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    WrappingProducts {
        id: "JDK-8299546",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A product that overflows can still have a range",
        summary: "It has one if all its values wrap equally often.",
        kind: Kind::Feature { since: &[Release::line(21)] },
    }
    DoubledFloats {
        id: "JDK-8291336",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A float times two is a sum",
        summary: "`x * 2.0` becomes `x + x`.",
        kind: Kind::Feature { since: &[Release::line(20)] },
    }
    BooleansAsMoves {
        id: "JDK-8051725",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A Conv2B ends as a conditional move",
        summary: "It is expanded once the loop passes are over.",
        kind: Kind::Feature { since: &[Release::line(21)] },
    }
    FoldedRemainders {
        id: "JDK-8345766",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A floating remainder folds",
        summary: "Its call goes if the operands are constants or nothing uses the result.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    MergedStores {
        id: "JDK-8318446",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Neighbouring array stores merge into a wider one",
        summary: "That is done for constants, and for the parts of one value, once loop optimizations are over.",
        kind: Kind::Feature { since: &[Release::line(23)] },
    }
    ExactCounterRange {
        id: "JDK-8281429",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A counter's range ends before its limit",
        summary: "With that, the cast of a checked index often says nothing new, and goes.",
        kind: Kind::Feature { since: &[Release::line(19)] },
    }
    LateSmearing {
        id: "late-smearing",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Range checks are smeared after loop optimizations",
        summary: "Smearing pins accesses, so it waits until range-check elimination has had its turn. This came with \
                  JDK-8319793.",
        kind: Kind::Feature { since: &[Release::line(22)] },
    }
    CastsGoByType {
        id: "casts-go-by-type",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "The pinned cast of an index goes if its input says as much",
        summary: "It used to stay for the sake of its pin.",
        kind: Kind::Feature { since: &[Release::line(22)] },
    }
    AllocationMerges {
        id: "JDK-8287061",
        vm: Vm::C2,
        pass: Pass::EscapeAnalysis,
        title: "Objects that meet in a Phi can be removed",
        summary: "Each load from the Phi becomes a Phi of loads, after which the objects no longer meet.",
        kind: Kind::Feature { since: &[Release::line(22)] },
    }
    LongAddresses {
        id: "JDK-8278784",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Sums of longs are regrouped under a shift",
        summary: "The invariant part can then leave the loop, as with ints.",
        kind: Kind::Feature { since: &[Release::line(19)] },
    }
    RegroupedComparisons {
        id: "JDK-8323220",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Invariants are brought together across `==` and `!=`",
        summary: "`a + i == b` becomes `i == b - a`.",
        kind: Kind::Feature { since: &[Release::line(23)] },
    }
    RepeatedTestsWithUsers {
        id: "JDK-8278228",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Back-to-back ifs merge even if something hangs on the second",
        summary: "The second is split through the merge, and each copy is decided by the first.",
        kind: Kind::Feature { since: &[Release::line(19)] },
    }
    LongParallelCounters {
        id: "JDK-8328528",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A `long` that moves in step with an `int` counter is computed from it",
        summary: "It used to need a Phi of its own.",
        kind: Kind::Feature { since: &[Release::line(24)] },
    }
    AlwaysStripMined {
        id: "JDK-8281322",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A loop that is to poll on every trip is strip-mined too",
        summary: "It is then optimized as any other counted loop.",
        kind: Kind::Feature { since: &[Release::line(19)] },
    }
    EmptyLoopsWithData {
        id: "empty-loops-with-data",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A loop is empty if only its own poll needs what it computes",
        summary: "Its other variables go with it.",
        kind: Kind::Feature { since: &[Release::line(20)] },
    }
    NoOpaque2 {
        id: "JDK-8294540",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "There is no Opaque2",
        summary: "A counter is no longer hidden from GVN after its loop, nor a limit before unrolling.",
        kind: Kind::Feature { since: &[Release::line(20)] },
    }
    ZeroTripGuards {
        id: "zero-trip-guards",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Zero-trip guards have an opaque node of their own",
        summary: "An OpaqueZeroTripGuard takes the place of the Opaque1.",
        kind: Kind::Feature { since: &[Release::line(20)] },
    }
    AssertionPredicates {
        id: "JDK-8350577",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Assertion predicates follow every split of a loop",
        summary: "Templates stand above each main, post and peeled loop, beside copies that are filled in. They \
                  replace skeleton predicates.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    LongRangeChecks {
        id: "JDK-8259609",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Range checks on a long index can leave the loop",
        summary: "When a loop with a long counter becomes a nest, such a check is restated on the int counter of the \
                  inner loop.",
        kind: Kind::Feature { since: &[Release::line(18)] },
    }
    Vectors {
        id: "superword",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "The model vectorizes loops, as a real JDK 17 does too",
        summary: "SuperWord packs the copies in an unrolled loop. JDK 17 has an older SuperWord, which is not \
                  modelled.",
        kind: Kind::Feature { since: &[Release::line(25)] },
    }
    LateReductions {
        id: "JDK-8302652",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A reduction is finished after its loop",
        summary: "The loop keeps a vector of partial results, if the order does not matter.",
        kind: Kind::Feature { since: &[Release::line(21)] },
    }

    // Assumptions: where the models depart from the real compilers.

    OwnNumbers {
        id: "own-numbers",
        vm: Vm::C2,
        pass: Pass::Whole,
        title: "Node numbers and stress seeds are the model's own",
        summary: "Numbers are never reused or compacted, and the parser's own state is not a node. The first \
                  worklist is therefore only close to C2's, so a real VM's seed does not carry over, and where two \
                  rules race the graphs can differ.",
        kind: Kind::Assumption,
    }
    NoBackEnd {
        id: "no-back-end",
        vm: Vm::C2,
        pass: Pass::Whole,
        title: "The model ends at the final graph check",
        summary: "Of macro expansion there is only the removal of nested and adjacent locks. There is no matching, \
                  scheduling or register allocation.",
        kind: Kind::Assumption,
    }
    CardsForG1 {
        id: "cards-for-g1",
        vm: Vm::C2,
        pass: Pass::Whole,
        title: "On JDK 17, card marks stand in for G1's barriers",
        summary: "The real barriers are some twenty nodes with branches and calls. Collectors other than G1, Serial \
                  and Parallel are not modelled.",
        kind: Kind::Assumption,
    }
    InterfacesAreObject {
        id: "interfaces-are-object",
        vm: Vm::C2,
        pass: Pass::Whole,
        title: "An interface type is `Object` in the lattice",
        summary: "C2 17 keeps the interface in the type, though it does not trust it.",
        kind: Kind::Assumption,
    }
    OwnLibrary {
        id: "own-library",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "The class library is the model's own",
        summary: "Inlined library code differs from the JDK's. Boxing methods and string concatenation are not \
                  inlined late, and most intrinsics, such as `arraycopy`, `clone` and `hashCode`, are calls.",
        kind: Kind::Assumption,
    }
    AllClassesLoaded {
        id: "all-classes-loaded",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "Nearly every class counts as loaded",
        summary: "The class hierarchy never changes. The only `unloaded` trap is at the program's first use of a \
                  static member of a library class.",
        kind: Kind::Assumption,
    }
    NoBigMethodRefusal {
        id: "no-big-method-refusal",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "No callee is \"already compiled into a big method\"",
        summary: "That refusal goes by the size of machine code, which the model does not make.",
        kind: Kind::Assumption,
    }
    NoJumpTables {
        id: "no-jump-tables",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "A switch never becomes a jump table",
        summary: "It is always a tree of comparisons.",
        kind: Kind::Assumption,
    }
    SpeculationUnused {
        id: "speculation-unused",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "Speculative types are recorded but not used",
        summary: "No later test or call takes advantage of them.",
        kind: Kind::Assumption,
    }
    FlatValueClasses {
        id: "flat-value-classes",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "A `value class` that never meets `null` is flat",
        summary: "If the program never gives `null` to a value class or compares one with it, the class is taken to \
                  be a primitive class of Valhalla in 2021. No Valhalla VM was asked.",
        kind: Kind::Assumption,
    }
    FlatAccessByField {
        id: "flat-access-by-field",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "A flat value is read and written one field at a time",
        summary: "That holds whatever its size, and is never atomic. The loads have no control input. All flat \
                  arrays share one slice of memory, which Valhalla splits by field after parsing.",
        kind: Kind::Assumption,
    }
    ValuesBufferedAtMerges {
        id: "values-buffered-at-merges",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "A value gets an object at a branch or merge",
        summary: "It also gets one when it is stored as a reference, returned, or passed to a method other than an \
                  inlined one with no branches or calls. Valhalla keeps values as their fields across merges and \
                  calls too.",
        kind: Kind::Assumption,
    }
    ValueIdentityTraps {
        id: "value-identity-traps",
        vm: Vm::C2,
        pass: Pass::Parsing,
        title: "Questions about a value's identity are traps",
        summary: "These are `==` on two values, locking a value, and an `Object[]` that turns out to be flat.",
        kind: Kind::Assumption,
    }
    MissingPhiRules {
        id: "missing-phi-rules",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Some rules for Phis are missing",
        summary: "There is no flow-path splitting, and no pattern for the absolute value or the clipping of floats.",
        kind: Kind::Assumption,
    }
    EagerUnreachableRegions {
        id: "eager-unreachable-regions",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "A Region that loses a path is checked for reachability at once",
        summary: "That lasts until every loop has a Loop node at its head. C2 checks only when one path and some Phi are \
                  left, and so does the model while JDK-8321278 is on.",
        kind: Kind::Assumption,
    }
    CaptureSeesHoistedLoads {
        id: "capture-sees-hoisted-loads",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "Store capture also minds a load of the new object whose control is elsewhere",
        summary: "C2 takes such a load to come after the store. Predication can move its control above the \
                  allocation, and the load would then see the stored value too early.",
        kind: Kind::Assumption,
    }
    FlatStoresWait {
        id: "flat-stores-wait",
        vm: Vm::C2,
        pass: Pass::Gvn,
        title: "The first IGVN does not capture stores to flat arrays",
        summary: "They are next looked at after the first loop pass. Nothing in Valhalla's source says so, but the \
                  method in the report of JDK-8262831 fails only if something held its store back until then.",
        kind: Kind::Assumption,
    }
    SimpleEscapeAnalysis {
        id: "simple-escape-analysis",
        vm: Vm::C2,
        pass: Pass::EscapeAnalysis,
        title: "Escape analysis stays within the compiled code",
        summary: "It does not look into callees that were not inlined, and keeps the locks of objects that a Phi \
                  merges. It makes no slices for single objects, so \"After Escape Analysis\" shows the graph \
                  unchanged.",
        kind: Kind::Assumption,
    }
    OneDescriptionForMerges {
        id: "one-description-for-merges",
        vm: Vm::C2,
        pass: Pass::EscapeAnalysis,
        title: "A safepoint describes merged objects as one",
        summary: "C2 lists each object and a selector, in a SafePointScalarMerge. So the model keeps objects that a \
                  safepoint sees merged with null, with another class or with an object that stays.",
        kind: Kind::Assumption,
    }
    NoNestsOfIntLoops {
        id: "no-nests-of-int-loops",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Only a loop with a `long` counter becomes a nest",
        summary: "C2 25 also makes one of a loop with an `int` counter, for the sake of a long range check.",
        kind: Kind::Assumption,
    }
    NoVectorsOn17 {
        id: "no-vectors-on-17",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "JDK 17 does not vectorize",
        summary: "It unrolls as with `-XX:-UseSuperWord`. On both releases the array-fill intrinsic is missing, and \
                  no node is treated as expensive.",
        kind: Kind::Assumption,
    }
    OuterLoopComesLast {
        id: "outer-loop-comes-last",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Strip mining makes its outer loop after the last loop pass",
        summary: "Until then only the SafePoint stands at the loop's exit. C2 makes the empty outer loop at once, \
                  and fills it in during macro expansion, which is not modelled.",
        kind: Kind::Assumption,
    }
    ExactDominators {
        id: "exact-dominators",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Dominators follow each edit of the control flow",
        summary: "C2 patches them by hand, and leaves some out of date until the next pass.",
        kind: Kind::Assumption,
    }
    AssertionPredicatesHold {
        id: "assertion-predicates-hold",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "On JDK 25 an assertion predicate is not run",
        summary: "It gives way to true, as in a release VM. A debug VM keeps its test, and so does the model of JDK 17.",
        kind: Kind::Assumption,
    }
    SplitIfSparesSkeletons {
        id: "split-if-spares-skeletons",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Split-if leaves a merge alone if a skeleton predicate's opaque nodes are in its block",
        summary: "C2 copies the predicate.",
        kind: Kind::Assumption,
    }
    CastsArePinnedToo {
        id: "casts-are-pinned-too",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A cast of a reference is pinned when it is taken off its own test",
        summary: "JDK-8323274 pins only array accesses. A null check's cast can lose its test in the same ways, and \
                  then follow another test up past the null check.",
        kind: Kind::Assumption,
    }
    NestsHoldDivisions {
        id: "nests-hold-divisions",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "A division stays in the inner loop of a nest",
        summary: "JDK-8350329 holds the inner counter below the peeled trip with a cast, but a cast of a constant \
                  folds. So C2's graph lets a division by the long counter run one trip too early.",
        kind: Kind::Assumption,
    }
    PartialPeelNeedsLength {
        id: "partial-peel-needs-length",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Partial peeling at a range check needs a length that is not negative",
        summary: "If it is not known to be, the loop is left as it was.",
        kind: Kind::Assumption,
    }
    UnswitchingMovesCasts {
        id: "unswitching-moves-casts",
        vm: Vm::C2,
        pass: Pass::Loops,
        title: "Unswitching does not copy the CheckCastPPs under the test",
        summary: "They follow it out of the loop.",
        kind: Kind::Assumption,
    }
    OpenJ9ColdOnly {
        id: "openj9-cold-only",
        vm: Vm::OpenJ9,
        pass: Pass::Whole,
        title: "Only level cold is modelled",
        summary: "Guarded inlining, the string and arraycopy passes, cold block outlining, rematerialization and \
                  register assignment are left out. The model was not compared with a running OpenJ9.",
        kind: Kind::Assumption,
    }
    OpenJ9OwnNumbers {
        id: "openj9-own-numbers",
        vm: Vm::OpenJ9,
        pass: Pass::Whole,
        title: "Addresses and numbers are the model's own",
        summary: "That goes for symbol references, and for the numbers of optimizations in `VMState`.",
        kind: Kind::Assumption,
    }
}
