//! Turns the editor's changes into steps of a trace. Steps are counted even when nothing is recorded.

use rustc_hash::FxHashMap;
use tidepool_trace::{Event, Face, Kind, NodeId, NodeInfo, Position, Recorder, Step, StepId, Text, Trace};

use super::{Graph, Ir, Node, SiteId};
use crate::Memo;
use crate::report::{Fact, Note, Subject};
use crate::types::Ty;

/// The author of a step.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// Stable and kebab-case.
    pub name: &'static str,
    /// The HotSpot function.
    pub imitates: &'static str,
    pub about: &'static str,
}

impl Label {
    pub const fn new(name: &'static str, imitates: &'static str, about: &'static str) -> Label {
        Label { name, imitates, about }
    }
}

/// Sees the graph after each step, with the step's author.
pub type Observer<'a> = &'a mut dyn FnMut(&Ir, StepId, &Label);

pub(super) struct Journal<'a> {
    steps: u32,
    /// Whether the graph has changed since the last step.
    dirty: bool,
    record: Option<Box<Record>>,
    observer: Option<Observer<'a>>,
}

#[derive(Default)]
struct Record {
    recorder: Recorder,
    pending: Vec<Event>,
    reason: String,
    /// What the trace last showed of each node.
    faces: Vec<Option<Face>>,
    restyled: Vec<Node>,
    positions: FxHashMap<SiteId, Option<Position>>,
    types: FxHashMap<Ty, Text>,
    notes: Vec<Note>,
}

/// A point between changes, at which a step can be ended afterwards.
pub(crate) struct Mark {
    events: usize,
    dirty: bool,
    reason: String,
}

/// The start of some changes that may be taken back.
pub(crate) struct Trial {
    events: usize,
    dirty: bool,
    first_new: usize,
}

impl<'a> Journal<'a> {
    pub fn new(record: bool, observer: Option<Observer<'a>>) -> Journal<'a> {
        Journal { steps: 0, dirty: false, record: record.then(Box::default), observer }
    }

    /// Whether nobody will see the steps.
    pub fn is_unseen(&self) -> bool {
        self.record.is_none() && self.observer.is_none()
    }

    pub fn skip(&mut self, steps: u32) {
        (self.steps, self.dirty) = (steps, false);
    }

    #[inline]
    pub fn changed(&mut self, event: Event) {
        self.dirty = true;
        self.aside(event);
    }

    /// An event that does not make a step by itself.
    #[inline]
    fn aside(&mut self, event: Event) {
        if let Some(record) = &mut self.record {
            record.pending.push(event);
        }
    }

    pub fn created(&mut self, node: Node, inputs: &[Node]) {
        self.dirty = true;
        let Some(record) = &mut self.record else { return };
        record.faces.resize(node.index() + 1, None);
        let node = NodeId::from(node);
        record.pending.push(Event::Create { node, face: Default::default() });
        record.pending.push(Event::Resize { node, old: 0, new: inputs.len() as u32 });
        for (slot, &input) in (0..).zip(inputs).filter(|(_, input)| input.is_some()) {
            record.pending.push(Event::SetInput { node, slot, old: None, new: Some(input.into()) });
        }
    }

    pub fn restyle(&mut self, node: Node) {
        self.dirty = true;
        if let Some(record) = self.record.as_mut().filter(|record| record.faces[node.index()].is_some()) {
            record.restyled.push(node);
        }
    }

    /// Takes the face of a node that is about to die before it was ever shown.
    pub fn settle_face(&mut self, ir: &Ir, node: Node) {
        if let Some(record) = &mut self.record {
            record.first_face(ir, node);
        }
    }
}

impl Record {
    fn first_face(&mut self, ir: &Ir, node: Node) -> Face {
        if let Some(face) = self.faces[node.index()] {
            return face;
        }
        let position = self.position(ir, ir.site(node));
        let declared = ir.declared_type(node).map_or(Text::default(), |ty| self.recorder.text(&ir.source_type(ty)));
        let cloned_from = ir.cloned_from(node).some().map(NodeId::from);
        let info = self.recorder.node_info(node.into());
        *info = NodeInfo { position, cloned_from, declared, has_receiver: ir.has_receiver(node), ..*info };
        cloned_from.into_iter().for_each(|original| self.hand_down_name(original, node.into()));
        let face = self.face(ir, node);
        *self.faces[node.index()].insert(face)
    }

    fn hand_down_name(&mut self, from: NodeId, to: NodeId) {
        let name = self.recorder.node_info(from).variable;
        self.name(to, name);
    }

    fn name(&mut self, node: NodeId, name: Text) {
        let info = self.recorder.node_info(node);
        if info.variable == Text::default() {
            info.variable = name;
        }
    }

    fn face(&mut self, ir: &Ir, node: Node) -> Face {
        let (op, name, ty) = (ir.op(node), ir.name(node), ir.ty(node));
        let kind = self.recorder.kind(name, || Kind {
            name: name.into(),
            role: op.role(),
            slots: op.slot_names().into_iter().map(Into::into).collect(),
            about: op.about().into(),
        });
        Face {
            kind,
            number: node.number(),
            category: ir.category(node),
            label: self.recorder.text(&ir.label(node)),
            detail: self.recorder.text(&ir.detail(node)),
            ty: *self.types.entry(ty).or_insert_with(|| self.recorder.text(&ty.text(ir.program))),
            state_from: ir.call(node).filter(|call| !call.frames.is_empty()).map(|call| call.state_from),
            trap: ir.trap_reason(node).is_some(),
        }
    }

    fn position(&mut self, ir: &Ir, site: SiteId) -> Option<Position> {
        *self.positions.entry(site).or_insert_with(|| {
            let innermost = ir.inline_chain(site).next()?;
            Some(Position {
                method: self.recorder.text(&ir.short_name(innermost.method)),
                bci: innermost.bci,
                line: ir.source_line(site),
                chain: self.recorder.text(&ir.site_text(site)),
            })
        })
    }

    /// Makes a step of the first `events` pending events.
    fn flush(&mut self, ir: &Ir, events: usize, step: Step) {
        let mut pending = std::mem::take(&mut self.pending);
        for event in pending.drain(..events) {
            if let Event::Create { node, .. } = event {
                let face = self.first_face(ir, node.into());
                self.recorder.create(node, face);
            } else {
                if let Event::Replace { node, by } = event {
                    self.hand_down_name(node, by);
                }
                self.recorder.event(event);
            }
        }
        self.pending = pending;
        if self.pending.is_empty() {
            self.flush_faces(ir);
        }
        self.recorder.end_step(step);
    }

    fn flush_faces(&mut self, ir: &Ir) {
        let mut restyled = std::mem::take(&mut self.restyled);
        restyled.sort_unstable();
        restyled.dedup();
        for node in restyled.into_iter().filter(|&node| ir.is_alive(node)) {
            let new = self.face(ir, node);
            if let Some(old) = self.faces[node.index()].replace(new).filter(|&old| old != new) {
                self.recorder.set_face(node.into(), old, new);
            }
        }
    }
}

/// The rules that only clear away what another has made dead, or pass on what it has found out.
const BOOKKEEPING: &str = "remove-unused remove-dead-nodes remove-dead-control fold-to-top narrow-type shuffle-worklist tidy-up \
    survey-loops region-drop-dead-paths region-single-path region-unreachable phi-drop-dead-inputs phi-dead-cycle \
    root-drop-dead-exits mergemem-flatten mergemem-no-slices access-past-mergemem phi-past-mergemem phi-same-as-all-memory";

const UNNAMED: Label = Label::new("tidy-up", "Compile::Optimize", "Small changes at the end of a phase.");

impl<'a> Graph<'a> {
    /// Gives the reason for the step that is being made. `reason` runs only when recording, and is ignored in a
    /// rule that another rule set off.
    pub fn because(&mut self, reason: impl FnOnce(&Ir) -> String) {
        let nested = self.gvn.is_nested();
        let (ir, journal) = self.ir_and_journal();
        if let Some(record) = journal.record.as_mut().filter(|_| !nested) {
            record.reason = reason(ir);
        }
    }

    /// Makes one step of all changes since the last, if there are any. `subject` is the node that the step is about
    /// and `result` what stands for it now; either may be `NONE`.
    pub fn step(&mut self, label: &Label, subject: Node, result: Node) {
        if self.journal.dirty {
            self.remark(label, subject, result);
        } else if let Some(record) = &mut self.journal.record {
            record.reason.clear();
        }
    }

    /// A step even if nothing changed, for a decision worth showing.
    pub fn remark(&mut self, label: &Label, subject: Node, result: Node) {
        let events = self.journal.record.as_ref().map_or(0, |record| record.pending.len());
        let reason = self.journal.record.as_mut().map(|record| std::mem::take(&mut record.reason));
        self.end_step(label, subject, result, events, &reason.unwrap_or_default());
        let (ir, journal) = self.ir_and_journal();
        journal.dirty = false;
        if let Some(observer) = &mut journal.observer {
            observer(ir, StepId(journal.steps - 1), label);
        }
    }

    fn end_step(&mut self, label: &Label, subject: Node, result: Node, events: usize, reason: &str) {
        let site = Some(self.site(subject)).filter(|&site| site != SiteId::default()).unwrap_or(self.current_site);
        let (ir, journal) = self.ir_and_journal();
        journal.steps += 1;
        let Some(record) = &mut journal.record else { return };
        let step = Step {
            rule: record.recorder.rule(label.name, label.imitates, label.about),
            reason: record.recorder.text(reason),
            subject: subject.some().map(Into::into),
            result: result.some().map(Into::into),
            position: record.position(ir, site),
            events_end: 0,
        };
        record.flush(ir, events, step);
    }

    /// Sets the changes and the reason so far aside, until `step_at` or `resume`.
    pub(crate) fn mark(&mut self) -> Mark {
        let record = self.journal.record.as_mut();
        let (events, reason) = record.map(|it| (it.pending.len(), std::mem::take(&mut it.reason))).unwrap_or_default();
        Mark { events, dirty: self.journal.dirty, reason }
    }

    /// Makes a step of what came before `mark`.
    pub(crate) fn step_at(&mut self, mark: &mut Mark, label: &Label, subject: Node) {
        if mark.dirty {
            self.end_step(label, subject, subject, mark.events, &mark.reason);
        }
        (mark.events, mark.dirty) = (0, false);
    }

    pub(crate) fn resume(&mut self, mark: Mark) {
        if let Some(record) = &mut self.journal.record {
            record.reason = mark.reason;
        }
    }

    /// Until `abandon_trial`, only new nodes may be edited.
    pub(crate) fn begin_trial(&self) -> Trial {
        let events = self.journal.record.as_ref().map_or(0, |record| record.pending.len());
        Trial { events, dirty: self.journal.dirty, first_new: self.limit() }
    }

    /// Removes the nodes made since `trial` began. They show in no step, unless the worklist has seen them.
    pub(crate) fn abandon_trial(&mut self, trial: Trial) {
        for index in (trial.first_new..self.limit()).rev() {
            self.destroy(Node(index as u32));
        }
        self.journal.dirty = trial.dirty;
        let Some(record) = &mut self.journal.record else { return };
        if !record.pending[trial.events..].iter().any(|event| matches!(event, Event::Enqueue { .. })) {
            record.pending.truncate(trial.events);
        }
    }

    /// The memo, unless somebody is to see every step.
    pub(crate) fn memo(&self) -> Option<&'a Memo> {
        self.options.memo.as_deref().filter(|_| self.journal.is_unseen())
    }

    #[inline]
    pub(crate) fn record_aside(&mut self, event: Event) {
        self.journal.aside(event);
    }

    pub(crate) fn restyle(&mut self, node: Node) {
        self.journal.restyle(node);
    }

    /// How many steps have been made.
    pub fn step_count(&self) -> u32 {
        self.journal.steps
    }

    /// Ends a phase. `dumped` says whether the real VM would write a graph here.
    pub fn end_phase(&mut self, name: &str, dumped: bool) {
        self.step(&UNNAMED, Node::NONE, Node::NONE);
        if let Some(record) = &mut self.journal.record {
            record.recorder.end_phase(name, dumped);
        }
    }

    pub(crate) fn take_trace(&mut self) -> Option<Trace> {
        let mut trace = self.journal.record.take()?.recorder.finish();
        trace
            .rules
            .iter_mut()
            .for_each(|rule| rule.is_bookkeeping = BOOKKEEPING.split_whitespace().any(|it| it == rule.name));
        Some(Trace { method: self.method_head(self.options.osr.is_some()), ..trace })
    }

    pub(crate) fn is_recorded(&self) -> bool {
        self.journal.record.is_some()
    }

    /// Takes a note for the report. It belongs to the step that is being made.
    #[inline]
    pub(crate) fn note(&mut self, subject: Subject, site: SiteId, fact: impl FnOnce(&Ir) -> Fact) {
        let (ir, journal) = self.ir_and_journal();
        if let Some(record) = &mut journal.record {
            record.notes.push(Note { subject, site, step: StepId(journal.steps), fact: fact(ir) });
        }
    }

    pub(crate) fn take_notes(&mut self) -> Vec<Note> {
        let last = StepId(self.step_count().saturating_sub(1));
        let notes = self.journal.record.as_mut().map(|record| std::mem::take(&mut record.notes)).unwrap_or_default();
        notes.into_iter().map(|note| Note { step: note.step.min(last), ..note }).collect()
    }

    /// Notes that a variable of the source holds the node's value, unless another held it first.
    pub(crate) fn name_node(&mut self, node: Node, name: &str) {
        let has_value = node.is_some() && !self.is_con(node);
        if let Some(record) = self.journal.record.as_mut().filter(|_| has_value) {
            let name = record.recorder.text(name);
            record.name(node.into(), name);
        }
    }

    /// Whether `name_node` would give the node a name.
    pub(crate) fn lacks_name(&self, node: Node) -> bool {
        self.is_recorded() && node.is_some() && !self.is_con(node) && self.variable(node).is_none()
    }

    pub(crate) fn variable(&self, node: Node) -> Option<&str> {
        let trace = self.journal.record.as_ref()?.recorder.trace();
        Some(trace.text(trace.nodes.get(NodeId::from(node.some()?).index())?.variable))
            .filter(|name| !name.is_empty() && !self.is_con(node))
    }
}
