//! A picture as keyed pieces of SVG. The page patches the pieces that changed; a file is all of them in a row.

pub mod blocks;
pub mod graph;
mod marks;

use std::borrow::Cow;
use std::fmt::{self, Write};

pub use marks::Marks;
use tidepool_trace::NodeId;

use crate::layered::Route;

/// The page loads this same sheet.
const STYLES: &str = include_str!("picture.css");

/// A wire is cut only at every so many of its points, so that a small move of the camera leaves most wires as they are.
/// The number is even because each pair of points is a straight run, and the runs shape the curves between them.
const CUT_EVERY: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn sized(left: i32, top: i32, width: i32, height: i32) -> Rect {
        Rect { left, top, right: left + width, bottom: top + height }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: i32) -> Rect {
        Rect { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn meets(self, other: Rect) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }
}

/// From the back to the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    Frames,
    Wires,
    Boxes,
}

/// The same from one picture to the next.
pub type PieceKey = (Layer, [u32; 3]);

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub key: PieceKey,
    /// Where the markup's origin goes.
    pub at: (i32, i32),
    pub area: Rect,
    pub class: String,
    pub markup: Markup,
}

/// Elements that stand for a node carry `data-node`; those for an edge, `data-user` and `data-slot`.
#[derive(Clone, Debug, PartialEq)]
pub enum Markup {
    Text(String),
    /// With the user and slot of its edge. Most wires of a large picture are out of sight, and never written out.
    Wire(Route, Option<(NodeId, u32)>),
}

impl fmt::Display for Markup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Markup::Text(text) => f.write_str(text),
            Markup::Wire(route, edge) => graph::write_wire(f, route, *edge),
        }
    }
}

impl Piece {
    /// As much of the piece as is needed to draw `area`, if any is. A browser works through the whole of a path
    /// for each tile that it paints, so a long wire is cut down to the stretch that passes through the area.
    pub fn within(&self, area: Rect) -> Option<Cow<'_, Piece>> {
        if !self.area.meets(area) {
            return None;
        }
        let Markup::Wire(route, edge) = &self.markup else { return Some(Cow::Borrowed(self)) };
        let point = |(x, y): (i32, i32)| Rect::sized(x, y, 0, 0);
        let passes = |ends: &[(i32, i32)]| point(ends[0]).union(point(ends[1])).grown(22).meets(area);
        let (first, last) = (route.points.windows(2).position(passes)?, route.points.windows(2).rposition(passes)?);
        let end = (last + 2).next_multiple_of(CUT_EVERY).min(route.points.len());
        let stretch = &route.points[first / CUT_EVERY * CUT_EVERY..end];
        if stretch.len() == route.points.len() {
            return Some(Cow::Borrowed(self));
        }
        let markup = Markup::Wire(Route { points: stretch.to_vec(), upward: route.upward }, *edge);
        Some(Cow::Owned(Piece { markup, class: self.class.clone(), ..*self }))
    }

    pub fn transform(&self) -> String {
        format!("translate({} {})", self.at.0, self.at.1)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, r#"<g class="{}""#, self.class)?;
        if self.key.0 == Layer::Boxes {
            write!(f, r#" transform="{}""#, self.transform())?;
        }
        write!(f, ">{}</g>", self.markup)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// In the order of their layers.
    pub pieces: Vec<Piece>,
    /// Where the nodes are that the step is about, the foremost first.
    pub subjects: Vec<Rect>,
    pub selection: Vec<Rect>,
    /// Where the selected and the coloured nodes are.
    pub marked: Vec<Rect>,
    /// How many of the graph's nodes show, and how many it has.
    pub census: (usize, usize),
}

impl Picture {
    pub fn bounds(&self) -> Rect {
        self.pieces.iter().map(|piece| piece.area).reduce(Rect::union).unwrap_or_default()
    }

    /// Where to begin reading: the topmost box, preferably one that control passes through.
    pub fn entrance(&self) -> Rect {
        let boxes = self.pieces.iter().filter(|piece| piece.key.0 == Layer::Boxes);
        boxes
            .min_by_key(|piece| (!piece.class.contains("control"), piece.area.top))
            .map(|it| it.area)
            .unwrap_or_default()
    }

    /// A file of its own, in the light colours.
    pub fn to_svg(&self, title: &str) -> String {
        let frame = self.bounds().grown(20);
        let (x, y, width, height) = (frame.left, frame.top, frame.width(), frame.height());
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}">"#
        );
        _ = write!(svg, "<title>{}</title><style>{}</style>", Escaped(title), light_styles());
        _ = writeln!(svg, r#"<rect class="paper" x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
        self.pieces.iter().for_each(|piece| _ = writeln!(svg, "{piece}"));
        svg + "</svg>\n"
    }
}

/// Image viewers know neither CSS variables nor `light-dark()`, so the colours are filled in.
fn light_styles() -> String {
    let (palette, rules) = STYLES.split_once('}').unwrap_or_default();
    let colours = palette.lines().filter_map(|line| line.trim().split_once(": light-dark("));
    colours.fold(rules.to_owned(), |rules, (name, both)| {
        rules.replace(&format!("var({name})"), both.split(',').next().unwrap_or_default())
    })
}

/// Text that stays text in XML.
pub(crate) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => f.write_char('\u{fffd}'),
            _ => f.write_char(letter),
        })
    }
}
