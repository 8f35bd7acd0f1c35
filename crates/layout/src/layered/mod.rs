//! A layered layout for boxes with ports. It knows nothing of compilers.
//!
//! Boxes sit in rows. The links that leave one port share a trunk, which passes each row in a lane of its own and
//! bends only in the gaps between rows, so no link runs through a box.

mod order;
mod place;
mod rank;
mod route;
mod rows;
mod update;

use rustc_hash::FxHashMap;

pub use route::Route;
pub use update::Hold;

pub const BOX_HEIGHT: i32 = 32;
/// How far labels on ports stick out above and below a box.
pub const OVERHANG: i32 = 8;
pub const ROW_PITCH: i32 = 80;
const BOX_GAP: i32 = 22;
const LANE_GAP: i32 = 9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub shapes: Vec<Shape>,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    /// The same from one diagram to the next.
    pub key: u32,
    pub width: i32,
    /// Whether it may move to suit its new links.
    pub touched: bool,
    /// Whether it belongs right below its inputs, however far away its users are.
    pub floats_up: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    /// Positions in `Diagram::shapes`.
    pub from: usize,
    pub to: usize,
    /// The ports, measured from the left of each box.
    pub from_x: i32,
    pub to_x: i32,
    /// Names the port that the link leaves, the same from one diagram to the next.
    pub net: u32,
    /// Known to close a cycle, so it is free to run upwards.
    pub back: bool,
    /// To be kept straight before all others.
    pub spine: bool,
    /// Whether its end belongs right below its start, as a Phi belongs below its Region.
    pub tight: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub row: i32,
    pub left: i32,
    pub width: i32,
}

impl Spot {
    pub fn top(self) -> i32 {
        self.row * ROW_PITCH
    }
}

/// A net, and whether this is its trunk for the links that run upwards.
type TrunkKey = (u32, bool);

#[derive(Clone, Debug, Default, PartialEq)]
struct Trunk {
    first_row: i32,
    lanes: Vec<i32>,
}

impl Trunk {
    fn lane(&self, row: i32) -> Option<i32> {
        self.lanes.get(usize::try_from(row - self.first_row).ok()?).copied()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// By position in `Diagram::shapes`.
    pub spots: Vec<Spot>,
    by_key: FxHashMap<u32, usize>,
    trunks: FxHashMap<TrunkKey, Trunk>,
    /// Where shapes stood that have left since the last fresh layout, so that stepping back puts them there again.
    departed: FxHashMap<u32, Spot>,
}

impl Layout {
    /// Lays the diagram out from scratch.
    pub fn new(diagram: &Diagram) -> Layout {
        let ranks = rank::rank(diagram);
        let mut rows = rows::Rows::new(diagram, &ranks);
        order::untangle(&mut rows);
        let lefts = place::place(&rows);
        let spot = |(at, shape): (usize, &Shape)| Spot {
            row: ranks[at],
            left: lefts[at] + rows.items[at].margin,
            width: shape.width,
        };
        Layout::routed(diagram, diagram.shapes.iter().enumerate().map(spot).collect(), &rows.trunks(&lefts))
    }

    /// Lays out the next diagram, leaving the shapes that both have where they are, for as long as that stays readable.
    pub fn next(&self, diagram: &Diagram, hold: Hold) -> Layout {
        update::update(self, diagram, hold)
    }

    pub fn spot(&self, key: u32) -> Option<Spot> {
        self.by_key.get(&key).map(|&at| self.spots[at])
    }

    /// Moves one shape of the layout's own diagram to the free place nearest to a point.
    pub fn drag(&self, diagram: &Diagram, key: u32, left: i32, top: i32) -> Layout {
        let mut spots = self.spots.clone();
        if let Some(&dragged) = self.by_key.get(&key) {
            let mut floor = route::Floor::default();
            (0..spots.len()).filter(|&at| at != dragged).for_each(|at| floor.take_box(spots[at]));
            let row = (top + ROW_PITCH / 2).div_euclid(ROW_PITCH);
            spots[dragged] = floor.nearest_box(Spot { row, left, ..spots[dragged] });
        }
        Layout { departed: self.departed.clone(), ..Layout::routed(diagram, spots, &self.trunks) }
    }

    pub fn route(&self, link: &Link) -> Route {
        self.route_from(link, i32::MIN)
    }

    /// The route without the rows above `first_row`. That of a link that runs upwards is always whole.
    pub fn route_from(&self, link: &Link, first_row: i32) -> Route {
        let (from, to) = (self.spots[link.from], self.spots[link.to]);
        Route::new(link, from, to, self.trunks.get(&(link.net, self.runs_upward(link))), first_row)
    }

    pub fn runs_upward(&self, link: &Link) -> bool {
        self.spots[link.to].row <= self.spots[link.from].row
    }

    fn routed(diagram: &Diagram, spots: Vec<Spot>, hints: &FxHashMap<TrunkKey, Trunk>) -> Layout {
        let by_key = diagram.shapes.iter().enumerate().map(|(at, shape)| (shape.key, at)).collect();
        let trunks = route::lay_trunks(diagram, &spots, hints);
        Layout { spots, by_key, trunks, departed: FxHashMap::default() }
    }
}

/// The links of each trunk, in the order of the diagram.
fn bundles(diagram: &Diagram, row: impl Fn(usize) -> i32) -> Vec<(TrunkKey, Vec<&Link>)> {
    let mut known = FxHashMap::default();
    let mut bundles: Vec<(TrunkKey, Vec<&Link>)> = Vec::new();
    for link in &diagram.links {
        let key = (link.net, row(link.to) <= row(link.from));
        let at = *known.entry(key).or_insert(bundles.len());
        if at == bundles.len() {
            bundles.push((key, Vec::new()));
        }
        bundles[at].1.push(link);
    }
    bundles
}
