//! The trace viewer.
#![allow(dead_code)]

use std::rc::Rc;

use tidepool_trace::{Finding, NodeId, StepId, Trace, ViewState};
use yew::prelude::*;

pub const SHORTCUTS: &[(&str, &str)] = &[];

#[derive(Clone)]
pub struct Run {
    pub trace: Rc<Trace>,
    pub finding: Option<Rc<Finding>>,
    pub label: AttrValue,
}

impl PartialEq for Run {
    fn eq(&self, other: &Run) -> bool {
        Rc::ptr_eq(&self.trace, &other.trace)
    }
}

#[derive(Clone, PartialEq)]
pub struct SourceSpot {
    pub method: Option<String>,
    pub line: u32,
    pub bci: Option<i32>,
}

#[derive(Clone, PartialEq)]
pub struct Rewire {
    pub step: StepId,
    pub node: NodeId,
    pub slot: u32,
    pub to: Option<NodeId>,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub run: Run,
    pub view: Rc<ViewState>,
    pub on_view: Callback<ViewState>,
    #[prop_or_default]
    pub other: Option<Run>,
    #[prop_or_default]
    pub can_compare: bool,
    #[prop_or_default]
    pub source_focus: Option<SourceSpot>,
    #[prop_or_default]
    pub on_source: Callback<Vec<SourceSpot>>,
    #[prop_or_default]
    pub values: Option<Rc<Vec<(NodeId, String)>>>,
    #[prop_or_default]
    pub on_rewire: Option<Callback<Rewire>>,
    #[prop_or_default]
    pub special: Vec<(AttrValue, Html)>,
    #[prop_or_default]
    pub bare: bool,
}

#[component]
pub fn Viewer(props: &Props) -> Html {
    let _ = crate::splitter::Side::Right;
    html! { <p>{ props.run.trace.steps.len() }{ " steps" }</p> }
}
