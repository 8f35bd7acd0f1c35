//! When compiled code may run: it takes for granted that some classes are initialized, and what their constants are.

use std::collections::BTreeSet;

use tidepool_bytecode::{ClassId, Constant, MethodId, Op, Profile, Program, StaticValue};

use crate::vm::ClassState;
use crate::{Abort, Compiled, Value, Vm};

/// Each compiled frame takes host stack, so deeper calls are interpreted.
const MAX_NESTING: u32 = 24;

#[derive(Clone, Copy)]
pub struct Installed<'p> {
    pub method: MethodId,
    pub code: &'p dyn Compiled,
    /// What it was compiled with. Without one, the compiler takes every class for initialized.
    pub profile: Option<&'p Profile>,
}

pub struct Guard<'p> {
    installed: Installed<'p>,
    classes: Vec<ClassId>,
    /// Known once all the classes are initialized.
    is_valid: Option<bool>,
    pub calls: u64,
}

impl<'p> Guard<'p> {
    pub fn new(program: &Program, installed: Installed<'p>) -> Guard<'p> {
        let classes = assumed_classes(program, installed.profile, installed.method);
        Guard { installed, classes, is_valid: None, calls: 0 }
    }
}

/// The initialized classes that the method, or one that it might inline, would otherwise have to initialize.
pub fn assumed_classes(program: &Program, profile: Option<&Profile>, method: MethodId) -> Vec<ClassId> {
    let mut classes = BTreeSet::from([program[method].class]);
    let (mut seen, mut pending) = (BTreeSet::new(), vec![method]);
    while let Some(method) = pending.pop() {
        for instruction in program[method].code.iter().flat_map(|code| &code.instructions) {
            match instruction.op {
                Op::GetStatic(field) | Op::PutStatic(field) => classes.extend([program[field].class]),
                Op::New(class) | Op::DefaultValue(class) => classes.extend([class]),
                Op::Invoke(_, callee) if seen.insert(callee) => {
                    classes.extend(program[callee].flags.is_static().then_some(program[callee].class));
                    let receivers = program.concrete_subclasses(program[callee].class);
                    let overriders = receivers.filter(|_| program[callee].is_virtual());
                    let targets: BTreeSet<_> =
                        overriders.map(|it| program.dispatch(it, callee)).chain([callee]).collect();
                    pending.extend(targets);
                }
                _ => {}
            }
        }
    }
    // A constant object is found through the first field that holds it.
    let holders = profile.iter().flat_map(|it| &it.static_finals).filter_map(|(&field, value)| match value {
        StaticValue::Object { identity, .. } if classes.contains(&program[field].class) => {
            Some(program[*identity].class)
        }
        _ => None,
    });
    classes.extend(holders.collect::<Vec<_>>());
    classes.into_iter().filter(|&class| profile.is_none_or(|it| it.is_initialized(class))).collect()
}

impl Vm<'_> {
    /// Whether the static final fields of `classes` are what the compiler took them for.
    pub(crate) fn has_constants(&self, profile: Option<&Profile>, classes: &[ClassId]) -> bool {
        let now = self.static_finals();
        let bits = |constant: Constant| self.image.constant(constant);
        let mut assumed = profile
            .iter()
            .flat_map(|it| &it.static_finals)
            .filter(|(field, _)| classes.contains(&self.program[**field].class));
        assumed.all(|(field, &then)| match (then, now.get(field).copied()) {
            (StaticValue::Constant(a), Some(StaticValue::Constant(b))) if bits(a).is_some() => bits(a) == bits(b),
            (
                StaticValue::Object { identity, ty, length },
                Some(StaticValue::Object { ty: same, length: as_long, .. }),
            ) => (ty, length) == (same, as_long) && self.get_static(identity) == self.get_static(*field),
            (then, now) => Some(then) == now,
        })
    }

    /// `None` while one of the classes has yet to run an initializer that the program could notice.
    fn is_valid(&mut self, profile: Option<&Profile>, classes: &[ClassId]) -> Result<Option<bool>, Abort> {
        let program = self.program;
        for &class in classes {
            let mut pending =
                program.ancestors(class).filter(|it| self.state.classes[it.index()] != ClassState::Initialized);
            if pending.any(|it| program[it].initializer.is_some() && !program[it].is_library) {
                return Ok(None);
            }
            self.initialize(class)?;
        }
        Ok(Some(self.has_constants(profile, classes)))
    }

    pub(crate) fn enter_compiled(&mut self, method: MethodId, base: usize) -> Result<Option<u64>, Abort> {
        let args = self.args_at(method, base);
        let Some(mut guard) = self.guard.take() else { return Ok(None) };
        if guard.is_valid.is_none() {
            let saved = self.stack[base..][..self.image.routines[method.index()].arg_slots].to_vec();
            guard.is_valid = self.is_valid(guard.installed.profile, &guard.classes)?;
            self.stack[base..][..saved.len()].copy_from_slice(&saved);
        }
        let code = (guard.is_valid == Some(true) && self.hidden_frames < MAX_NESTING).then_some(guard.installed.code);
        guard.calls += u64::from(code.is_some());
        self.guard = Some(guard);
        let Some(code) = code else { return Ok(None) };
        self.hidden_frames += 1;
        let result = code.call(self, &args);
        self.hidden_frames -= 1;
        Ok(Some(result?.map_or(0, Value::bits)))
    }
}
