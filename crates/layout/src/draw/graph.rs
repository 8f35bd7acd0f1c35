//! Draws a scene where its layout says.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use tidepool_trace::NodeId;
use tidepool_trace::query::Change;

use super::{Escaped, Layer, Marks, Markup, Picture, Piece, Rect};
use crate::layered::{BOX_HEIGHT, Layout, OVERHANG, Route, Spot};
use crate::scene::{marked, shorten, subjects};
use crate::{Card, Chip, Moment, Port, Scene, Wire, category_name, change_name};

/// A wire is drawn for at least this many rows above its end, which is more than a screen holds when it can be read.
const OWN_ROWS: i32 = 16;

pub fn draw(moment: &Moment, scene: &Scene, layout: &Layout, marks: &Marks) -> Picture {
    let wires = draw_wires(&scene.wires, layout, marks);
    let cards = scene.cards.iter().zip(&layout.spots).map(|(card, &spot)| draw_card(card, spot, marks));
    let mut shown: Vec<(NodeId, usize)> = scene.nodes().collect();
    shown.sort_unstable();
    shown.dedup_by_key(|&mut (node, _)| node);
    let areas = |nodes: &[NodeId]| {
        let card_of = |node| shown.binary_search_by_key(node, |&(node, _)| node).ok().map(|at| shown[at].1);
        let mut seen = BTreeSet::new();
        nodes.iter().filter_map(card_of).filter(|&at| seen.insert(at)).map(|at| area(layout.spots[at])).collect()
    };
    Picture {
        pieces: wires.chain(cards).collect(),
        subjects: areas(&subjects(moment)),
        selection: areas(&moment.view.selected),
        marked: areas(&marked(moment)),
        census: (shown.iter().filter(|&&(node, _)| moment.diff.after.node(node).alive).count(), scene.total),
    }
}

fn area(spot: Spot) -> Rect {
    Rect::sized(spot.left, spot.top(), spot.width, BOX_HEIGHT).grown(OVERHANG + 4)
}

fn draw_wires<'a>(wires: &'a [Wire], layout: &'a Layout, marks: &Marks) -> impl Iterator<Item = Piece> + use<'a> {
    let classes = Vec::from_iter(wires.iter().map(|wire| class_of(wire, layout, marks)));
    let first_rows = first_rows(wires, &classes, layout);
    wires
        .iter()
        .zip(classes)
        .zip(first_rows)
        .map(|((wire, class), first_row)| draw_wire(wire, layout.route_from(&wire.link, first_row), class))
}

/// The row from which each wire has to be drawn. A thousand wires may share one trunk, and to draw each from the top
/// would draw that trunk a thousand times. So a long wire starts where the last one that looks the same has branched off.
fn first_rows(wires: &[Wire], classes: &[String], layout: &Layout) -> Vec<i32> {
    let (start, end) =
        (|at: usize| layout.spots[wires[at].link.from].row, |at: usize| layout.spots[wires[at].link.to].row);
    let look = |at: usize| (wires[at].link.net, &classes[at]);
    let mut long = Vec::from_iter((0..wires.len()).filter(|&at| end(at) - start(at) > OWN_ROWS));
    long.sort_by_key(|&at| (look(at), end(at)));
    let mut first_rows = vec![i32::MIN; wires.len()];
    for pair in long.windows(2).filter(|pair| look(pair[0]) == look(pair[1])) {
        first_rows[pair[1]] = (end(pair[0]) - 1).min(end(pair[1]) - OWN_ROWS);
    }
    first_rows
}

fn class_of(wire: &Wire, layout: &Layout, marks: &Marks) -> String {
    let is_upward = layout.runs_upward(&wire.link);
    let mut class = ["wire ", category_name(wire.category)].concat();
    let extras = [
        wire.change.map(change_name),
        (wire.category == tidepool_trace::Category::Control && !wire.link.spine && !is_upward && wire.slot.is_some())
            .then_some("pin"),
        (marks.selected.contains(&wire.source) || marks.selected.contains(&wire.user)).then_some("selected"),
        (marks.blamed.contains(&wire.source) && marks.blamed.contains(&wire.user)).then_some("blamed"),
    ];
    extras.into_iter().flatten().for_each(|name| _ = write!(class, " {name}"));
    class
}

fn draw_wire(wire: &Wire, route: Route, class: String) -> Piece {
    let points = route.points.iter().map(|&(x, y)| Rect::sized(x, y, 0, 0));
    Piece {
        key: (Layer::Wires, [wire.user.0, wire.slot.unwrap_or(0), wire.source.0]),
        at: (0, 0),
        area: points.reduce(Rect::union).unwrap_or_default().grown(if route.upward { 22 } else { 4 }),
        class,
        markup: Markup::Wire(route, wire.slot.map(|slot| (wire.user, slot))),
    }
}

pub fn write_wire(out: &mut impl Write, route: &Route, edge: Option<(NodeId, u32)>) -> fmt::Result {
    let path = route.path();
    if let Some((user, slot)) = edge {
        write!(out, r#"<path class="halo" data-user="{}" data-slot="{slot}" d="{path}"/>"#, user.0)?;
    }
    write!(out, r#"<path class="line" d="{path}"/>"#)?;
    // Arrowheads on the climb say which way a back edge runs.
    for run in route.points.windows(2).filter(|run| run[0].0 == run[1].0 && run[1].1 < run[0].1) {
        write!(out, r#"<path class="arrow" d="M{} {}l5 10h-10z"/>"#, run[0].0, (run[0].1 + run[1].1) / 2 - 5)?;
    }
    Ok(())
}

fn draw_card(card: &Card, spot: Spot, marks: &Marks) -> Piece {
    let (width, radius) = (card.width, if card.control { 3 } else { 12 });
    let class = marks.classes(&format!("node {}", category_name(card.category)), card.node, card.change);
    let mut markup = String::with_capacity(400);
    if class.matches(' ').count() > 1 {
        let (ring, outer) = (BOX_HEIGHT + 8, radius + 4);
        _ = write!(markup, r#"<rect class="ring" x="-4" y="-4" width="{}" height="{ring}" rx="{outer}"/>"#, width + 8);
    }
    _ = write!(
        markup,
        r#"<rect class="body" data-node="{}" width="{width}" height="{BOX_HEIGHT}" rx="{radius}"/><text x="10" y="20"><tspan class="number">{}</tspan> {}"#,
        card.node.0,
        card.number,
        Escaped(&card.kind)
    );
    if !card.label.is_empty() {
        _ = write!(markup, r#" <tspan class="label">{}</tspan>"#, Escaped(&card.label));
    }
    markup.push_str("</text>");
    card.inputs.iter().for_each(|port| draw_port(&mut markup, port, 0, marks));
    card.outputs.iter().for_each(|port| draw_port(&mut markup, port, BOX_HEIGHT, marks));
    if let Some(change) = card.change {
        let sign = match change {
            Change::Added => "M-3 0h6M0-3v6",
            Change::Changed => "M-3.5 1q1.7-4 3.5-1t3.5-1",
            Change::Removed => "M-2.5-2.5l5 5m0-5l-5 5",
        };
        let y = BOX_HEIGHT / 2;
        _ = write!(
            markup,
            r#"<g class="badge" transform="translate({} {y})"><circle r="6.5"/><path d="{sign}"/></g>"#,
            width + 1
        );
    }
    let mut area = area(spot);
    if let Some(value) = value_of(card, marks) {
        let (pill, y) = (Chip::width_of(&value), BOX_HEIGHT + OVERHANG + 1);
        let left = card.outputs.first().map_or(0, |port| port.x + 6);
        _ = write!(
            markup,
            r#"<g class="value"><rect x="{left}" y="{y}" width="{pill}" height="15" rx="3"/><text x="{}" y="{}">{}</text></g>"#,
            left + pill / 2,
            y + 11,
            Escaped(&value)
        );
        area = area.union(Rect::sized(spot.left + left, spot.top() + y, pill, 15));
    }
    Piece {
        key: (Layer::Boxes, [card.node.0, 0, 0]),
        at: (spot.left, spot.top()),
        area,
        class,
        markup: Markup::Text(markup),
    }
}

/// The card's own value, or else that of a node folded into it.
fn value_of(card: &Card, marks: &Marks) -> Option<String> {
    let folded = card.outputs.iter().filter_map(|port| Some(port.chip.as_ref()?.node));
    let value = std::iter::once(card.node).chain(folded).find_map(|node| marks.values.get(&node))?;
    Some(format!("= {}", shorten(value, 22)))
}

fn draw_port(markup: &mut String, port: &Port, y: i32, marks: &Marks) {
    let (x, category) = (port.x, port.category.map_or("unset", category_name));
    if port.loose {
        let reach = if port.chip.is_some() { 17 } else { 12 };
        _ = write!(markup, r#"<path class="stub {category}" d="M{x} {y}v{}"/>"#, if y == 0 { -reach } else { reach });
    }
    let Some(chip) = &port.chip else {
        _ = write!(markup, r#"<circle class="port {category}" cx="{x}" cy="{y}" r="2.5"/>"#);
        return;
    };
    let (width, top) = (chip.width(), if y == 0 { -OVERHANG } else { y + OVERHANG - 14 });
    _ = write!(
        markup,
        r#"<g class="{}"><rect data-node="{}" x="{}" y="{top}" width="{width}" height="14" rx="4"/><text x="{x}" y="{}">{}</text></g>"#,
        marks.classes(&format!("token {category}"), chip.node, chip.change),
        chip.node.0,
        x - width / 2,
        top + 10,
        Escaped(&chip.text)
    );
}
