//! A picture that can be panned, zoomed, clicked and dragged. Only what is near the frame is in the page.

mod camera;
mod patch;

use std::borrow::Cow;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use tidepool_layout::{Layer, Picture, Piece, Rect};
use tidepool_trace::{NodeId, StepId};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use self::camera::Camera;
use self::patch::Patcher;
use super::keys::on_plain_key;
use crate::icons::{self, Icon};
use crate::widgets::icon_button;

const MINUS: Icon = Icon("M5 12h14");
const FIT: Icon = Icon("M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5");
const TIDY: Icon = Icon("M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4");

const ZOOM_STEP: f64 = 1.3;
const PAN_STEP: f64 = 120.0;
/// A press that moves fewer pixels than this is a click.
const SLOP: f64 = 4.0;
/// Below this zoom nothing can be read, so words and ports are left out.
const FAR: f64 = 0.3;
/// A picture with no more pieces than this is in the page whole.
const SMALL: usize = 400;
/// Panning brings in pieces for one such share of the frame's height at a time, which is few enough to draw in one frame.
const STOCK_SHARE: i32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Node(NodeId),
    /// A user and its slot.
    Edge(NodeId, u32),
}

pub enum Gesture {
    /// With true, a key was held that adds to the selection.
    Click(Option<Target>, bool),
    DoubleClick,
    Point(Option<Target>),
    Drag(NodeId, (i32, i32)),
    Tidy,
}

#[derive(Properties)]
pub struct Props {
    pub picture: Rc<Picture>,
    /// Changes when the picture has nothing to do with the last one.
    pub scene: (usize, u32),
    pub step: StepId,
    pub label: AttrValue,
    pub census: AttrValue,
    pub on_gesture: Callback<Gesture>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Props) -> bool {
        Rc::ptr_eq(&self.picture, &other.picture)
    }
}

pub enum Input {
    Down(PointerEvent),
    Move(PointerEvent),
    Up(PointerEvent),
    Wheel(WheelEvent),
    DoubleClick,
    Pan(f64, f64),
    Zoom(f64),
    Fit,
    Resize,
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Jump,
    /// Animated.
    Glide,
    /// Follows the pointer, at one zoom.
    Slide,
}

struct Press {
    target: Option<Target>,
    origin: (f64, f64),
    /// The box under a mouse press, and where it stood.
    held: Option<(NodeId, (i32, i32))>,
    moved: bool,
}

pub struct Canvas {
    frame: NodeRef,
    svg: NodeRef,
    patcher: Patcher,
    camera: Camera,
    /// Whether the user has moved the camera, after which it moves by itself only to keep a step in sight.
    steered: bool,
    /// What the page last showed: the picture, its scene and step.
    shown: Option<(Rc<Picture>, (usize, u32), StepId)>,
    /// The part of the picture whose pieces are in the page.
    stocked: Rect,
    /// The part that was last in the frame.
    sight: Rect,
    pointers: Vec<(i32, (f64, f64))>,
    press: Option<Press>,
    clicked: Option<Target>,
    pointed: Option<Target>,
    listeners: Vec<EventListener>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

impl Component for Canvas {
    type Message = Input;
    type Properties = Props;

    fn create(ctx: &Context<Self>) -> Canvas {
        let link = ctx.link().clone();
        let keys = on_plain_key(move |event| input_of(event).map(|input| link.send_message(input)).is_some());
        let camera = Camera { x: 0.0, y: 0.0, zoom: 1.0, width: 0.0, height: 0.0, has_selection: false };
        let (frame, svg, patcher, steered, shown, stocked, pointers, press, clicked, pointed, observer) =
            Default::default();
        Canvas {
            frame,
            svg,
            patcher,
            camera,
            steered,
            shown,
            stocked,
            sight: Rect::default(),
            pointers,
            press,
            clicked,
            pointed,
            listeners: vec![keys],
            observer,
        }
    }

    fn update(&mut self, ctx: &Context<Self>, input: Input) -> bool {
        let (props, before) = (ctx.props(), self.camera);
        let glides = matches!(input, Input::Pan(..) | Input::Zoom(_) | Input::Fit);
        let steers = !matches!(input, Input::Resize);
        match input {
            Input::Down(event) => self.press(&event),
            Input::Move(event) => self.slide(&event, props),
            Input::Up(event) => self.release(&event, props),
            Input::Wheel(event) => self.wheel(&event),
            Input::DoubleClick if matches!(self.clicked, Some(Target::Node(_))) => {
                props.on_gesture.emit(Gesture::DoubleClick)
            }
            Input::DoubleClick => {}
            Input::Pan(right, down) => self.camera.pan(right, down),
            Input::Zoom(factor) => self.camera.zoom_at(factor, before.width / 2.0, before.height / 2.0),
            Input::Fit => self.camera.fit(props.picture.bounds()),
            Input::Resize => {
                self.measure();
                if self.steered {
                    self.camera.pan((self.camera.width - before.width) / 2.0, 0.0);
                } else if self.camera != before {
                    self.camera.frame(&props.picture, focus_of(&props.picture));
                }
            }
        }
        if self.camera != before {
            self.steered |= steers;
            let motion = match (glides, self.camera.zoom == before.zoom) {
                (true, _) => Motion::Glide,
                (false, true) => Motion::Slide,
                (false, false) => Motion::Jump,
            };
            self.show(&props.picture, motion, false);
        }
        false
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let (link, props) = (ctx.link(), ctx.props());
        html! {
            <div class="canvas-frame">
                <div ref={&self.frame} class="canvas" tabindex="0" role="img" aria-label={&props.label}
                    onpointerdown={link.callback(Input::Down)} onpointermove={link.callback(Input::Move)}
                    onpointerup={link.callback(Input::Up)} onpointercancel={link.callback(Input::Up)}
                    onpointerleave={props.on_gesture.reform(|_| Gesture::Point(None))}
                    ondblclick={link.callback(|_| Input::DoubleClick)}>
                    <svg ref={&self.svg} class="picture" width="1" height="1"><g /><g /><g /></svg>
                </div>
                <span class="census">{ &props.census }</span>
                <div class="floating zoom">
                    { icon_button(icons::PLUS, "Zoom in", Some(link.callback(|_| Input::Zoom(ZOOM_STEP)))) }
                    { icon_button(MINUS, "Zoom out", Some(link.callback(|_| Input::Zoom(1.0 / ZOOM_STEP)))) }
                    { icon_button(FIT, "Zoom to fit", Some(link.callback(|_| Input::Fit))) }
                    { icon_button(TIDY, "Lay out afresh", Some(props.on_gesture.reform(|_| Gesture::Tidy))) }
                </div>
            </div>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, first: bool) {
        if first {
            self.observe(ctx);
            self.measure();
        }
        let Props { picture, scene, step, .. } = ctx.props();
        let shown = self.shown.replace((picture.clone(), *scene, *step));
        self.camera.has_selection = !picture.selection.is_empty();
        let continues = shown.filter(|shown| shown.1 == *scene);
        match &continues {
            None => {
                self.steered = false;
                self.camera.frame(picture, focus_of(picture));
            }
            Some((old, _, old_step)) if old_step == step && old.selection != picture.selection => {
                self.camera.reveal(&picture.selection);
            }
            Some((old, _, old_step)) if old_step == step && (self.steered || old.bounds() == picture.bounds()) => {}
            // A camera that the user has set keeps its zoom, unless the picture has become small enough to show whole.
            Some(_) if self.steered && picture.pieces.len() > SMALL / 4 => self.camera.reveal(&picture.subjects),
            Some(_) => self.camera.follow(picture),
        }
        self.show(picture, if continues.is_some() { Motion::Glide } else { Motion::Jump }, true);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.observer.iter().for_each(|(observer, _)| observer.disconnect());
    }
}

fn focus_of(picture: &Picture) -> &[Rect] {
    [&picture.marked, &picture.selection].into_iter().find(|areas| !areas.is_empty()).unwrap_or(&picture.subjects)
}

fn input_of(event: &KeyboardEvent) -> Option<Input> {
    Some(match (event.key().as_str(), event.shift_key()) {
        ("+" | "=", _) => Input::Zoom(ZOOM_STEP),
        ("-", _) => Input::Zoom(1.0 / ZOOM_STEP),
        ("f" | "F", _) => Input::Fit,
        ("ArrowLeft", true) => Input::Pan(PAN_STEP, 0.0),
        ("ArrowRight", true) => Input::Pan(-PAN_STEP, 0.0),
        ("ArrowUp", true) => Input::Pan(0.0, PAN_STEP),
        ("ArrowDown", true) => Input::Pan(0.0, -PAN_STEP),
        _ => return None,
    })
}

fn target_of(event: &Event) -> Option<Target> {
    let element: Element = event.target_dyn_into()?;
    let number = |name| element.get_attribute(name)?.parse::<u32>().ok();
    let edge = || Some(Target::Edge(NodeId(number("data-user")?), number("data-slot")?));
    number("data-node").map(|node| Target::Node(NodeId(node))).or_else(edge)
}

fn point_of(event: &MouseEvent) -> (f64, f64) {
    (f64::from(event.client_x()), f64::from(event.client_y()))
}

fn box_key(node: NodeId) -> tidepool_layout::PieceKey {
    (Layer::Boxes, [node.0, 0, 0])
}

impl Canvas {
    fn observe(&mut self, ctx: &Context<Self>) {
        let Some(frame) = self.frame.cast::<Element>() else { return };
        let (wheeled, resized) = (ctx.link().clone(), ctx.link().clone());
        let on_wheel = move |event: &Event| {
            event.prevent_default();
            wheeled.send_message(Input::Wheel(event.clone().unchecked_into()));
        };
        self.listeners.push(EventListener::new_with_options(
            &frame,
            "wheel",
            EventListenerOptions::enable_prevent_default(),
            on_wheel,
        ));
        let on_resize = Closure::<dyn Fn()>::new(move || resized.send_message(Input::Resize));
        if let Ok(observer) = ResizeObserver::new(on_resize.as_ref().unchecked_ref()) {
            observer.observe(&frame);
            self.observer = Some((observer, on_resize));
        }
    }

    fn measure(&mut self) {
        if let Some(frame) = self.frame.cast::<Element>() {
            (self.camera.width, self.camera.height) =
                (f64::from(frame.client_width()), f64::from(frame.client_height()));
        }
    }

    /// Brings the page in line with the camera and, if it is `new` or the camera has left what is there, the picture.
    fn show(&mut self, picture: &Picture, motion: Motion, new: bool) {
        let Some(svg) = self.svg.cast::<Element>() else { return };
        let Camera { x, y, zoom, .. } = self.camera;
        let sight = self.camera.sight();
        let last_sight = std::mem::replace(&mut self.sight, sight);
        let glides = motion == Motion::Glide && last_sight.meets(sight);
        let left_stock = self.stocked.union(sight) != self.stocked;
        if new || left_stock {
            if left_stock || self.stocked.height() > 4 * sight.height() {
                // A step may be followed by one elsewhere, but panning goes on.
                let passed = if glides { sight.union(last_sight) } else { sight };
                self.stocked = passed.grown(if new { 1 } else { sight.height() / STOCK_SHARE });
            }
            let (stocked, whole) = (self.stocked, picture.pieces.len() <= SMALL);
            let needed = |piece| if whole { Some(Cow::Borrowed(piece)) } else { Piece::within(piece, stocked) };
            let pieces = Vec::from_iter(picture.pieces.iter().filter_map(needed));
            self.patcher.patch(&svg, pieces.iter().map(Cow::as_ref), new && glides);
        }
        let manner = match motion {
            Motion::Glide if glides => " gliding",
            Motion::Slide => " moving",
            _ => "",
        };
        _ = svg.set_attribute("class", &format!("picture{manner}{}", if zoom < FAR { " far" } else { "" }));
        _ = svg.set_attribute(
            "style",
            &format!("transform:translate({}px,{}px) scale({}%)", x as i64, y as i64, zoom * 100.0),
        );
    }

    fn press(&mut self, event: &PointerEvent) {
        if event.button() > 1 {
            return;
        }
        self.frame.cast::<Element>().inspect(|frame| _ = frame.set_pointer_capture(event.pointer_id()));
        self.pointers.push((event.pointer_id(), point_of(event)));
        let target = target_of(event);
        let held = match target {
            // A finger on a box means to pan.
            Some(Target::Node(node)) if event.pointer_type() == "mouse" => {
                self.patcher.place_of(box_key(node)).map(|at| (node, at))
            }
            _ => None,
        };
        self.press = Some(Press { target, origin: point_of(event), held, moved: self.pointers.len() > 1 });
    }

    fn slide(&mut self, event: &PointerEvent, props: &Props) {
        let now = point_of(event);
        let at = self.pointers.iter().position(|&(id, _)| id == event.pointer_id());
        let (Some(at), Some(press)) = (at, &mut self.press) else {
            let target = target_of(event);
            if std::mem::replace(&mut self.pointed, target) != target {
                props.on_gesture.emit(Gesture::Point(target));
            }
            return;
        };
        press.moved |= (now.0 - press.origin.0).hypot(now.1 - press.origin.1) > SLOP;
        if !press.moved {
            return;
        }
        let last = std::mem::replace(&mut self.pointers[at].1, now);
        match (self.pointers.iter().find(|&&(id, _)| id != event.pointer_id()), press.held) {
            (Some(&(_, other)), _) => {
                let spread = |point: (f64, f64)| (point.0 - other.0).hypot(point.1 - other.1).max(1.0);
                self.camera.pan((now.0 - last.0) / 2.0, (now.1 - last.1) / 2.0);
                self.zoom_at_client(spread(now) / spread(last), ((now.0 + other.0) / 2.0, (now.1 + other.1) / 2.0));
            }
            (None, Some((node, (x, y)))) => {
                let (right, down) = press.travel(now, self.camera.zoom);
                self.svg.cast::<Element>().inspect(|svg| _ = svg.class_list().remove_1("gliding"));
                self.patcher.displace(box_key(node), (x + right, y + down));
            }
            (None, None) => self.camera.pan(now.0 - last.0, now.1 - last.1),
        }
    }

    fn release(&mut self, event: &PointerEvent, props: &Props) {
        self.pointers.retain(|&(id, _)| id != event.pointer_id());
        let Some(press) = self.press.take_if(|_| self.pointers.is_empty()) else { return };
        match press.held {
            _ if !press.moved && event.type_() == "pointerup" => {
                self.clicked = press.target;
                props
                    .on_gesture
                    .emit(Gesture::Click(press.target, event.shift_key() || event.ctrl_key() || event.meta_key()));
            }
            Some((node, _)) => {
                self.steered = true;
                props.on_gesture.emit(Gesture::Drag(node, press.travel(point_of(event), self.camera.zoom)));
            }
            None => {}
        }
    }

    /// The wheel scrolls; with Ctrl, which is also how a touchpad reports a pinch, it zooms.
    fn wheel(&mut self, event: &WheelEvent) {
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
        let (right, down) = (event.delta_x() * unit, event.delta_y() * unit);
        match (event.ctrl_key() || event.meta_key(), event.shift_key()) {
            (true, _) => self.zoom_at_client((-down.clamp(-25.0, 25.0) / 100.0).exp(), point_of(event)),
            (false, true) => self.camera.pan(-right - down, 0.0),
            (false, false) => self.camera.pan(-right, -down),
        }
    }

    fn zoom_at_client(&mut self, factor: f64, (x, y): (f64, f64)) {
        if let Some(frame) = self.frame.cast::<Element>().map(|frame| frame.get_bounding_client_rect()) {
            self.camera.zoom_at(factor, x - frame.left(), y - frame.top());
        }
    }
}

impl Press {
    /// How far the pointer has come, in the picture's units.
    fn travel(&self, now: (f64, f64), zoom: f64) -> (i32, i32) {
        (((now.0 - self.origin.0) / zoom) as i32, ((now.1 - self.origin.1) / zoom) as i32)
    }
}
