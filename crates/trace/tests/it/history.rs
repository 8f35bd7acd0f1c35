use tidepool_trace::query::{Change, Diff, History, Hit, Life, counterpart, parting_step, search};
use tidepool_trace::{Event, Face, NodeId, State, StepId, Trace};

use crate::sketch::{NONE, Sketch, ids};

/// Step 1 clones 2 as 4; step 2 replaces 4 by a new 5 and queues its user; step 3 folds 5 into the constant.
fn story(folds: bool) -> Trace {
    let mut sketch = Sketch::default();
    sketch.node(0, "ConI", &[]).node(1, "LoadI", &[]).node(2, "AddI", &[NONE, 1, 0]).node(3, "Return", &[NONE, 2]);
    sketch.step("parse", NONE);
    sketch.recorder.end_phase("Parsing", true);
    sketch.node(4, "AddI", &[NONE, 1, 0]).set(3, 1, 4).recorder.node_info(NodeId(4)).cloned_from = Some(NodeId(2));
    sketch.step("peel", NONE);
    sketch.node(5, "SubI", &[NONE, 1, 0]).event(Event::Replace { node: NodeId(4), by: NodeId(5) }).set(3, 1, 5).kill(4);
    sketch.event(Event::Enqueue { node: NodeId(3), cause: Some(NodeId(4)) }).step("add-to-sub", 4);
    let by = if folds { 0 } else { 1 };
    sketch.event(Event::Replace { node: NodeId(5), by: NodeId(by) }).set(3, 1, by).kill(5).step("fold", 5);
    sketch.recorder.end_phase("Iter GVN", true);
    sketch.trace()
}

#[test]
fn an_edge_knows_the_step_that_set_it() {
    let trace = story(true);
    let history = History::new(&trace);
    let setters: Vec<_> = (0..4).map(|at| history.setter(&trace, NodeId(3), 1, StepId(at)).unwrap().0).collect();
    assert_eq!(setters, [0, 1, 2, 3]);
    assert_eq!(history.setter(&trace, NodeId(2), 1, StepId(3)), Some(StepId(0)));
    assert_eq!(history.life(&trace, NodeId(4)), Some(Life { born: StepId(1), died: Some(StepId(2)) }));
    assert_eq!(history.queued(&trace, NodeId(3), StepId(3)), Some((StepId(2), Some(NodeId(4)))));
    assert_eq!(history.queued(&trace, NodeId(3), StepId(1)), None);
    assert_eq!(history.life(&trace, NodeId(99)), None);
}

#[test]
fn marks_follow_clones_and_replacements_but_not_into_constants() {
    let history = History::new(&story(true));
    let family = |at| history.family(&ids(&[2]), StepId(at)).into_iter().collect::<Vec<_>>();
    assert_eq!([family(0), family(1), family(3)], [ids(&[2]), ids(&[2, 4]), ids(&[2, 4, 5])]);
    let colours = history.follow([(NodeId(2), "yellow"), (NodeId(4), "orange")], StepId(3));
    assert_eq!((colours[&NodeId(2)], colours[&NodeId(5)]), ("yellow", "orange"));
}

#[test]
fn a_diff_holds_net_changes_in_either_direction() {
    let trace = story(true);
    let mut diff = Diff::new(&trace);
    let mut changes = |since: Option<u32>, step| {
        diff.seek(&trace, since.map(StepId), StepId(step));
        diff.changes.iter().map(|(node, &change)| (node.0, change)).collect::<Vec<_>>()
    };
    assert_eq!(changes(None, 2), [(3, Change::Changed), (4, Change::Removed), (5, Change::Added)]);
    assert_eq!(changes(Some(0), 3), [(3, Change::Changed)]);
    assert_eq!(changes(Some(2), 1), [(3, Change::Changed), (4, Change::Added), (5, Change::Removed)]);
    assert_eq!(changes(None, 0).len(), 4);
    assert_eq!(changes(Some(1), 1), []);
}

#[test]
fn renumbering_is_no_change() {
    let mut sketch = Sketch::default();
    let first = sketch.node(7, "LoadI", &[]).step("parse", NONE);
    let old = State::after(&sketch.trace(), first).node(NodeId(7)).face;
    let step = sketch.set_face(NodeId(7), old, Face { number: 1, ..old }).step("renumber", NONE);
    let trace = sketch.trace();
    let mut diff = Diff::new(&trace);
    diff.seek(&trace, None, step);
    assert!(diff.changes.is_empty());
    assert_eq!(search(&trace, "1"), [Hit::Node(NodeId(7), step)]);
}

#[test]
fn two_runs_part_at_their_first_different_edit() {
    let (a, b) = (story(true), story(false));
    assert_eq!(parting_step(&a, &a), None);
    assert_eq!(parting_step(&a, &b), Some(StepId(3)));
    let mut short = a.clone();
    short.steps.truncate(2);
    short.phases[1].steps_end = 2;
    assert_eq!(parting_step(&a, &short), Some(StepId(2)));
    assert_eq!(counterpart(&a, &short, StepId(3)), Some(StepId(1)));
}

#[test]
fn search_covers_every_step() {
    let trace = story(true);
    let node = |id, step| Hit::Node(NodeId(id), StepId(step));
    assert_eq!(search(&trace, "4"), [node(4, 1), Hit::Step(StepId(2))]);
    assert_eq!(search(&trace, "kind=subi"), [node(5, 2), Hit::Step(StepId(3))]);
    assert_eq!(search(&trace, "AddI to-sub"), [Hit::Step(StepId(2))]);
    assert_eq!(search(&trace, "gvn"), [Hit::Phase(1)]);
    assert_eq!(search(&trace, "  "), []);
}
