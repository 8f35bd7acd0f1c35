//! The Code view: the graph as Java-like text, with what the step changed marked as in a diff.

use std::collections::BTreeMap;
use std::rc::Rc;

use tidepool_code::{Code, Difference, Line, Token, TokenKind};
use tidepool_layout::Marks;
use tidepool_trace::NodeId;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::action::Action;
use super::canvas::Target;
use super::reel::Reel;
use super::{Props, Viewer};

/// No more lines are drawn, from a little before the first that matters.
const MAX_LINES: usize = 1500;
const LEAD_IN: usize = 200;
/// Of more lines than this, the browser lays out only those in sight.
const MANY_LINES: usize = 1000;

impl Viewer {
    pub(super) fn code_view(&self, props: &Props, reel: &Reel, in_other: bool) -> Html {
        // Side by side, each run shows the lines that the other lacks.
        let beside = if in_other { Some(&self.reel) } else { self.other.as_ref() }.filter(|_| !self.aligned);
        let (code, earlier) = (reel.code(), beside.map(Reel::code).or_else(|| reel.earlier_code()));
        let caret = props.source_focus.as_ref().map(|spot| spot.line).filter(|_| !in_other);
        let on_click = self.link.callback(move |(node, adds): (Option<NodeId>, bool)| {
            Action::Click(node.map(Target::Node), adds, in_other)
        });
        html! {
            <div class="explained">
                { self.report(reel, beside, in_other) }
                <Lines {code} {earlier} keeps_removed={beside.is_none()} marks={reel.marks.clone()} {caret} {on_click} />
            </div>
        }
    }
}

#[derive(Properties)]
struct LinesProps {
    code: Rc<Code>,
    earlier: Option<Rc<Code>>,
    keeps_removed: bool,
    marks: Rc<Marks>,
    /// The line of the source that the user points at.
    caret: Option<u32>,
    on_click: Callback<(Option<NodeId>, bool)>,
}

/// The callback always does the same.
impl PartialEq for LinesProps {
    fn eq(&self, other: &LinesProps) -> bool {
        let address = |code: &Option<Rc<Code>>| code.as_ref().map(Rc::as_ptr);
        Rc::ptr_eq(&self.code, &other.code)
            && address(&self.earlier) == address(&other.earlier)
            && Rc::ptr_eq(&self.marks, &other.marks)
            && (self.caret, self.keeps_removed) == (other.caret, other.keeps_removed)
    }
}

#[component]
fn Lines(props: &LinesProps) -> Html {
    let frame = use_node_ref();
    use_effect({
        let frame = frame.clone();
        move || {
            let wanted = [".at-caret", ".selected", ".fault", ".blamed", ".added, .removed", ".painted"];
            let frame = frame.cast::<Element>();
            if let Some(lead) = wanted.iter().find_map(|selector| frame.as_ref()?.query_selector(selector).ok()?) {
                let options = ScrollIntoViewOptions::new();
                options.set_block(ScrollLogicalPosition::Nearest);
                lead.scroll_into_view_with_scroll_into_view_options(&options);
            }
        }
    });
    let mut rows = props.code.since(props.earlier.as_deref().unwrap_or(&props.code));
    rows.retain(|row| props.keeps_removed || row.0 != Difference::Removed);
    let lead = rows.iter().position(|(difference, line)| *difference != Difference::Same || line.is_fault).unwrap_or(0);
    let first = lead.saturating_sub(LEAD_IN).min(rows.len().saturating_sub(MAX_LINES));
    let onclick = props.on_click.reform(|event: MouseEvent| {
        let node = event.target_dyn_into::<Element>().and_then(|token| token.get_attribute("data-node")?.parse().ok());
        (node.map(NodeId), event.shift_key() || event.ctrl_key())
    });
    let is_unchanged = props.earlier.is_some() && rows.iter().all(|row| row.0 == Difference::Same);
    let remark = if props.keeps_removed {
        "This changes the graph in a way that the code does not show."
    } else {
        "The other run has all of these lines."
    };
    let shown = &rows[first..rows.len().min(first + MAX_LINES)];
    let row = |(&(difference, line), key): (&(Difference, &Line), String)| {
        let classes = Vec::from_iter(line.tokens.iter().map(|token| classes_of(token, &props.marks)));
        html! { <Row {key} {difference} line={line.clone()} {classes} is_at_caret={props.caret == Some(line.source_line)} /> }
    };
    // Yew heeds keys only in a list of their own.
    let rows_shown: Html = shown.iter().zip(keys_of(shown)).map(row).collect();
    html! {
        <>
            <div ref={frame} class={classes!("code-lines", (shown.len() > MANY_LINES).then_some("long"))} role="region" aria-label="Code" tabindex="0" {onclick}>
                { rows_shown }
                if rows.len() > MAX_LINES {
                    <p class="hint">{ format!("These are {MAX_LINES} of {} lines. “Copy as text” gives them all.", rows.len()) }</p>
                }
            </div>
            if is_unchanged { <p class="hint unchanged">{ remark }</p> }
        </>
    }
}

/// What each row is known by from step to step, so that the browser lays out only the rows near a change.
/// A line that occurs more than once, such as `}`, is known by its distance from the last line that does not.
fn keys_of(rows: &[(Difference, &Line)]) -> Vec<String> {
    let texts = Vec::from_iter(rows.iter().map(|(_, line)| line.text()));
    let mut occurrences = BTreeMap::<&str, u32>::new();
    texts.iter().for_each(|text| *occurrences.entry(text).or_default() += 1);
    let (mut landmark, mut distance) = ("", 0);
    let mut keys = Vec::new();
    for text in &texts {
        (landmark, distance) =
            if occurrences[text.as_str()] == 1 { (text.as_str(), 0) } else { (landmark, distance + 1) };
        keys.push(format!("{distance} {landmark}"));
    }
    keys
}

fn classes_of(token: &Token, marks: &Marks) -> String {
    let look = match token.kind {
        TokenKind::Plain => "",
        TokenKind::Keyword => "tok-keyword",
        TokenKind::Number => "tok-number",
        TokenKind::Comment => "tok-comment",
    };
    token.node.map_or(look.to_owned(), |node| marks.classes(look, node, None))
}

#[derive(PartialEq, Properties)]
struct RowProps {
    difference: Difference,
    line: Line,
    /// The CSS classes of each token.
    classes: Vec<String>,
    is_at_caret: bool,
}

#[component]
fn Row(RowProps { difference, line, classes, is_at_caret }: &RowProps) -> Html {
    let (class, sign) = [("", " "), ("removed", "−"), ("added", "+")][*difference as usize];
    let token = |(Token { text, node, .. }, class): (&Token, &String)| {
        if node.is_none() && class.is_empty() {
            return text.into();
        }
        html! { <span {class} data-node={node.map(|node| node.0.to_string())}>{ text }</span> }
    };
    html! {
        <div class={classes!("code-line", class, line.is_fault.then_some("fault"), is_at_caret.then_some("at-caret"))}>
            <small title="The line of the source">{ (line.source_line > 0).then(|| line.source_line.to_string()) }</small>
            <b>{ sign }</b>
            <code style={format!("--depth:{}", line.depth)}>{ for line.tokens.iter().zip(classes).map(token) }</code>
        </div>
    }
}
