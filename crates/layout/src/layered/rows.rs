//! The diagram cut at every row: boxes and lanes, joined by segments that cross one gap each.

use rustc_hash::FxHashMap;

use super::{Diagram, LANE_GAP, Trunk, TrunkKey, bundles};

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub row: usize,
    /// 0 for a lane. A box's width includes its margins.
    pub width: i32,
    /// Room on each side for a link to turn back.
    pub margin: i32,
    /// The segments to the row above, and those to the row below.
    pub sides: [Vec<Segment>; 2],
}

pub const UP: usize = 0;
pub const DOWN: usize = 1;

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub other: usize,
    pub own_x: i32,
    pub other_x: i32,
    /// How many links run along it.
    pub links: u32,
    pub spine: bool,
}

pub struct Rows {
    /// The shapes in the diagram's order, then the lanes.
    pub items: Vec<Item>,
    /// The items of each row, from the left.
    pub rows: Vec<Vec<usize>>,
    lanes: Vec<(TrunkKey, std::ops::Range<usize>)>,
}

impl Rows {
    pub fn new(diagram: &Diagram, ranks: &[i32]) -> Rows {
        let item =
            |(shape, &row): (&super::Shape, &i32)| Item { row: row as usize, width: shape.width, ..Item::default() };
        let items = diagram.shapes.iter().zip(ranks).map(item).collect();
        let count = ranks.iter().max().map_or(0, |&last| last as usize + 1);
        let mut rows = Rows { items, rows: vec![Vec::new(); count], lanes: Vec::new() };
        for link in diagram.links.iter().filter(|link| ranks[link.to] <= ranks[link.from]) {
            for end in [link.from, link.to] {
                rows.items[end].margin = LANE_GAP;
                rows.items[end].width = diagram.shapes[end].width + 2 * LANE_GAP;
            }
        }
        for (key, links) in bundles(diagram, |shape| ranks[shape]) {
            rows.add_trunk(key, &links);
        }
        rows
    }

    fn add_trunk(&mut self, key: TrunkKey, links: &[&super::Link]) {
        let (upward, source) = (key.1, links[0].from);
        let row = self.items[source].row;
        let mut spans: Vec<usize> = links.iter().map(|link| self.items[link.to].row.abs_diff(row)).collect();
        spans.sort_unstable();
        let spine = !upward && links.iter().any(|link| link.spine);
        let (first, side) = (self.items.len(), if upward { UP } else { DOWN });
        let start = (source, links[0].from_x + self.items[source].margin);
        let stop = |distance: usize| if distance == 0 { start } else { (first + distance - 1, 0) };
        for distance in 1..spans[spans.len() - 1] {
            // Most items are lanes, and most lanes have one segment on each side.
            let sides = [Vec::with_capacity(1), Vec::with_capacity(1)];
            self.items.push(Item {
                row: if upward { row - distance } else { row + distance },
                sides,
                ..Item::default()
            });
            let passing = spans.len() - spans.partition_point(|&span| span <= distance);
            self.join(stop(distance - 1), side, stop(distance), passing as u32, spine);
        }
        for link in links {
            let end = (link.to, link.to_x + self.items[link.to].margin);
            if let Some(distance) = self.items[link.to].row.abs_diff(row).checked_sub(1) {
                self.join(stop(distance), side, end, 1, link.spine && !upward);
            }
        }
        self.lanes.push((key, first..self.items.len()));
    }

    fn join(&mut self, (a, a_x): (usize, i32), side: usize, (b, b_x): (usize, i32), links: u32, spine: bool) {
        self.items[a].sides[side].push(Segment { other: b, own_x: a_x, other_x: b_x, links, spine });
        self.items[b].sides[1 - side].push(Segment { other: a, own_x: b_x, other_x: a_x, links, spine });
    }

    pub fn trunks(&self, lefts: &[i32]) -> FxHashMap<TrunkKey, Trunk> {
        let trunk = |(key, items): &(TrunkKey, std::ops::Range<usize>)| {
            let mut lanes = lefts[items.clone()].to_vec();
            if key.1 {
                lanes.reverse();
            }
            let first_row = items.clone().map(|item| self.items[item].row).min()? as i32;
            Some((*key, Trunk { first_row, lanes }))
        };
        self.lanes.iter().filter_map(trunk).collect()
    }
}
