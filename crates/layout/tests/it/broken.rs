//! Any graph draws: random roles, wired at random, with cycles, dangling edges and no start.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tidepool_trace::{
    Category, Colour, Event, Face, Filters, Kind, Mode, NodeId, Recorder, Role, Scope, Step, Trace, ViewState,
};

use crate::film;

const ROLES: [Role; 13] = {
    use Role::*;
    [Root, Start, Merge, LoopHead, Phi, Branch, Projection, Parameter, Constant, Condition, Effect, Exit, Value]
};
const CATEGORIES: [Category; 4] = [Category::Control, Category::Control, Category::Data, Category::Memory];

/// Each edit is a choice of what to do, and three numbers to do it with.
fn trace_of(steps: &[Vec<(u8, [usize; 3])>]) -> Trace {
    let mut recorder = Recorder::default();
    let mut nodes: Vec<Option<Vec<Option<NodeId>>>> = Vec::new();
    for edits in steps {
        for &(what, [a, b, c]) in edits {
            let count = nodes.len();
            let node = NodeId((a % count.max(1)) as u32);
            match (what, nodes.get_mut(node.index()).and_then(Option::as_mut)) {
                (0..=6, Some(inputs)) => {
                    let (slot, new) = (b % inputs.len(), Some(NodeId((c % count) as u32)));
                    let old = std::mem::replace(&mut inputs[slot], new);
                    recorder.event(Event::SetInput { node, slot: slot as u32, old, new });
                }
                (7, Some(_)) => {
                    for (slot, old) in nodes[node.index()].take().into_iter().flatten().enumerate() {
                        recorder.event(Event::SetInput { node, slot: slot as u32, old, new: None });
                    }
                    recorder.event(Event::Kill { node });
                }
                _ => {
                    let (node, role, arity) = (NodeId(count as u32), ROLES[a % ROLES.len()], 1 + c % 4);
                    let name = format!("{role:?}");
                    let kind = recorder.kind(&name, || Kind { name: name.clone(), role, ..Kind::default() });
                    let (category, trap, state_from) = (CATEGORIES[b % 4], b % 11 == 0, (b % 5 == 0).then_some(2));
                    let face = Face { kind, number: node.0, category, trap, state_from, ..Face::default() };
                    recorder.create(node, face);
                    recorder.event(Event::Resize { node, old: 0, new: arity as u32 });
                    nodes.push(Some(vec![None; arity]));
                }
            }
        }
        let rule = recorder.rule("scramble", "", "");
        recorder.end_step(Step {
            rule,
            subject: nodes.len().checked_sub(1).map(|last| NodeId(last as u32)),
            ..Step::default()
        });
    }
    recorder.finish()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_graph_draws_soundly(
        steps in prop::collection::vec(prop::collection::vec((0..10u8, prop::array::uniform3(0..999usize)), 0..45), 1..6),
        picks in prop::array::uniform4(0..30u32),
    ) {
        let trace = trace_of(&steps);
        let [selected, extracted, hidden, painted] = picks.map(NodeId);
        let picked = ViewState {
            selected: vec![selected],
            extracted: vec![extracted, selected],
            hidden: vec![hidden],
            colours: vec![(painted, Colour::Sky)],
            ..ViewState::default()
        };
        let there_and_back = || (0..steps.len() as u32).chain([0]);
        for (mode, scope) in [(Mode::Graph, Scope::Step), (Mode::Graph, Scope::Extracted), (Mode::Blocks, Scope::Step), (Mode::Dominators, Scope::Step)] {
            film(&trace, None, &ViewState { mode, scope, ..picked.clone() }, there_and_back());
        }
        let everything = ViewState { scope: Scope::Whole, filters: Filters::show_all(), ..ViewState::default() };
        for (picture, _) in film(&trace, None, &everything, there_and_back()) {
            prop_assert_eq!(picture.census.0, picture.census.1);
        }
    }
}
