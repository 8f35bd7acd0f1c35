//! The catalogue: the story of each bug that can be switched on. The compilers hold only the switch.

use serde::Serialize;

use crate::Vm;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BugInfo {
    /// Also the name of the bug's gallery entry.
    pub id: &'static str,
    pub vm: Vm,
    pub title: &'static str,
    /// What goes wrong with the bug on.
    pub summary: &'static str,
    /// What the fix decides differently.
    pub fix: &'static str,
    /// The public report.
    pub url: &'static str,
}

pub const BUGS: &[BugInfo] = &[
    BugInfo {
        id: "JDK-8351889",
        vm: Vm::C2,
        title: "Base pointers must match",
        summary: "A Phi of twin casts turns into a third cast just before the twins merge, so the two AddPs of one \
                  address end up with different bases.",
        fix: "A Phi waits while a cast among its inputs is still on the worklist.",
        url: "https://github.com/openjdk/jdk/pull/25386",
    },
    BugInfo {
        id: "JDK-8262831",
        vm: Vm::C2,
        title: "should be addp but is Phi",
        summary: "Store capture takes the address of every load on its slice for an AddP. After a loop is cloned, \
                  the address of a load from a flat array can be a Phi.",
        fix: "Capture is refused when such an address is a Phi.",
        url: "https://github.com/openjdk/valhalla/pull/371",
    },
    BugInfo {
        id: "JDK-8286800",
        vm: Vm::C2,
        title: "must always find an LCA",
        summary: "The dump of a bad graph looks for the common dominator of two nodes in lockstep, and stops when \
                  either reaches Start. On a lopsided dominator tree its own assert hides the real one.",
        fix: "Both idom chains are listed in full and compared from Start down.",
        url: "https://github.com/openjdk/jdk/pull/11015",
    },
    BugInfo {
        id: "JDK-6910484",
        vm: Vm::C2,
        title: "Division drops a mask",
        summary: "Dividing a masked number by a power of two becomes a shift of the number without its mask, even if \
                  the mask clears more bits than the shift drops.",
        fix: "The mask goes only if it clears exactly the bits that are shifted out.",
        url: "https://bugs.openjdk.org/browse/JDK-6910484",
    },
    BugInfo {
        id: "JDK-6863155",
        vm: Vm::C2,
        title: "A long mask is sign-extended",
        summary: "A long mask with a zero upper half is applied before the int is widened. If the mask has bit 31, \
                  widening copies that bit into the upper half.",
        fix: "The mask moves only if bit 31 is clear too.",
        url: "https://bugs.openjdk.org/browse/JDK-6863155",
    },
    BugInfo {
        id: "JDK-8007294",
        vm: Vm::C2,
        title: "A load sees a later store",
        summary: "A store into a new object becomes part of its initialization though a load in between still reads \
                  the old value.",
        fix: "Store capture first looks at every other user of the new object's memory.",
        url: "https://bugs.openjdk.org/browse/JDK-8007294",
    },
    BugInfo {
        id: "JDK-8248552",
        vm: Vm::C2,
        title: "Division by zero that the program never makes",
        summary: "A division by a loop's counter needs no zero check. Split through the counter's Phi, it divides by \
                  the next value instead, which is zero when the loop ends.",
        fix: "A division is not split through a counter whose next value may be zero.",
        url: "https://bugs.openjdk.org/browse/JDK-8248552",
    },
    BugInfo {
        id: "JDK-8303564",
        vm: Vm::C2,
        title: "Bad graph detected in build_loop_late",
        summary: "A CMove is copied onto the paths into a merge because its comparison is at that merge, though its \
                  operands exist only further down.",
        fix: "The CMove itself must be placed at the merge.",
        url: "https://github.com/openjdk/jdk/pull/12851",
    },
    BugInfo {
        id: "JDK-8314024",
        vm: Vm::C2,
        title: "Bad graph detected in build_loop_late",
        summary: "A value is sunk out of a pre-loop and pinned below it. Range-check elimination then computes the \
                  pre-loop's own limit from that value.",
        fix: "A value that the main loop uses is not sunk out of its pre-loop.",
        url: "https://github.com/openjdk/jdk/pull/15399",
    },
    BugInfo {
        id: "JDK-8267988",
        vm: Vm::C2,
        title: "Base pointers must match",
        summary: "An AddP that is sunk out of a loop is pinned by a cast of its base, while the AddP that it \
                  continues stays behind with the old base.",
        fix: "Only the innermost AddP of a chain gets the cast, and it hands the new base to the others.",
        url: "https://github.com/openjdk/jdk/pull/4387",
    },
    BugInfo {
        id: "OPENJ9-19836",
        vm: Vm::OpenJ9,
        title: "_unionPropertyA union is not disjoint",
        summary: "While an aloadi is being constructed, two predicates claim its shared property slot, and a debug \
                  build's check counts both. Release builds were unharmed.",
        fix: "OpenJ9's copy of the check, like OMR's, leaves out a pinning pointer that lives in the node's extension.",
        url: "https://github.com/eclipse-openj9/openj9/issues/19836",
    },
    BugInfo {
        id: "OPENJ9-19849",
        vm: Vm::OpenJ9,
        title: "Too many dependencies",
        summary: "Inline allocation budgets for each register once, but a register that is added and then merged is \
                  charged twice, so a debug build sees the dependency list overflow. Release builds were unharmed.",
        fix: "The capacity of the list covers the merges too.",
        url: "https://github.com/eclipse-openj9/openj9/issues/19849",
    },
];

/// The bug with this id, in any letter case, or with this bare number as `@bug` gives it.
pub fn find_bug(id: &str) -> Option<&'static BugInfo> {
    BUGS.iter().find(|bug| bug.id.eq_ignore_ascii_case(id) || bug.id.rsplit('-').next() == Some(id))
}
