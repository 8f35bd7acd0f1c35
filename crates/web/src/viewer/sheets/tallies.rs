//! Cells that fill against a limit, and the steps that filled them.

use tidepool_trace::{Cell, CellState, Sheet, Tally, Trace};
use yew::prelude::*;

use super::{Action, Reel, Viewer};

impl Viewer {
    pub(super) fn tallies(&self, reel: &Reel, sheet: &Sheet, all: &[Tally], shown: usize, in_other: bool) -> Html {
        let (trace, tally) = (&*reel.tape.trace, &all[shown]);
        let first = all[..shown].iter().rposition(|other| other.node != tally.node).map_or(0, |at| at + 1);
        let story = all[first..].iter().take_while(|other| other.node == tally.node);
        let ((count_name, count), (limit_name, limit)) = (tally.count, tally.limit);
        let (count_name, limit_name) = (trace.text(count_name), trace.text(limit_name));
        let (tone, sign, verdict) = match (tally.fails, count > limit) {
            (true, _) => ("fails", ">", "The assert fires."),
            (false, true) => ("overdrawn", ">", "Overdrawn, but no assert has looked."),
            (false, false) => ("holds", "≤", "Within the limit."),
        };
        let row = |other: &Tally| {
            let action = trace.text(other.action);
            let class = classes!(
                (other.step > reel.step).then_some("later"),
                (other.count.1 > other.limit.1).then_some("over")
            );
            html! {
                <tr {class} aria-current={(other.step == tally.step).then_some("step")}>
                    <td>{ other.step.0 }</td>
                    <td>
                        if in_other { { action } } else {
                            <button type="button" class="link" onclick={self.act(Action::Go(other.step))}>{ action }</button>
                        }
                    </td>
                    <td>{ other.count.1 }</td>
                    <td>{ other.limit.1 }</td>
                    <td>{ if other.fails { "fires" } else if other.count.1 > other.limit.1 { "overdrawn" } else { "" } }</td>
                </tr>
            }
        };
        html! {
            <section class="ledger" aria-label={sheet.name.clone()} tabindex="0">
                <h3>{ trace.text(tally.title) }</h3>
                <p class={classes!("balance", tone)}>
                    <code>{ format!("{count_name} {count} {sign} {limit_name} {limit}") }</code>{ " " }{ verdict }
                </p>
                <div class="ledger-columns">
                    <ol class="cells" start="0">{ for tally.cells.iter().map(|it| cell(trace, it)) }</ol>
                    <table>
                        <thead>
                            <tr>{ for ["step", "operation", count_name, limit_name, "check"].map(|name| html! { <th>{ name }</th> }) }</tr>
                        </thead>
                        <tbody>{ for story.map(row) }</tbody>
                    </table>
                </div>
            </section>
        }
    }
}

fn cell(trace: &Trace, cell: &Cell) -> Html {
    let (state, mark) = match cell.state {
        CellState::Empty => ("vacant", ""),
        CellState::Counted => ("counted", ""),
        CellState::Excess => ("excess", "over the limit"),
        CellState::Void => ("void", ""),
    };
    html! {
        <li class={classes!(state, cell.touched.then_some("touched"))}>
            if !trace.text(cell.name).is_empty() { <code>{ trace.text(cell.name) }</code> }
            <span class="note">{ trace.text(cell.note) }if !mark.is_empty() { { ", " }<strong>{ mark }</strong> }</span>
        </li>
    }
}
