//! Reading and writing variables, fields and array elements.

use tidepool_bytecode::{Arith, ClassId, Constant, FieldId, Kind, Op, Type};

use super::{Emitter, kind_of, width};
use crate::Span;
use crate::diagnostic::{Result, unsupported};
use crate::symbols::VarId;
use crate::tree::{Expr, ExprKind};

#[derive(Clone, Copy)]
enum Location {
    Slot(u16),
    Static(FieldId),
    Field(FieldId),
    Element,
}

/// A variable whose object, or array and index, are on the stack.
#[derive(Clone, Copy)]
pub struct Place {
    location: Location,
    ty: Type,
}

impl Place {
    /// How many operands it has on the stack.
    fn operands(self) -> i32 {
        match self.location {
            Location::Slot(_) | Location::Static(_) => 0,
            Location::Field(_) => 1,
            Location::Element => 2,
        }
    }
}

/// The operand of an array instruction.
pub fn element_type(ty: Type) -> Type {
    if ty.is_reference() { Type::OBJECT } else { ty }
}

impl<'t> Emitter<'_, 't> {
    pub(super) fn place(&mut self, expr: &'t Expr) -> Result<Place> {
        let location = match &expr.kind {
            ExprKind::Erased(inner) => return self.place(inner),
            ExprKind::Local(variable) => return self.variable(*variable, expr.span),
            ExprKind::Field(object, field) if self.symbols[*field].flags.is_static() => {
                object.as_ref().map_or(Ok(()), |object| self.discard(object))?;
                Location::Static(*field)
            }
            ExprKind::Field(Some(object), field) => self.load(object).map(|()| Location::Field(*field))?,
            ExprKind::Index(array, index) => {
                self.load(array)?;
                self.load(index)?;

                Location::Element
            }
            _ => return unsupported(expr.span, "an assignment to this kind of expression"),
        };
        Ok(Place { location, ty: expr.ty.erased })
    }

    /// A local variable, or the copy of it that this class or one around it has.
    pub(super) fn variable(&mut self, variable: VarId, span: Span) -> Result<Place> {
        if let Some(&slot) = self.slots.get(&variable) {
            return Ok(Place { location: Location::Slot(slot), ty: self.symbols[variable].ty.erased });
        }
        let around = std::iter::successors(Some(self.class), |&class| self.symbols[class].outer);
        match around.flat_map(|class| &self.symbols[class].captures).find(|capture| capture.0 == variable) {
            Some(&(_, field)) => self.hidden_field(field, span),
            None => unsupported(span, "constructing a local class where its captured variables are out of reach"),
        }
    }

    /// `this$0` or a captured value, of this class or one around it.
    fn hidden_field(&mut self, field: FieldId, span: Span) -> Result<Place> {
        let location = match self.hidden.iter().find(|hidden| hidden.0 == field) {
            Some(&(_, slot)) => Location::Slot(slot),
            None => self.instance(self.symbols[field].class, span).map(|()| Location::Field(field))?,
        };
        Ok(Place { location, ty: self.symbols.field_type(field)?.erased })
    }

    /// Pushes the instance of this class or of one around it.
    pub(super) fn instance(&mut self, class: ClassId, span: Span) -> Result<()> {
        if class == self.class && !self.symbols[self.method].flags.is_static() {
            self.load_slot(Kind::Ref, 0);
            return Ok(());
        }
        let mut around = std::iter::successors(Some(self.class), |&it| self.symbols[it].outer);
        match around.find(|&it| self.symbols[it].outer == Some(class)).and_then(|inner| self.symbols[inner].outer_field)
        {
            Some(field) => self.hidden_field(field, span).map(|place| self.read(place)),
            None => unsupported(span, "the use of an enclosing instance that is out of reach"),
        }
    }

    pub(super) fn read(&mut self, place: Place) {
        let op = match place.location {
            Location::Slot(slot) => Op::Load(kind_of(place.ty), slot),
            Location::Static(field) => Op::GetStatic(field),
            Location::Field(field) => Op::GetField(field),
            Location::Element => Op::ArrayLoad(element_type(place.ty)),
        };
        self.asm.emit(op, width(place.ty) - place.operands());
    }

    /// With `keeps`, the value stays on the stack.
    fn write(&mut self, place: Place, keeps: bool) {
        if keeps {
            self.stash(place, width(place.ty));
        }
        let op = match place.location {
            Location::Slot(slot) => Op::Store(kind_of(place.ty), slot),
            Location::Static(field) => Op::PutStatic(field),
            Location::Field(field) => Op::PutField(field),
            Location::Element => Op::ArrayStore(element_type(place.ty)),
        };
        self.asm.emit(op, -width(place.ty) - place.operands());
    }

    /// Copies the top `slots` to below the place's operands.
    fn stash(&mut self, place: Place, slots: i32) {
        let ops = if slots == 1 { [Op::Dup, Op::DupX1, Op::DupX2] } else { [Op::Dup2, Op::Dup2X1, Op::Dup2X2] };
        self.asm.emit(ops[place.operands() as usize], slots);
    }

    pub(super) fn assign(&mut self, target: &'t Expr, value: &'t Expr, keeps: bool) -> Result<()> {
        let place = self.place(target)?;
        self.load(value)?;
        self.write(place, keeps);
        Ok(())
    }

    pub(super) fn update(&mut self, target: &'t Expr, value: &'t Expr, is_postfix: bool, keeps: bool) -> Result<()> {
        let place = self.place(target)?;
        match place.operands() {
            0 => {}
            operands => self.asm.emit(if operands == 1 { Op::Dup } else { Op::Dup2 }, operands),
        }
        self.read(place);
        if keeps && is_postfix {
            self.stash(place, width(place.ty));
        }
        self.load(value)?;
        self.write(place, keeps && !is_postfix);
        Ok(())
    }

    pub(super) fn increment(&mut self, place: Place, amount: i32, is_postfix: bool, keeps: bool) {
        if keeps && is_postfix {
            self.read(place);
        }
        if let (Location::Slot(slot), Type::Int, Ok(amount)) = (place.location, place.ty, i16::try_from(amount)) {
            self.asm.emit(Op::Inc(slot, amount), 0);
        } else {
            self.read(place);
            self.constant(Constant::Int(amount.wrapping_abs()));
            self.asm.emit(Op::Arith(Kind::Int, if amount < 0 { Arith::Sub } else { Arith::Add }), -1);
            self.convert(Type::Int, place.ty);
            self.write(place, false);
        }
        if keeps && !is_postfix {
            self.read(place);
        }
    }

    pub(super) fn append(&mut self, target: &'t Expr, parts: &'t [Expr], keeps: bool) -> Result<()> {
        let builder = self.new_builder(target.span)?;
        let place = self.place(target)?;
        match place.operands() {
            0 => {}
            operands => self.asm.emit(if operands == 1 { Op::DupX1 } else { Op::Dup2X1 }, operands),
        }
        self.read(place);
        self.append_value(builder, place.ty, target.span)?;
        self.finish_builder(builder, parts, target.span)?;
        self.write(place, keeps);
        Ok(())
    }
}
