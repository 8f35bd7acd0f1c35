mod broken;
mod dumps;

use tidepool_layout::layered::{BOX_HEIGHT, Diagram, Layout, Link, Shape};
use tidepool_layout::{Easel, Marks, Moment, Picture, Rect, wind};
use tidepool_trace::query::{Diff, History};
use tidepool_trace::{Finding, StepId, Trace, ViewState};

/// Draws the steps in turn on one easel, as the page does, and holds every layout to the rules.
fn film(
    trace: &Trace,
    finding: Option<&Finding>,
    view: &ViewState,
    steps: impl IntoIterator<Item = u32>,
) -> Vec<(Picture, Easel)> {
    let (history, mut diff, mut easel) = (History::new(trace), Diff::new(trace), Easel::default());
    let frame = |step| {
        let view = &ViewState { step: Some(StepId(step)), ..view.fitted_to(trace) };
        let step = wind(&mut diff, trace, finding, view).unwrap();
        let moment = Moment { trace, history: &history, finding, view, step, diff: &diff };
        let picture = easel.draw(moment, &Marks::new(&moment));
        assert_sound(easel.placed());
        let keys: std::collections::BTreeSet<_> = picture.pieces.iter().map(|piece| piece.key).collect();
        assert_eq!(keys.len(), picture.pieces.len(), "two pieces share a key");
        (picture, easel.clone())
    };
    steps.into_iter().map(frame).collect()
}

/// In each stage, data takes three rows more than the control beside it.
#[test]
fn regions_stay_with_their_phis_however_long_the_method() {
    const STAGES: usize = 200;
    const SHAPES: usize = 5;
    let link = |from: usize, to| Link { from, to, net: from as u32, ..Link::default() };
    let mut diagram = Diagram::default();
    for region in (0..STAGES).map(|stage| SHAPES * stage) {
        let phi = region + 1;
        let shape = |at: usize| Shape { key: at as u32, width: 60, floats_up: at <= phi, ..Shape::default() };
        diagram.shapes.extend((region..region + SHAPES).map(shape));
        diagram.links.push(Link { tight: true, ..link(region, phi) });
        diagram.links.extend((phi + 1..region + SHAPES).map(|value| link(value - 1, value)));
        if region > 0 {
            diagram.links.extend([Link { spine: true, ..link(region - SHAPES, region) }, link(region - 1, phi)]);
        }
    }
    let layout = Layout::new(&diagram);
    assert_sound((&diagram, &layout));
    let mut tight = diagram.links.iter().filter(|link| link.tight);
    assert!(tight.all(|link| layout.spots[link.to].row == layout.spots[link.from].row + 1));
}

/// No boxes overlap, and every link runs from port to port without passing through a box.
fn assert_sound((diagram, layout): (&Diagram, &Layout)) {
    let boxes: Vec<Rect> = layout.spots.iter().map(|it| Rect::sized(it.left, it.top(), it.width, BOX_HEIGHT)).collect();
    for (at, area) in boxes.iter().enumerate() {
        assert!(!boxes[..at].iter().any(|other| other.meets(*area)), "{area:?} overlaps another box");
    }
    for link in &diagram.links {
        let (points, from, to) = (layout.route(link).points, boxes[link.from], boxes[link.to]);
        assert_eq!(points[0], (from.left + link.from_x, from.bottom));
        assert_eq!(points[points.len() - 1], (to.left + link.to_x, to.top));
        for pair in points.windows(2) {
            let swept = Rect::sized(pair[0].0, pair[0].1, 0, 0).union(Rect::sized(pair[1].0, pair[1].1, 0, 0));
            assert!(!boxes.iter().any(|area| area.meets(swept)), "{link:?} runs through a box at {swept:?}");
        }
    }
}
