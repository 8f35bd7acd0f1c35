//! Runs the graph as each step of a loop pass leaves it, before IGVN has tidied up.

use tidepool_engine::{EvalRequest, Reproducer, Session};
use tidepool_trace::StepId;

use crate::{Failure, Tally, program};

/// Each evaluation compiles the method again up to its step, and counts as a compilation.
pub fn check_loop_steps(seed: u64) -> Tally {
    // Without predication the checks stay in the loops, for peeling and range-check elimination to work on.
    let flags = (seed % 2 == 1).then(|| "-XX:-UseLoopPredicate".into()).into_iter().collect();
    let reproducer = Reproducer { flags, ..Reproducer::new(program(seed)) };
    let (mut session, mut tally) = (Session::default(), Tally { programs: 1, ..Tally::default() });
    let trace = session.run(&reproducer).trace.unwrap_or_default();
    for step in (0..trace.steps.len() as u32).map(StepId) {
        let rule = trace.rule_of(step);
        if !rule.imitates.contains("IdealLoop") {
            continue;
        }
        tally.compilations += 1;
        let evaluation = session.evaluate(&reproducer, &EvalRequest { step: Some(step), ..EvalRequest::default() });
        if let Some(fault) = evaluation.map_or_else(Some, |evaluation| evaluation.difference) {
            let (title, detail) = (format!("wrong after {}", rule.name), format!("step {}: {fault}", step.0));
            tally.failures.push(Failure { seed, reproducer, title, detail });
            break;
        }
    }
    tally
}
