//! `reduce`.

use serde_json::json;
use tidepool_engine::{Diagnostic, Reproducer, Seen, Session, SweepRequest, reduce};

use crate::console::{Console, Status};
use crate::input::Input;
use crate::sweep;

pub fn command(mut input: Input, reseed: u32, console: &mut Console) -> Status {
    let outcome = input.outcome(console)?;
    let Some(finding) = outcome.finding() else {
        let help = "switch a bug on with --bug, or find a seed that fires with `tidepool sweep`";
        return Err(Diagnostic::new("nothing fires, so there is nothing to keep").with_help(help).into());
    };
    let wanted = Seen::of(Some(finding));
    let original = input.reproducer();
    let mut best = original.clone();
    reduce(&original.source, |source| {
        let candidate = Reproducer { source: source.to_owned(), ..best.clone() };
        firing(&mut input.session, candidate, &wanted, reseed).map(|firing| best = firing).is_some()
    });
    console.raw(&best.source);
    console.value(|| json!({ "source": best.source, "flags": best.flags, "finding": finding.title }));
    let (before, after) = (original.source.len(), best.source.len());
    console.note(format_args!("Reduced from {before} to {after} bytes. It still ends in {wanted}."));
    if let Some(seed) = best.seed().filter(|_| best.flags != original.flags) {
        console.note(format_args!("It needs -XX:+StressIGVN -XX:StressSeed={seed}"));
    }
    Ok(true)
}

/// The candidate if it ends in the wanted finding, with one of the first `reseed` seeds if need be.
fn firing(session: &mut Session, candidate: Reproducer, wanted: &Seen, reseed: u32) -> Option<Reproducer> {
    let finding = session.job(&candidate).ok()?.finding(None).ok()?;
    if Seen::of(finding.as_ref()) == *wanted {
        return Some(candidate);
    } else if reseed == 0 {
        return None;
    }
    let search = SweepRequest { first: 1, last: reseed, wanted: Some(wanted.clone()), stop_at_first: true };
    let found = sweep::in_parallel(&session.sweep_job(&candidate).ok()?, &search, None, |_| {}).ok()?;
    Some(candidate.with_seed(found.fired.first()?.seed))
}
