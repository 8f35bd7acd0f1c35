//! The bytecode and the profile, as they show beside the source.

use std::collections::{BTreeMap, BTreeSet};

use tidepool_bytecode::{MethodId, Profile, Program};
use tidepool_protocol::{BranchProfile, Instruction, LineProfile, Listing};
use tidepool_trace::Trace;

/// The target's listing, then those of the methods that were inlined into it.
pub(crate) fn listings(program: &Program, target: MethodId, trace: Option<&Trace>) -> Vec<Listing> {
    let mut names: BTreeSet<&str> = BTreeSet::new();
    if let Some(trace) = trace {
        names.extend(trace.nodes.iter().filter_map(|node| Some(trace.text(node.position?.method))));
    }
    names.remove(program.method_name(target).as_str());
    let all = (0..program.methods.len() as u32).map(MethodId);
    let inlined = all.filter(|&method| !names.is_empty() && names.contains(program.method_name(method).as_str()));
    [target].into_iter().chain(inlined).filter_map(|method| listing(program, method)).collect()
}

fn listing(program: &Program, method: MethodId) -> Option<Listing> {
    let code = program[method].code.as_ref()?;
    let is_library = program[program[method].class].is_library;
    let instructions = code.instructions.iter().zip(0..).map(|(instruction, index)| Instruction {
        bci: instruction.bci,
        line: if is_library { 0 } else { instruction.line },
        text: program.instruction_text(code, index),
    });
    Some(Listing { method: program.method_name(method), instructions: instructions.collect() })
}

pub(crate) fn profile_by_line(program: &Program, profile: &Profile) -> Vec<LineProfile> {
    let mut lines: BTreeMap<u32, LineProfile> = BTreeMap::new();
    for method in program.user_methods() {
        let Some((code, counts)) = program[method].code.as_ref().zip(profile.method(method)) else { continue };
        let mut note = |line: u32, count: u64, branch: Option<BranchProfile>| {
            let entry = lines.entry(line).or_insert_with(|| LineProfile { line, ..LineProfile::default() });
            entry.count = entry.count.max(count);
            entry.branches.extend(branch);
        };
        note(program[method].lines.0, counts.invocations, None);
        for (instruction, site) in code.instructions.iter().zip(&counts.sites) {
            let count = site.count + site.taken + site.not_taken + site.cases.iter().sum::<u64>();
            let is_branch = instruction.op.target().is_some() && instruction.op.falls_through();
            let branch = BranchProfile { bci: instruction.bci, taken: site.taken, not_taken: site.not_taken };
            if count > 0 {
                note(instruction.line, count, is_branch.then_some(branch));
            }
        }
    }
    lines.into_values().collect()
}
