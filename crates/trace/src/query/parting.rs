//! Lines up two compilations of one program.

use super::diff::edited;
use crate::{Event, Face, StepId, Trace};

/// The first step at which the two traces do different things to the graph; `None` if they never do.
/// It may be one past the end of the shorter trace.
pub fn parting_step(a: &Trace, b: &Trace) -> Option<StepId> {
    let shared = a.steps.len().min(b.steps.len()) as u32;
    let ends_early = (a.steps.len() != b.steps.len()).then_some(StepId(shared));
    (0..shared).map(StepId).find(|&step| !same_step(a, b, step)).or(ends_early)
}

/// The step of `to` that answers to `step` of `from`: as far into the same run of the same phase.
pub fn counterpart(from: &Trace, to: &Trace, step: StepId) -> Option<StepId> {
    let last = to.last_step()?;
    let phase = from.phase_of(step);
    let twin = from.phases.get(phase).and_then(|own| {
        let run = from.phases[..phase].iter().filter(|other| other.name == own.name).count();
        (0..to.phases.len()).filter(|&other| to.phases[other].name == own.name).nth(run)
    });
    let Some(steps) = twin.map(|twin| to.steps_of(twin)).filter(|steps| !steps.is_empty()) else {
        return Some(step.min(last));
    };
    Some(StepId((steps.start + step.0 - from.steps_of(phase).start).min(steps.end - 1)))
}

fn same_step(a: &Trace, b: &Trace, step: StepId) -> bool {
    let edits = |trace: &Trace| -> Vec<Event> {
        trace.events_of(step).iter().filter(|event| edited(event).is_some()).copied().collect()
    };
    let same_face = |x: Face, y: Face| {
        a.kind(x.kind).name == b.kind(y.kind).name && a.text(x.label) == b.text(y.label) && a.text(x.ty) == b.text(y.ty)
    };
    let same_event = |pair: (&Event, &Event)| match (*pair.0, *pair.1) {
        (Event::Create { node: m, face: x }, Event::Create { node: n, face: y })
        | (Event::SetFace { node: m, new: x, .. }, Event::SetFace { node: n, new: y, .. }) => {
            m == n && same_face(a.face(x), b.face(y))
        }
        (x, y) => x == y,
    };
    let (ours, theirs) = (edits(a), edits(b));
    a.rule_of(step).name == b.rule_of(step).name
        && a.tallied(step).eq(b.tallied(step))
        && ours.len() == theirs.len()
        && ours.iter().zip(&theirs).all(same_event)
}
