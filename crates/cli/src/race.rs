//! `race`.

use serde_json::json;
use tidepool_engine::{RaceChoice, RaceEntrant};

use crate::console::{Console, Status};
use crate::input::Input;
use crate::sweep;

pub fn command(mut input: Input, fires: Option<u32>, passes: Option<u32>, console: &mut Console) -> Status {
    let firing = match fires {
        Some(seed) => input.link.reproducer.with_seed(seed),
        None => sweep::firing(&mut input, None, console)?,
    };
    let race = input.session.race(&firing, passes)?;
    let run = firing.seed().map_or("This run".to_owned(), |seed| format!("Seed {seed}"));
    console.line(format_args!("{run} ends in “{}”, and seed {} passes.", race.finding, race.passing_seed));
    let pick = |choice: &RaceChoice| format!("{}:{}", choice.step().0, choice.second.node.0);
    for choice in &race.choices {
        console.line(format_args!("\n{choice}, in {}", choice.phase));
        for RaceEntrant { name, step, rule, reason, .. } in [&choice.first, &choice.second] {
            console.line(format_args!("  step {}, {rule} on {name}: {reason}", step.0));
        }
        console.line(format_args!("  The other way round it does not fire: --pick {}", pick(choice)));
    }
    if race.choices.is_empty() {
        console.line("No single choice decides it: the finding stays when any one node is taken earlier.");
    }
    if !race.is_complete {
        console.note("The method is large, so only its last choices were tried. Reduce it first to see all.");
    }
    console.value(|| {
        let choice = |choice: &RaceChoice| {
            let RaceChoice { phase, first, second, .. } = choice;
            json!({ "summary": choice.to_string(), "phase": phase, "first": first, "second": second, "pick": pick(choice) })
        };
        json!({
            "finding": race.finding,
            "firing_seed": firing.seed(),
            "passing_seed": race.passing_seed,
            "choices": race.choices.iter().map(choice).collect::<Vec<_>>(),
            "is_complete": race.is_complete,
        })
    });
    Ok(true)
}
