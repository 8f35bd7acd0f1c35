//! `reduce`.

use serde_json::json;
use tidepool_engine::{ReduceNext, Reduction, join_flags};

use crate::console::{Console, Status};
use crate::input::Input;
use crate::patience::{self, progress};
use crate::sweep;

pub fn command(mut input: Input, reseed: u32, jobs: Option<u16>, console: &mut Console) -> Status {
    patience::catch_interrupt()?;
    let given = sweep::firing(&mut input, jobs, console)?;
    let mut reduction = Reduction::start(&given, reseed)?;
    while !patience::is_interrupted() {
        match reduction.advance() {
            ReduceNext::Continue => {}
            ReduceNext::Search(smaller, search) => {
                let found = sweep::in_parallel(&input.session.sweep_job(&smaller)?, &search, jobs, |_| {})?;
                reduction.found(found.first_seed());
            }
            ReduceNext::Done => break,
        }
        progress(format_args!("{} cuts tried, {} lines left", reduction.tried(), reduction.lines_left()));
    }
    progress("");

    let (file, best) = (reduction.file(), reduction.best().clone());
    let wanted = reduction.wanted();
    let bugs = best.bugs.iter().map(|id| ("--bug", id.clone()));
    let by_hand = best
        .edits
        .iter()
        .map(|it| ("--edit", it.to_string()))
        .chain(best.picks.iter().map(|it| ("--pick", it.to_string())));
    let named = bugs.chain(best.method.clone().map(|name| ("--method", name))).chain(by_hand);
    let options: Vec<String> =
        named.flat_map(|(option, value)| [option.to_owned(), value]).chain(best.flags.clone()).collect();
    console.raw(&file);
    console.value(|| json!({ "source": file, "flags": best.flags, "options": options, "finding": wanted.title() }));
    if patience::is_interrupted() {
        console.note("Stopped before the end. This is the best result so far.");
    }
    let (before, after) = (given.source.lines().count(), file.lines().count());
    // The result has one statement to a line, which the input need not have.
    let from = if after < before { format!(" from {before}") } else { String::new() };
    console.note(format_args!("Reduced{from} to {after} lines. It still ends in {wanted}."));
    if !options.is_empty() {
        console.note(format_args!("Run it with {}", join_flags(&options)));
    }
    Ok(true)
}
