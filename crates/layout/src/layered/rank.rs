//! Gives each shape a row, so that links run down and trunks stay short.

use rustc_hash::FxHashMap;

use super::Diagram;

/// With no more lanes than this for each shape, a picture is narrow enough as it is.
const FEW_LANES: u64 = 2;

/// The diagram without the links that close cycles.
pub struct Dag {
    /// Every shape, after all that lead to it.
    pub order: Vec<usize>,
    pub above: Vec<Vec<usize>>,
    pub below: Vec<Vec<usize>>,
}

impl Dag {
    pub fn new(diagram: &Diagram) -> Dag {
        Dag::of(sources_of(diagram))
    }

    /// As `new`, but the start of a tight link also comes after all else that leads to the link's end.
    fn in_step(diagram: &Diagram) -> Dag {
        let mut above = sources_of(diagram);
        for link in diagram.links.iter().filter(|link| link.tight && !link.back) {
            let others = Vec::from_iter(above[link.to].iter().copied().filter(|&other| other != link.from));
            above[link.from].extend(others);
        }
        Dag::of(above)
    }

    fn of(mut above: Vec<Vec<usize>>) -> Dag {
        let count = above.len();
        let mut position = vec![usize::MAX; count];
        let mut seen = vec![false; count];
        let mut order = Vec::with_capacity(count);
        let mut stack: Vec<(usize, bool)> = (0..count).rev().map(|shape| (shape, false)).collect();
        while let Some((shape, ready)) = stack.pop() {
            if ready {
                position[shape] = order.len();
                order.push(shape);
            } else if !std::mem::replace(&mut seen[shape], true) {
                stack.push((shape, true));
                stack.extend(above[shape].iter().map(|&from| (from, false)));
            }
        }
        let mut below = vec![Vec::new(); count];
        for (shape, sources) in above.iter_mut().enumerate() {
            sources.retain(|&from| position[from] < position[shape]);
            sources.sort_unstable();
            sources.dedup();
            sources.iter().for_each(|&from| below[from].push(shape));
        }
        Dag { order, above, below }
    }
}

fn sources_of(diagram: &Diagram) -> Vec<Vec<usize>> {
    let mut sources = vec![Vec::new(); diagram.shapes.len()];
    for link in diagram.links.iter().filter(|link| !link.back) {
        sources[link.to].push(link.from);
    }
    sources
}

/// Where data takes more rows than the control beside it, control runs ahead, further with each loop of a long method.
/// Every Region then has a long way down to its Phis, and the lanes grow with the square of the method's length.
/// Letting each Region wait for the inputs of its Phis prevents that. It costs rows, so it is done only where it pays.
pub fn rank(diagram: &Diagram) -> Vec<i32> {
    let free = rank_by(diagram, &Dag::new(diagram));
    let free_lanes = lanes(diagram, &free);
    if free_lanes <= FEW_LANES * diagram.shapes.len() as u64 {
        return free;
    }
    let in_step = rank_by(diagram, &Dag::in_step(diagram));
    // In a broken graph, waiting may close a cycle, and a link then has to run upwards.
    let uphill =
        |rows: &[i32]| diagram.links.iter().filter(|link| !link.back && rows[link.to] <= rows[link.from]).count();
    let pays = 4 * lanes(diagram, &in_step) < 3 * free_lanes && uphill(&in_step) <= uphill(&free);
    if pays { in_step } else { free }
}

/// How many rows all trunks together pass.
fn lanes(diagram: &Diagram, rows: &[i32]) -> u64 {
    let mut passed = FxHashMap::<_, u32>::default();
    for link in &diagram.links {
        let (from, to) = (rows[link.from], rows[link.to]);
        let longest = passed.entry((link.net, to <= from)).or_default();
        *longest = from.abs_diff(to).saturating_sub(1).max(*longest);
    }
    passed.into_values().map(u64::from).sum()
}

fn rank_by(diagram: &Diagram, dag: &Dag) -> Vec<i32> {
    let mut rows = vec![0; diagram.shapes.len()];
    let highest = |rows: &[i32], shape: usize| dag.above[shape].iter().map(|&from| rows[from] + 1).max();
    for &shape in &dag.order {
        rows[shape] = highest(&rows, shape).unwrap_or(0);
    }
    // Everything sinks towards its users; then what would lengthen more trunks than it shortens rises again.
    for &shape in dag.order.iter().rev() {
        rows[shape] = dag.below[shape].iter().map(|&to| rows[to] - 1).min().unwrap_or(rows[shape]);
    }
    let deepest: Vec<[(i32, usize); 2]> = dag.below.iter().map(|users| two_deepest(users, &rows)).collect();
    for &shape in &dag.order {
        let Some(highest) = highest(&rows, shape) else { continue };
        // Below this row the shape alone keeps the source's trunk going.
        let shared_until = |&from: &usize| deepest[from][usize::from(deepest[from][0].1 == shape)].0;
        let mut ends: Vec<i32> = dag.above[shape].iter().map(shared_until).collect();
        ends.sort_unstable();
        if dag.below[shape].is_empty() || diagram.shapes[shape].floats_up {
            rows[shape] = highest;
        } else if let Some(&best) = ends.get(1) {
            rows[shape] = best.min(rows[shape]).max(highest);
        }
    }
    let mut used = rows.clone();
    used.sort_unstable();
    used.dedup();
    rows.iter().map(|row| used.partition_point(|other| other < row) as i32).collect()
}

fn two_deepest(users: &[usize], rows: &[i32]) -> [(i32, usize); 2] {
    users.iter().fold([(0, usize::MAX); 2], |[first, second], &user| match (rows[user], user) {
        own if own.0 > first.0 => [own, first],
        own if own.0 > second.0 => [first, own],
        _ => [first, second],
    })
}
