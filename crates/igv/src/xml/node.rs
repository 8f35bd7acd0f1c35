//! The properties of a `<node>`.

use tidepool_trace::Recorder;

use crate::Origin;
use crate::differ::{Id, RawNode};
use crate::faces::{self, Place, Properties};

/// Those that Tidepool uses.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Name,
    Idx,
    DebugIdx,
    IdealOpcode,
    Type,
    BottomType,
    PhaseType,
    Category,
    DumpSpec,
    ShortName,
    Reg,
    Bci,
    Line,
    Jvms,
}

impl Field {
    #[inline]
    pub fn named(name: &[u8]) -> Option<Field> {
        Some(match name {
            b"name" => Field::Name,
            b"idx" => Field::Idx,
            b"debug_idx" => Field::DebugIdx,
            b"idealOpcode" => Field::IdealOpcode,
            b"type" => Field::Type,
            b"bottom_type" => Field::BottomType,
            b"phase_type" => Field::PhaseType,
            b"category" => Field::Category,
            b"dump_spec" => Field::DumpSpec,
            b"short_name" => Field::ShortName,
            b"reg" => Field::Reg,
            b"bci" => Field::Bci,
            b"line" => Field::Line,
            b"jvms" => Field::Jvms,
            _ => return None,
        })
    }
}

/// One set of buffers serves every node.
#[derive(Default)]
pub(super) struct NodeFields([String; Field::Jvms as usize + 1]);

impl NodeFields {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(String::clear);
    }

    pub fn set(&mut self, field: Field, value: &str) {
        value.clone_into(&mut self.0[field as usize]);
    }

    fn get(&self, field: Field) -> &str {
        &self.0[field as usize]
    }

    pub fn node(&self, id: Id, recorder: &mut Recorder, origin: Origin) -> RawNode {
        let first_of = |fields: [Field; 2]| fields.map(|it| self.get(it)).into_iter().find(|it| !it.is_empty());
        let properties = Properties {
            name: first_of([Field::Name, Field::ShortName]).unwrap_or("Node"),
            number: self.get(Field::Idx).parse().unwrap_or(id as u32),
            ideal: self.get(Field::IdealOpcode),
            sort: self.get(Field::Type),
            ty: first_of([Field::PhaseType, Field::BottomType]).unwrap_or_default(),
            category: self.get(Field::Category),
            spec: self.get(Field::DumpSpec),
            register: self.get(Field::Reg),
            label: (origin != Origin::Dump).then(|| self.get(Field::ShortName)),
        };
        // Ids last only since JDK 17, which also brought categories. Older ones are reused or renumbered.
        let identity = properties.category.is_empty().then(|| self.get(Field::DebugIdx).parse().ok()).flatten();
        RawNode { face: faces::face(recorder, &properties), place: self.place(recorder), identity }
    }

    /// The outermost frame comes last.
    fn place(&self, recorder: &mut Recorder) -> Option<Place> {
        let outermost = |field| self.get(field).rsplit(' ').next();
        let (bci, line) = (outermost(Field::Bci)?.parse().ok()?, outermost(Field::Line)?.parse().ok()?);
        Some(Place { bci, line, chain: recorder.text(self.get(Field::Jvms)) })
    }
}
