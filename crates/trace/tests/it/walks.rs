use tidepool_trace::query::{Graph, Walk};
use tidepool_trace::{NodeId, State, StepId};

use crate::sketch::nested_loops;

fn walk(start: u32, distance: u32, target: Option<u32>, options: &str) -> Vec<(u32, u32)> {
    let trace = nested_loops().trace();
    let state = State::after(&trace, StepId(0));
    let found =
        options.parse::<Walk>().unwrap().run(&Graph::new(&trace, &state), NodeId(start), distance, target.map(NodeId));
    found.into_iter().map(|(far, node)| (far, node.0)).collect()
}

#[test]
fn neighbourhoods_keep_to_their_categories() {
    assert_eq!(walk(22, 1, None, ""), [(0, 22), (1, 10), (1, 21)]);
    assert_eq!(walk(22, 9, None, "-d"), [(0, 22), (1, 10), (1, 23)]);
    assert_eq!(walk(10, 9, None, "dC"), [(0, 10), (1, 2), (1, 20), (1, 22), (2, 21)]);
    assert!("dz".parse::<Walk>().unwrap_err().to_string().starts_with("'z' is not an option"));
}

#[test]
fn paths_and_cycles() {
    assert_eq!(walk(9, 9, Some(20), ""), [(0, 9), (1, 23), (2, 20)]);
    assert_eq!(walk(23, 3, Some(20), "dA"), [(0, 23), (1, 20), (1, 22), (2, 10), (2, 21)]);
    assert_eq!(walk(10, 9, Some(10), "d"), [(0, 10), (1, 22), (2, 10)]);
    assert_eq!(walk(20, 9, Some(9), "+"), []);
}

#[test]
fn a_dump_line_has_the_real_spacing() {
    let trace = nested_loops().trace();
    let state = State::after(&trace, StepId(0));
    assert_eq!(Graph::new(&trace, &state).dump(NodeId(22)), " 22  AddI  === _  10  21  [[ 3  6  10  23 ]] ");
}
