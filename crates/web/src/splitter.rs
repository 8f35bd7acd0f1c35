//! A divider that resizes the pane next to it, by pointer or arrow keys, and remembers the size.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::storage;

/// How far an arrow key moves the divider, in pixels.
const KEY_STEP: f64 = 24.0;

/// Where the resized pane lies, seen from the divider.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
    Below,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub side: Side,
    /// The CSS variable, set in pixels on the divider's parent, from which the pane takes its size. CSS sets the limits.
    pub variable: &'static str,
    pub label: &'static str,
}

impl Side {
    fn pane(self, divider: &Element) -> Option<Element> {
        if self == Side::Left { divider.previous_element_sibling() } else { divider.next_element_sibling() }
    }

    fn size_of(self, element: &Element) -> f64 {
        let bounds = element.get_bounding_client_rect();
        if self == Side::Below { bounds.height() } else { bounds.width() }
    }

    /// The size that puts the pane's edge under the pointer.
    fn size_at(self, pane: &Element, pointer: &PointerEvent) -> f64 {
        let bounds = pane.get_bounding_client_rect();
        match self {
            Side::Left => f64::from(pointer.client_x()) - bounds.left(),
            Side::Right => bounds.right() - f64::from(pointer.client_x()),
            Side::Below => bounds.bottom() - f64::from(pointer.client_y()),
        }
    }

    fn growth(self, key: &str) -> Option<f64> {
        match (self, key) {
            (Side::Left, "ArrowRight") | (Side::Right, "ArrowLeft") | (Side::Below, "ArrowUp") => Some(KEY_STEP),
            (Side::Left, "ArrowLeft") | (Side::Right, "ArrowRight") | (Side::Below, "ArrowDown") => Some(-KEY_STEP),
            _ => None,
        }
    }
}

#[derive(Clone)]
struct Divider {
    node: NodeRef,
    side: Side,
    variable: &'static str,
}

impl Divider {
    fn pane(&self) -> Option<Element> {
        self.side.pane(&self.node.cast()?)
    }

    /// An empty size is the default one.
    fn apply(&self, size: &str) -> Option<()> {
        let divider: Element = self.node.cast()?;
        let parent: HtmlElement = divider.parent_element()?.dyn_into().ok()?;
        parent.style().set_property(self.variable, size).ok()?;
        let percent = 100.0 * self.side.size_of(&self.pane()?) / self.side.size_of(&parent);
        divider.set_attribute("aria-valuenow", &(percent as u32).to_string()).ok()
    }

    fn resize(&self, pixels: Option<f64>) {
        let size = pixels.map(|pixels| format!("{}px", pixels as u32)).unwrap_or_default();
        self.apply(&size);
        storage::set(self.variable, &size);
    }
}

#[component]
pub fn Splitter(props: &Props) -> Html {
    let divider = Divider { node: use_node_ref(), side: props.side, variable: props.variable };
    use_effect_with((), {
        let divider = divider.clone();
        move |()| _ = divider.apply(&storage::get(divider.variable).unwrap_or_default())
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = {
        let divider = divider.clone();
        move |event: PointerEvent| {
            if event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id()) {
                divider.resize(divider.pane().map(|pane| divider.side.size_at(&pane, &event)));
            }
        }
    };
    let onkeydown = {
        let divider = divider.clone();
        move |event: KeyboardEvent| {
            if let Some(growth) = divider.side.growth(&event.key()) {
                event.prevent_default();
                event.stop_propagation();
                divider.resize(divider.pane().map(|pane| divider.side.size_of(&pane) + growth));
            }
        }
    };
    let node = divider.node.clone();
    html! {
        <div ref={node} class="splitter" role="separator" tabindex="0" aria-label={props.label}
            aria-orientation={if props.side == Side::Below { "horizontal" } else { "vertical" }}
            {onpointerdown} {onpointermove} {onkeydown} ondblclick={move |_| divider.resize(None)} />
    }
}
