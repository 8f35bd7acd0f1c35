//! Finds free lanes for trunks between boxes that already have their places, and turns them into paths.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{BOX_GAP, BOX_HEIGHT, Diagram, LANE_GAP, Link, OVERHANG, ROW_PITCH, Spot, Trunk, TrunkKey, bundles};

/// The stretches of each row that are taken, from the left.
#[derive(Default)]
pub struct Floor {
    rows: FxHashMap<i32, Vec<(i32, i32)>>,
}

impl Floor {
    fn take(&mut self, row: i32, left: i32, right: i32) {
        let taken = self.rows.entry(row).or_default();
        taken.insert(taken.partition_point(|other| other.0 < left), (left, right));
    }

    pub fn take_box(&mut self, spot: Spot) {
        self.take(spot.row, spot.left, spot.left + spot.width);
    }

    pub fn nearest_box(&self, wish: Spot) -> Spot {
        Spot { left: self.nearest(wish.row, wish.left, wish.width, BOX_GAP), ..wish }
    }

    fn nearest_lane(&self, row: i32, wish: i32) -> i32 {
        self.nearest(row, wish, 0, LANE_GAP)
    }

    /// The free left edge closest to `wish` for something `width` wide that keeps `gap` from everything.
    fn nearest(&self, row: i32, wish: i32, width: i32, gap: i32) -> i32 {
        let taken = self.rows.get(&row).map_or(&[][..], Vec::as_slice);
        let mut right = wish;
        for other in &taken[taken.partition_point(|other| other.1 + gap <= wish)..] {
            if right + width + gap <= other.0 {
                break;
            }
            right = other.1 + gap;
        }
        let mut left = wish;
        for other in taken[..taken.partition_point(|other| other.0 < wish + width + gap)].iter().rev() {
            if other.1 + gap <= left {
                break;
            }
            left = other.0 - gap - width;
        }
        if wish - left < right - wish { left } else { right }
    }
}

/// Every trunk keeps the lanes that `hints` gives it where they are still free, and finds the rest.
pub fn lay_trunks(diagram: &Diagram, spots: &[Spot], hints: &FxHashMap<TrunkKey, Trunk>) -> FxHashMap<TrunkKey, Trunk> {
    let mut floor = Floor::default();
    spots.iter().for_each(|&spot| floor.take_box(spot));
    let mut pending = Vec::new();
    for (key, links) in bundles(diagram, |shape| spots[shape].row) {
        let source = spots[links[0].from];
        let Some(furthest) = links.iter().max_by_key(|link| spots[link.to].row.abs_diff(source.row)) else { continue };
        let (start, end) = (source.left + furthest.from_x, spots[furthest.to].left + furthest.to_x);
        let last = spots[furthest.to].row;
        let (rows, ends) =
            if key.1 { (last..source.row + 1, [end, start]) } else { (source.row + 1..last, [start, end]) };
        let keep = |row| {
            let lane = hints.get(&key)?.lane(row).filter(|&lane| floor.nearest_lane(row, lane) == lane)?;
            floor.take(row, lane, lane);
            Some(lane)
        };
        pending.push((key, rows.start, rows.map(keep).collect::<Vec<_>>(), ends));
    }
    let complete = |(key, first_row, kept, ends): (TrunkKey, i32, Vec<Option<i32>>, [i32; 2])| {
        (key, Trunk { first_row, lanes: fill(&mut floor, first_row, &kept, ends) })
    };
    pending.into_iter().map(complete).collect()
}

/// Fills each run of missing lanes, as straight as the floor allows, in line with one of the run's two ends.
fn fill(floor: &mut Floor, first_row: i32, kept: &[Option<i32>], [top, bottom]: [i32; 2]) -> Vec<i32> {
    let mut lanes = Vec::with_capacity(kept.len());
    for run in kept.chunk_by(|a, b| a.is_some() == b.is_some()) {
        if run[0].is_some() {
            lanes.extend(run.iter().flatten());
            continue;
        }
        let rows = first_row + lanes.len() as i32..first_row + (lanes.len() + run.len()) as i32;
        let above = lanes.last().copied().unwrap_or(top);
        let below = kept.get(lanes.len() + run.len()).copied().flatten().unwrap_or(bottom);
        let follow = |mut x: i32| -> Vec<i32> {
            let step = |row| {
                x = floor.nearest_lane(row, x);
                x
            };
            rows.clone().map(step).collect()
        };
        let detour = |path: &Vec<i32>| {
            let bends: u32 = path.windows(2).map(|pair| 2 * pair[0].abs_diff(pair[1])).sum();
            // Joining a lane with a bend shows more than fanning out from a port does.
            let joins = [!lanes.is_empty(), lanes.len() + run.len() < kept.len()].map(|joins| 1 + u32::from(joins));
            bends + joins[0] * above.abs_diff(path[0]) + joins[1] * below.abs_diff(path[path.len() - 1])
        };
        let tries = [follow(above), follow(below)];
        // Starting where a try ended up avoids the bends that took it there.
        let straightened = [follow(tries[0][run.len() - 1]), follow(tries[1][run.len() - 1])];
        let best = tries.into_iter().chain(straightened).min_by_key(detour).unwrap_or_default();
        rows.zip(&best).for_each(|(row, &lane)| floor.take(row, lane, lane));
        lanes.extend(best);
    }
    lanes
}

/// A link's way from port to port. Points with one x are joined by a line, points with one y by a U-turn, and others
/// by an S-curve.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub points: Vec<(i32, i32)>,
    pub upward: bool,
}

impl Route {
    pub(super) fn new(link: &Link, from: Spot, to: Spot, trunk: Option<&Trunk>, first_row: i32) -> Route {
        let above = |row| row * ROW_PITCH - OVERHANG;
        let below = |row| row * ROW_PITCH + BOX_HEIGHT + OVERHANG;
        let (start, end) = (from.left + link.from_x, to.left + link.to_x);
        let lane = |row| trunk.and_then(|trunk| trunk.lane(row)).unwrap_or(start);
        let mut route = Route { points: Vec::with_capacity(6), upward: to.row <= from.row };
        if route.upward || first_row <= from.row {
            route.run(start, from.top() + BOX_HEIGHT, below(from.row));
        }
        if route.upward {
            (to.row..=from.row).rev().for_each(|row| route.run(lane(row), below(row), above(row)));
        } else {
            (first_row.max(from.row + 1)..to.row).for_each(|row| route.run(lane(row), above(row), below(row)));
        }
        route.run(end, above(to.row), to.top());
        route
    }

    fn run(&mut self, x: i32, from: i32, to: i32) {
        match self.points.last_mut() {
            Some(last) if last.0 == x => last.1 = to,
            _ => self.points.extend([(x, from), (x, to)]),
        }
    }

    /// The route as the `d` of an SVG path.
    pub fn path(&self) -> String {
        let mut path = format!("M{} {}", self.points[0].0, self.points[0].1);
        for triple in std::iter::once(&self.points[..2]).chain(self.points.windows(3)) {
            let ((x0, y0), (x1, y1)) = (triple[triple.len() - 2], triple[triple.len() - 1]);
            if x0 == x1 {
                _ = write!(path, "V{y1}");
            } else if y0 == y1 {
                let turn = y0 + (y0 - triple[0].1).signum() * (10 + (x1 - x0).abs() / 8).min(28);
                _ = write!(path, "C{x0} {turn} {x1} {turn} {x1} {y1}");
            } else {
                let bend = (y1 - y0) * 3 / 5;
                _ = write!(path, "C{x0} {} {x1} {} {x1} {y1}", y0 + bend, y1 - bend);
            }
        }
        path
    }
}
