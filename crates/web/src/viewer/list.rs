//! A scrolling list of rows of one height, of which only those in sight exist.

use std::ops::Range;

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

/// In pixels; viewer.css gives rows this height.
const ROW: usize = 24;
/// Rows kept beyond each edge, so that fast scrolling and the Tab key find something there.
const SPARE: usize = 8;
const STRIDE: usize = SPARE / 2;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub class: &'static str,
    pub label: &'static str,
    pub count: usize,
    pub rows: Callback<Range<usize>, Html>,
    /// The row to keep in sight. The list scrolls to it whenever the number beside it changes.
    #[prop_or_default]
    pub current: Option<(usize, u64)>,
    #[prop_or("group")]
    pub role: &'static str,
    /// The id of the row that screen readers should take as current.
    #[prop_or_default]
    pub active: Option<&'static str>,
}

#[component]
pub fn List(props: &Props) -> Html {
    let node = use_node_ref();
    let first = use_state_eq(|| 0);
    // No list is taller than the window, and measuring that needs no layout.
    let window = crate::glue::window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0);
    let start = (*first).min(props.count).saturating_sub(SPARE);
    let end = (start + window as usize / ROW + 2 * SPARE).min(props.count);

    // In strides, so that most steps leave the rows as they are.
    let set_first = first.setter();
    let follow =
        Callback::from(move |list: Element| set_first.set(list.scroll_top().max(0) as usize / ROW / STRIDE * STRIDE));
    let (list, after_scroll, row) = (node.clone(), follow.clone(), props.current.map(|(row, _)| row));
    use_effect_with(props.current.map(|(_, reason)| reason), move |_| {
        let (Some(list), Some(row)) = (list.cast::<Element>(), row) else { return };
        // Measuring lays the page out, which the next frame has to do anyway.
        let reveal = Closure::once_into_js(move || {
            let (top, height, y) = (list.scroll_top(), list.client_height(), (row * ROW) as i32);
            let margin = (2 * ROW as i32).min(height / 3);
            let nearest = top.min(y - margin).max(y + ROW as i32 + margin - height);
            list.set_scroll_top(if (nearest - top).abs() > height / 2 { y - height / 2 } else { nearest });
            after_scroll.emit(list);
        });
        _ = crate::glue::window().request_animation_frame(reveal.unchecked_ref());
    });
    let onscroll = follow.reform(|event: Event| event.target_unchecked_into());
    let active = props.active.filter(|_| row.is_some_and(|row| (start..end).contains(&row)));
    html! {
        <div ref={node} class={classes!("list", props.class)} role={props.role} aria-label={props.label}
            aria-activedescendant={active} tabindex="0" {onscroll}>
            <div style={format!("height:{}px;padding-top:{}px", props.count * ROW, start * ROW)}>
                { props.rows.emit(start..end) }
            </div>
        </div>
    }
}
