//! Counting, as HotSpot's interpreter does it, and the [`Profile`] that comes of it.

use std::collections::BTreeMap;
use std::ops::Range;

use tidepool_bytecode::*;
use tidepool_sort::Order;

use crate::image::Image;
use crate::objects::innermost_class;
use crate::vm::ClassState;
use crate::{Ref, Value, Vm};

#[derive(Clone, Copy, Default)]
pub struct MethodCounts {
    pub invocations: u64,
    pub backedges: u64,
    /// Both counts at the moment when HotSpot would start to profile.
    warm_from: Option<(u64, u64)>,
}

/// Sites count from the start and begin again when a method gets warm, so that a short run still leaves a profile.
pub struct Counters {
    pub methods: Vec<MethodCounts>,
    /// By instruction: not taken, taken. Apart from `sites`, to be dense for the fast loop.
    pub branches: Vec<[u64; 2]>,
    pub sites: Vec<Site>,
    loaded: Vec<bool>,
}

fn span(image: &Image, method: MethodId) -> Range<usize> {
    let end = image.routines.get(method.index() + 1).map_or(image.code.len(), |next| next.entry as usize);
    image.routines[method.index()].entry as usize..end
}

impl Counters {
    pub fn new(image: &Image) -> Counters {
        Counters {
            methods: vec![MethodCounts::default(); image.routines.len()],
            branches: vec![[0; 2]; image.code.len()],
            sites: vec![Site::default(); image.code.len()],
            loaded: vec![false; image.start.classes.len()],
        }
    }

    /// Returns whether HotSpot would compile the method now.
    #[inline]
    pub fn count_invocation(&mut self, image: &Image, method: MethodId) -> bool {
        let counts = &mut self.methods[method.index()];
        counts.invocations += 1;
        counts.invocations.is_multiple_of(Threshold::PERIOD) && self.review(image, method)
    }

    fn review(&mut self, image: &Image, method: MethodId) -> bool {
        let counts = &mut self.methods[method.index()];
        if let Some((invocations, backedges)) = counts.warm_from {
            return Threshold::COMPILE
                .is_reached_by_calls(counts.invocations - invocations, counts.backedges - backedges);
        }
        if Threshold::START_PROFILING.is_reached(counts.invocations, counts.backedges) {
            counts.warm_from = Some((counts.invocations, counts.backedges));
            self.branches[span(image, method)].fill([0; 2]);
            for site in &mut self.sites[span(image, method)] {
                *site = Site { thrown: site.thrown, ..Site::default() };
            }
        }
        false
    }

    /// `None` is null.
    #[inline]
    pub fn count_type(&mut self, pc: u32, ty: Option<Type>) {
        let site = &mut self.sites[pc as usize];
        let Some(ty) = ty else { return site.null_seen = true };
        if let Some(row) = site.types.iter_mut().find(|row| row.0 == ty) {
            row.1 += 1;
        } else if site.types.len() < Site::WIDTH {
            site.types.push((ty, 1));
        } else {
            site.other_types += 1;
        }
    }

    pub fn count_case(&mut self, pc: u32, case: Option<usize>, cases: usize) {
        let counts = &mut self.sites[pc as usize].cases;
        counts.resize(cases + 1, 0);
        counts[case.unwrap_or(cases)] += 1;
    }

    pub fn note_loaded(&mut self, ty: Type) {
        if let Some(class) = innermost_class(ty) {
            self.loaded[class.index()] = true;
        }
    }

    fn of_method(&self, image: &Image, method: MethodId) -> MethodProfile {
        let MethodCounts { invocations, backedges, warm_from } = self.methods[method.index()];
        let (early_invocations, early_backedges) = warm_from.unwrap_or_default();
        let site = |pc: usize| {
            let [not_taken, taken] = self.branches[pc];
            let mut site = Site { taken, not_taken, ..self.sites[pc].clone() };
            site.types.order_by_key(|row| std::cmp::Reverse(row.1));
            site
        };
        MethodProfile {
            invocations,
            backedges,
            profiled_invocations: invocations - early_invocations,
            profiled_backedges: backedges - early_backedges,
            is_warm: warm_from.is_some(),
            sites: span(image, method).map(site).collect(),
        }
    }
}

impl Vm<'_> {
    pub fn profile(&self) -> Profile {
        let program = self.program;
        let mut loaded: Vec<bool> = program.classes.iter().map(|class| class.is_library).collect();
        for class in program.class_ids() {
            if self.counters.loaded[class.index()] || self.state.classes[class.index()] != ClassState::Fresh {
                program[class].supertypes.iter().for_each(|parent| loaded[parent.index()] = true);
            }
        }
        let ran = (0..program.methods.len() as u32).map(MethodId);
        let ran = ran.filter(|method| self.counters.methods[method.index()].invocations > 0);
        Profile {
            methods: ran.map(|method| (method, self.counters.of_method(&self.image, method))).collect(),
            initialized: self.state.classes.iter().map(|&state| state == ClassState::Initialized).collect(),
            loaded,
            static_finals: self.static_finals(),
        }
    }

    pub(crate) fn static_finals(&self) -> BTreeMap<FieldId, StaticValue> {
        let mut holders = BTreeMap::new();
        let fields = (0..).map(FieldId).zip(&self.program.fields).filter(|(_, field)| {
            field.flags.is_static()
                && field.flags.is_final()
                && self.state.classes[field.class.index()] == ClassState::Initialized
        });
        let value = |(field, _)| {
            let constant = match self.get_static(field) {
                Value::Int(value) => Constant::Int(value),
                Value::Long(value) => Constant::Long(value),
                Value::Float(value) => Constant::Float(value),
                Value::Double(value) => Constant::Double(value),
                Value::Ref(object) => {
                    return (field, self.static_object(object, *holders.entry(object).or_insert(field)));
                }
            };
            (field, StaticValue::Constant(constant))
        };
        fields.map(value).collect()
    }

    fn static_object(&self, object: Ref, identity: FieldId) -> StaticValue {
        if object.is_null() {
            return StaticValue::Constant(Constant::Null);
        } else if let Ok(literal) = self.image.strings.binary_search(&object) {
            return StaticValue::Constant(Constant::String(StringId(literal as u32)));
        }
        match self.heap().type_of(object) {
            Type::Class(ClassId::CLASS) => StaticValue::Constant(Constant::Class(self.heap().mirrored(object))),
            ty => StaticValue::Object { identity, ty, length: ty.is_array().then(|| self.heap().length(object)) },
        }
    }
}
