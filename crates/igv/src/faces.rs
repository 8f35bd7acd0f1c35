//! How a dumped node looks in a trace.

use tidepool_trace::{Category, Face, Kind, Position, Recorder, Role};

use crate::read::RawNode;

/// Control, I/O, memory, frame pointer and return address come before a call's arguments.
const FIRST_ARGUMENT: u32 = 5;

pub(crate) fn face(recorder: &mut Recorder, id: u32, raw: &RawNode) -> Face {
    let category = match raw.category.as_str() {
        "control" => Category::Control,
        "data" => Category::Data,
        "memory" => Category::Memory,
        "mixed" => Category::Mixed,
        _ => Category::Other,
    };
    let role = role(&raw.name, category);
    let trap = raw.name.starts_with("CallStaticJava") && raw.dump_spec.contains("uncommon_trap");
    let label = match role {
        _ if trap => raw.dump_spec.split('\'').nth(1).unwrap_or_default(),
        Role::Condition => &raw.dump_spec,
        Role::Constant | Role::Parameter => &raw.short_name,
        _ => "",
    };
    Face {
        kind: recorder.kind(&raw.name, || Kind { name: raw.name.clone(), role, ..Kind::default() }),
        number: raw.idx.unwrap_or(id),
        category,
        label: recorder.text(label),
        detail: recorder.text(&raw.dump_spec),
        ty: recorder.text(raw.ty.trim_end_matches(':')),
        // A trap's one argument is its reason, and a safepoint's the poll address.
        state_from: (trap || raw.name == "SafePoint").then_some(FIRST_ARGUMENT + 1),
        trap,
    }
}

pub(crate) fn position(recorder: &mut Recorder, raw: &RawNode, method: &str) -> Option<Position> {
    // Of an inlined node a dump names only the outermost method, whose bci comes last.
    let bci = raw.bci.split_whitespace().next_back()?.parse().ok()?;
    let line = raw.line.parse().ok()?;
    let chain = if raw.jvms.is_empty() { format!("{method} @ bci:{bci} (line {line})") } else { raw.jvms.clone() };
    Some(Position { method: recorder.text(method), bci, line, chain: recorder.text(&chain) })
}

fn role(name: &str, category: Category) -> Role {
    match name {
        "Root" => Role::Root,
        "Start" | "StartOSR" => Role::Start,
        "Region" => Role::Merge,
        "Phi" => Role::Phi,
        "Parm" => Role::Parameter,
        "Bool" => Role::Condition,
        "Con" | "ConI" | "ConL" | "ConF" | "ConD" | "ConP" | "ConN" | "ConNKlass" => Role::Constant,
        "If" | "RangeCheck" | "Catch" | "Jump" | "NeverBranch" | "NullCheck" => Role::Branch,
        "Return" | "Rethrow" | "Halt" | "TailCall" | "TailJump" => Role::Exit,
        "Ret" | "RethrowException" | "ShouldNotReachHere" => Role::Exit,
        "IfTrue" | "IfFalse" => Role::Projection,
        _ if name.ends_with("Proj") => Role::Projection,
        _ if name.ends_with("LoopEnd") || name.starts_with("jmp") => Role::Branch,
        _ if name.ends_with("Loop") => Role::LoopHead,
        _ if matches!(category, Category::Mixed | Category::Control) => Role::Effect,
        _ => Role::Value,
    }
}
