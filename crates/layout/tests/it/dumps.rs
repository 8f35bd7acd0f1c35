//! Pictures of what a real VM dumped.

use std::fs::File;

use tidepool_igv::Piece;
use tidepool_layout::{Layer, Markup, Rect, export_svg};
use tidepool_trace::query::{Graph, Schedule};
use tidepool_trace::{Chain, Filters, Finding, Mode, NodeId, Scope, State, StepId, Trace, ViewState};

use crate::{assert_sound, film};

fn dump(name: &str) -> Trace {
    let file = File::open(format!("{}/../../tests/reference/{name}.xml.gz", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut pieces = Vec::new();
    tidepool_igv::read(file, &mut |piece| pieces.push(piece)).unwrap();
    let Piece::Method(method) = pieces.remove(0) else { panic!("{name} starts with no method") };
    method.trace
}

/// The whole graph after a step, with no changes marked.
fn still(step: u32, filters: Filters) -> ViewState {
    ViewState {
        step: Some(StepId(step)),
        since: Some(StepId(step)),
        scope: Scope::Whole,
        filters,
        ..ViewState::default()
    }
}

#[test]
fn show_all_shows_all_and_the_default_shows_far_less() {
    let trace = dump("base-mismatch/crash");
    let cards = |filters| film(&trace, None, &still(4, filters), [4])[0].1.placed().0.shapes.len();
    assert_eq!(cards(Filters::show_all()), 220);
    assert!(cards(Filters::default()) < 110);
    let svg = export_svg(&trace, None, &still(4, Filters::default()));
    assert!(svg.contains("509</tspan> AddP") && svg.contains(" trap<") && !svg.contains("CallStaticJava"));
    assert!(!svg.contains("var(") && !svg.contains("light-dark"));
}

#[test]
fn only_back_edges_run_upwards_and_control_runs_straight() {
    let trace = dump("programs/Nested");
    let (_, easel) = &film(&trace, None, &still(1, Filters::default()), [1])[0];
    let (diagram, layout) = easel.placed();
    assert!(diagram.links.iter().all(|link| link.back || !layout.route(link).upward));
    assert_eq!(diagram.links.iter().filter(|link| link.back && link.spine).count(), 2);
    let spine: Vec<_> = diagram.links.iter().filter(|link| link.spine && !link.back).collect();
    let straight = spine.iter().filter(|link| layout.route(link).points.len() == 2).count();
    assert!(straight * 10 >= spine.len() * 8, "{straight} of {}", spine.len());
}

#[test]
fn a_wire_that_is_cut_to_an_area_keeps_its_course_there() {
    let (picture, _) = &film(&dump("base-mismatch/crash"), None, &still(4, Filters::show_all()), [4])[0];
    let (bounds, mut shortened) = (picture.bounds(), 0);
    let point = |(x, y)| Rect::sized(x, y, 0, 0);
    for top in (bounds.top..bounds.bottom).step_by(170) {
        let band = Rect::sized(bounds.left, top, bounds.width(), 200);
        for piece in &picture.pieces {
            let Markup::Wire(whole, _) = &piece.markup else { continue };
            let mut seen = whole.points.windows(2).filter(|ends| point(ends[0]).union(point(ends[1])).meets(band));
            let Some(Markup::Wire(cut, _)) = piece.within(band).map(|piece| piece.markup.clone()) else {
                assert_eq!(seen.next(), None);
                continue;
            };
            assert!(seen.all(|ends| cut.points.windows(2).any(|kept| kept == ends)));
            let path = cut.path();
            assert!(whole.path().contains(&path[path.find('V').unwrap()..]), "{path} curves in another way");
            shortened += usize::from(cut.points.len() < whole.points.len());
        }
    }
    assert!(shortened > 100, "{shortened}");
}

#[test]
fn wires_that_share_a_trunk_draw_all_of_it_between_them() {
    let (picture, easel) = &film(&dump("programs/Wide"), None, &still(2, Filters::show_all()), [2])[0];
    let (diagram, layout) = easel.placed();
    let drawn = Vec::from_iter(picture.pieces.iter().filter_map(|piece| match &piece.markup {
        Markup::Wire(route, _) => Some(route),
        Markup::Text(_) => None,
    }));
    let mut shortened = 0;
    for (link, own) in diagram.links.iter().zip(&drawn) {
        let whole = layout.route(link);
        assert_eq!(own.points.last(), whole.points.last());
        if **own == whole {
            continue;
        }
        shortened += 1;
        let trunk = diagram.links.iter().zip(&drawn).filter(|(other, _)| other.net == link.net);
        let runs = Vec::from_iter(trunk.flat_map(|(_, route)| route.points.chunks(2)));
        for run in whole.points.chunks(2) {
            let is_drawn = |y: i32| runs.iter().any(|it| it[0].0 == run[0].0 && (it[0].1..=it[1].1).contains(&y));
            assert!((run[0].1..=run[1].1).step_by(8).all(is_drawn), "{link:?} has a gap in {run:?}");
        }
    }
    assert!(shortened > 100, "{shortened}");
}

#[test]
fn every_phase_draws_in_every_view() {
    for trace in ["base-mismatch/crash", "programs/Caught", "programs/Nested"].map(dump) {
        for mode in [Mode::Graph, Mode::Blocks, Mode::Dominators] {
            let frames =
                film(&trace, None, &ViewState { mode, ..ViewState::default() }, 0..trace.steps.len().min(8) as u32);
            assert!(frames.iter().all(|(picture, _)| !picture.pieces.is_empty()));
        }
    }
}

#[test]
fn a_real_graph_schedules_with_no_complaint_and_its_loops_are_framed() {
    let trace = dump("programs/Nested");
    let state = State::after(&trace, StepId(1));
    let schedule = Schedule::new(&Graph::new(&trace, &state));
    assert_eq!(schedule.misplaced, []);
    assert_eq!(
        schedule.blocks.iter().map(|block| block.nodes.len()).sum::<usize>(),
        state.alive().count() - 1,
        "all but the root"
    );
    let (picture, _) = &film(&trace, None, &ViewState { mode: Mode::Blocks, ..still(1, Filters::default()) }, [1])[0];
    let frames: Vec<_> =
        picture.pieces.iter().filter(|piece| piece.key.0 == Layer::Frames).map(|piece| piece.area).collect();
    assert!(matches!(frames[..], [outer, inner] if outer != inner && outer.union(inner) == outer));
}

#[test]
fn chains_meet_at_the_real_lca() {
    let trace = dump("programs/Diamond");
    let chain = |name: &str, nodes: [u32; 3]| Chain { name: name.to_owned(), nodes: nodes.map(NodeId).to_vec() };
    let finding =
        Finding { chains: vec![chain("early", [3, 4, 5]), chain("wrong LCA", [3, 6, 7])], ..Finding::default() };
    let svg = export_svg(&trace, Some(&finding), &ViewState { mode: Mode::Chains, ..still(0, Filters::default()) });
    let labels =
        [">real LCA<", ">idom[0]<", ">early<", ">wrong LCA<", "class=\"wire"].map(|label| svg.matches(label).count());
    assert_eq!(labels, [1, 2, 1, 1, 4]);
}

#[test]
fn markup_in_names_stays_text() {
    let mut trace = dump("programs/Diamond");
    trace.kinds.iter_mut().for_each(|kind| kind.name = "<b>&\0".to_owned());
    trace.texts.iter_mut().for_each(|text| *text = "<b>".to_owned());
    trace.rules[0].name = "<b>".to_owned();
    for mode in [Mode::Graph, Mode::Blocks, Mode::Dominators] {
        let svg = export_svg(&trace, None, &ViewState { mode, ..ViewState::default() });
        assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains('\0'));
    }
}

#[test]
fn a_dragged_node_moves_alone() {
    let trace = dump("programs/Nested");
    let (_, before) = film(&trace, None, &still(1, Filters::default()), [1]).remove(0);
    let mut after = before.clone();
    after.drag(NodeId(before.placed().0.shapes[5].key), (90, 170));
    assert_sound(after.placed());
    let (old, new) = (&before.placed().1.spots, &after.placed().1.spots);
    assert_eq!((0..old.len()).filter(|&at| old[at] != new[at]).collect::<Vec<_>>(), [5]);
    assert_eq!(new[5].row, old[5].row + 2);
}
