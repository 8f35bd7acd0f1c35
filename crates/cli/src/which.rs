//! `which`.

use serde_json::json;

use crate::console::{Console, Status};
use crate::input::Input;

pub fn command(mut input: Input, console: &mut Console) -> Status {
    let diagnosis = input.session.which(&input.link.reproducer)?;
    console.line(diagnosis.symptom());
    for bug in diagnosis.cures() {
        console.line(format_args!("\n{}: {}", bug.id, bug.title));
        for line in [bug.summary, bug.fix, &bug.confirmed.text(), bug.url] {
            console.line(format_args!("  {line}"));
        }
    }
    console.line(format_args!("\n{}", diagnosis.advice()));
    console.value(|| {
        let fixes: Vec<_> = diagnosis
            .cures()
            .map(|bug| json!({ "id": bug.id, "title": bug.title, "fixed_in": bug.fixed_in, "url": bug.url }))
            .collect();
        json!({
            "jdk": diagnosis.jdk,
            "finding": diagnosis.finding,
            "fixes": fixes,
            "first_release": diagnosis.first_release(),
            "is_cut_short": diagnosis.is_cut_short,
        })
    });
    Ok(diagnosis.finding.is_some())
}
