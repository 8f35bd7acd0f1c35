//! Fits a changed diagram into the previous layout.

use super::rank::Dag;
use super::route::Floor;
use super::{Diagram, Layout, ROW_PITCH, Spot};

/// With no more new shapes than this, their neighbours say enough about where they belong.
const FEW: usize = 6;
/// In pixels of link length: what a link costs that runs upwards for want of a row, and what moving a shape does.
const UPHILL: i64 = 900;
const MOVE: i64 = 1200;

pub fn update(previous: &Layout, diagram: &Diagram) -> Layout {
    let old: Vec<Option<Spot>> = diagram.shapes.iter().map(|shape| previous.spot(shape.key)).collect();
    let known: Vec<Option<Spot>> = diagram
        .shapes
        .iter()
        .zip(&old)
        .map(|(shape, old)| old.or(previous.departed.get(&shape.key).copied()))
        .collect();
    if known.iter().all(Option::is_none) {
        return Layout::new(diagram);
    }
    let strangers = known.iter().filter(|spot| spot.is_none()).count();
    let mut fresh = (strangers > FEW).then(|| overlay(Layout::new(diagram), &known));
    let guide = |at: usize| known[at].or(fresh.as_ref().map(|fresh| fresh.spots[at]));
    let wishes: Vec<Option<Spot>> = (0..old.len()).map(guide).collect();

    let dag = Dag::new(diagram);
    let spots = arrange(diagram, &assign_rows(diagram, &dag, &old, &wishes), &old, &wishes);
    let price = MOVE * (0..old.len()).filter(|&at| old[at].is_some() && !diagram.shapes[at].touched).count() as i64;
    let untidiness = cost(diagram, &spots);
    if untidiness > price {
        let uphill = diagram.links.iter().filter(|link| !link.back && spots[link.to].row <= spots[link.from].row);
        if fresh.is_none() && uphill.count() as i64 * UPHILL > price {
            fresh = Some(overlay(Layout::new(diagram), &known));
        }
        if let Some(fresh) = fresh.filter(|fresh| cost(diagram, &fresh.spots) + price < untidiness) {
            return fresh;
        }
    }
    let mut departed = previous.departed.clone();
    departed.extend(previous.by_key.iter().map(|(&key, &at)| (key, previous.spots[at])));
    Layout { departed, ..Layout::routed(diagram, spots, &previous.trunks) }
}

fn cost(diagram: &Diagram, spots: &[Spot]) -> i64 {
    let of_link = |link: &super::Link| {
        let (from, to) = (spots[link.from], spots[link.to]);
        let length = (from.left + link.from_x - to.left - link.to_x).abs() + (to.row - from.row).abs() * ROW_PITCH;
        i64::from(length) + if !link.back && to.row <= from.row { UPHILL } else { 0 }
    };
    diagram.links.iter().map(of_link).sum()
}

/// Shifts a fresh layout to lie over the old one.
fn overlay(mut fresh: Layout, old: &[Option<Spot>]) -> Layout {
    let shift = |(new, old): (&Spot, &Option<Spot>)| old.map(|old| (old.row - new.row, old.left - new.left));
    let mut shifts: Vec<(i32, i32)> = fresh.spots.iter().zip(old).filter_map(shift).collect();
    shifts.sort_unstable();
    let (rows, x) = shifts.get(shifts.len() / 2).copied().unwrap_or_default();
    for spot in &mut fresh.spots {
        (spot.row, spot.left) = (spot.row + rows, spot.left + x);
    }
    for trunk in fresh.trunks.values_mut() {
        trunk.first_row += rows;
        trunk.lanes.iter_mut().for_each(|lane| *lane += x);
    }
    fresh
}

/// Untouched shapes keep their rows. The others take the row they wish for, within what their links allow.
fn assign_rows(diagram: &Diagram, dag: &Dag, old: &[Option<Spot>], wishes: &[Option<Spot>]) -> Vec<i32> {
    let pinned = |at: usize| old[at].filter(|_| !diagram.shapes[at].touched).map(|spot| spot.row);
    let mut lowest: Vec<Option<i32>> = vec![None; old.len()];
    let mut near_users: Vec<Option<i32>> = vec![None; old.len()];
    for &at in dag.order.iter().rev() {
        let above_users = |rows: &[Option<i32>]| dag.below[at].iter().filter_map(|&to| Some(rows[to]? - 1)).min();
        lowest[at] = pinned(at).or(above_users(&lowest));
        near_users[at] = wishes[at].map(|spot| spot.row).or(above_users(&near_users));
    }
    let mut rows = vec![0; old.len()];
    for &at in &dag.order {
        let highest = dag.above[at].iter().map(|&from| rows[from] + 1).max();
        let wish = near_users[at].or(highest).unwrap_or(0);
        rows[at] = match (pinned(at), old[at], highest, lowest[at]) {
            (Some(row), ..) => row,
            (_, Some(old), Some(highest), Some(lowest)) if highest > lowest => old.row,
            (.., highest, lowest) => wish.min(lowest.unwrap_or(wish)).max(highest.unwrap_or(i32::MIN)),
        };
    }
    rows
}

/// Shapes that stay as they were go first, and the others fit in around them, in line with their placed neighbours.
fn arrange(diagram: &Diagram, rows: &[i32], old: &[Option<Spot>], wishes: &[Option<Spot>]) -> Vec<Spot> {
    let mut neighbours = vec![Vec::new(); rows.len()];
    for link in &diagram.links {
        neighbours[link.to].push((link.from, link.from_x - link.to_x, link.spine));
        neighbours[link.from].push((link.to, link.to_x - link.from_x, link.spine));
    }
    let stays = |at: usize| old[at].is_some_and(|old| old.row == rows[at] && old.width >= diagram.shapes[at].width);
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_key(|&at| (!stays(at), old[at].is_none(), wishes[at].is_none(), diagram.shapes[at].touched));

    let mut floor = Floor::default();
    let mut spots: Vec<Option<Spot>> = vec![None; rows.len()];
    for at in order {
        let beside = || {
            let placed = neighbours[at].iter().filter_map(|&(other, offset, spine)| {
                spots[other].map(|spot| (!spine, spot.row.abs_diff(rows[at]), spot.left + offset))
            });
            placed.min().map_or(0, |(.., left)| left)
        };
        let left = wishes[at].map_or_else(beside, |spot| spot.left);
        let spot = floor.nearest_box(Spot { row: rows[at], left, width: diagram.shapes[at].width });
        floor.take_box(spot);
        spots[at] = Some(spot);
    }
    spots.into_iter().flatten().collect()
}
