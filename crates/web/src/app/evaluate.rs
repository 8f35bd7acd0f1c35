//! Runs the graph of the step on screen with the user's arguments, and puts the values on the nodes.

use std::rc::Rc;

use tidepool_protocol::{EvalRequest, Evaluation, ask};
use tidepool_trace::NodeId;
use yew::prelude::*;

use super::App;
use crate::widgets::{button, value_of};

const TOPIC: &str = "evaluate";

#[derive(Default)]
pub struct Probe {
    arguments: String,
    /// While on, it follows the user from step to step.
    on: bool,
    result: Option<Result<Evaluation, String>>,
    pub values: Option<Rc<Vec<(NodeId, String)>>>,
}

impl App {
    pub(super) fn evaluate_again(&mut self) {
        self.probe.values = None;
        if !self.probe.on || self.dump().is_some() {
            return;
        }
        let call = EvalRequest { step: self.step(), arguments: self.probe.arguments.clone() };
        self.ask_aside(
            TOPIC,
            ask::Evaluate(self.work().reproducer.clone(), call),
            |app, mut result: Result<Evaluation, String>| {
                app.probe.values =
                    result.as_mut().ok().map(|evaluation| Rc::new(std::mem::take(&mut evaluation.values)));
                app.probe.result = Some(result);
            },
        );
    }

    fn stop_evaluating(&mut self) {
        self.engine.cancel(TOPIC);
        self.probe = Probe { arguments: std::mem::take(&mut self.probe.arguments), ..Probe::default() };
    }

    #[inline(never)]
    pub(super) fn evaluation(&self) -> Html {
        let Some(method) = self.shown.as_ref().and_then(|shown| shown.outcome.target()) else {
            return html! { <p class="hint">{ "Once the source compiles, you can run its graph here." }</p> };
        };
        let start = self.on(|app, ()| {
            app.probe.on = true;
            app.evaluate_again();
        });
        let onsubmit = start.reform(|event: SubmitEvent| event.prevent_default());
        html! {
            <>
                <label for="arguments"><code>{ format!("{}({})", method.name, method.parameters.join(", ")) }</code></label>
                <form class="row" {onsubmit}>
                    <input id="arguments" class="field code grow" spellcheck="false" autocomplete="off"
                        placeholder="Java arguments, such as 3, {1, 2}, new Box()" value={self.probe.arguments.clone()}
                        oninput={self.on(|app, event: InputEvent| app.probe.arguments = value_of(&event))} />
                    <button class="button primary">{ "Run it" }</button>
                    if self.probe.on { { button("", None, "Clear", self.click(App::stop_evaluating)) } }
                </form>
                { match &self.probe.result {
                    None => html! {
                        <p class="hint">
                            { "Runs the graph as it stands at this step, checks it against the interpreter, and shows each \
                               node's value. With no arguments, it takes a call seen in warm-up." }
                        </p>
                    },
                    Some(Err(reason)) => html! { <p class="problem" role="alert">{ reason }</p> },
                    Some(Ok(evaluation)) => comparison(evaluation),
                } }
            </>
        }
    }
}

fn comparison(evaluation: &Evaluation) -> Html {
    html! {
        <>
            <dl class="form evaluation">
                <dt>{ "Arguments" }</dt>
                <dd><code>{ if evaluation.arguments.is_empty() { "none" } else { &evaluation.arguments } }</code></dd>
                <dt>{ "This graph" }</dt>
                <dd>
                    <code class="lines">{ &evaluation.compiled }</code>
                    if evaluation.trap.is_some() { <span class="hint">{ " after an uncommon trap" }</span> }
                </dd>
                <dt>{ "Interpreter" }</dt>
                <dd><code class="lines">{ &evaluation.interpreted }</code></dd>
            </dl>
            { match &evaluation.difference {
                Some(difference) => html! { <p class="problem">{ format!("They differ: {difference}") }</p> },
                None => html! { <p class="hint">{ "They agree. Step through the compilation and the values follow." }</p> },
            } }
        </>
    }
}
