//! `try` and `synchronized`: exception tables, and a copy of the finalizer on every way out.

use tidepool_bytecode::{ClassId, Handler, Kind, Op, Type};

use super::assembler::{Chain, Frame, merge};
use super::{Emitter, Enclosing, kind_of};
use crate::Span;
use crate::diagnostic::{Result, unsupported};
use crate::tree::{Catch, Expr, Stmt, StmtKind, Try};

#[derive(Clone, Copy)]
pub enum Finalizer<'t> {
    /// A `try` with no `finally` has none to run, but its handlers still leave out the jumps out of it.
    Try(Option<&'t Stmt>),
    /// The slot of the lock.
    Unlock(u16),
}

impl<'t> Emitter<'_, 't> {
    /// Evaluates `value`, runs the finalizers of the enclosing statements from `outermost` on, and then `exit`s.
    pub(super) fn leave(
        &mut self,
        outermost: usize,
        value: Option<&'t Expr>,
        exit: impl FnOnce(&mut Self),
    ) -> Result<()> {
        self.scoped(|it| {
            let (line, mut saved) = (it.asm.pending_line, None);
            if let Some(value) = value {
                it.load(value)?;
                if it.enclosing[outermost..].iter().any(|it| matches!(it.finalizer, Some(Finalizer::Try(Some(_))))) {
                    let (kind, slot) = (kind_of(value.ty.erased), it.asm.new_local("", value.ty.erased));
                    it.store_slot(kind, slot);
                    saved = Some((kind, slot));
                }
            }
            (outermost..it.enclosing.len()).rev().try_for_each(|index| it.finalize(index))?;
            it.asm.pending_line = line;
            if let Some((kind, slot)) = saved {
                it.load_slot(kind, slot);
            }
            exit(it);
            (outermost..it.enclosing.len()).for_each(|index| it.end_gap(index));
            Ok(())
        })
    }

    /// Emits a copy of one enclosing statement's finalizer, and opens a gap in its handlers.
    fn finalize(&mut self, index: usize) -> Result<()> {
        let Some(finalizer) = self.enclosing[index].finalizer.filter(|_| self.asm.is_alive()) else { return Ok(()) };
        if let Finalizer::Unlock(lock) = finalizer {
            self.load_slot(Kind::Ref, lock);
            self.asm.emit(Op::MonitorExit, -1);
        }
        let start = self.asm.position();
        self.enclosing[index].gaps.push(start);
        let Finalizer::Try(Some(block)) = finalizer else { return Ok(()) };
        let inner = self.enclosing.split_off(index);
        self.statement(block).map(|()| self.enclosing.extend(inner))
    }

    fn end_gap(&mut self, index: usize) {
        if self.enclosing[index].gaps.len() % 2 == 1 {
            let end = self.asm.position();
            self.enclosing[index].gaps.push(end);
        }
    }

    pub(super) fn synchronized(&mut self, lock: &'t Expr, body: &'t Stmt) -> Result<()> {
        self.check_stack_is_empty(lock.span)?;
        let slot = self.asm.new_local("", Type::OBJECT);
        self.load(lock)?;
        self.asm.emit(Op::Dup, 1);
        self.store_slot(Kind::Ref, slot);
        self.asm.emit(Op::MonitorEnter, -1);
        self.scoped(|it| it.guarded(body, &[], Finalizer::Unlock(slot)))
    }

    pub(super) fn try_statement(&mut self, Try { body, catches, finally }: &'t Try, span: Span) -> Result<()> {
        if matches!(&body.kind, StmtKind::Block(statements) if statements.is_empty()) {
            return finally.as_ref().map_or(Ok(()), |block| self.statement(block));
        }
        self.check_stack_is_empty(span)?;
        self.scoped(|it| it.guarded(body, catches, Finalizer::Try(finally.as_ref())))
    }

    /// A handler starts with an empty stack, and so would lose the operands around a switch expression.
    fn check_stack_is_empty(&mut self, span: Span) -> Result<()> {
        self.asm.settle();
        if self.asm.frame.depth == 0 {
            Ok(())
        } else {
            unsupported(span, "try or synchronized in a switch expression that is an operand")
        }
    }

    fn guarded(&mut self, body: &'t Stmt, catches: &'t [Catch], finalizer: Finalizer<'t>) -> Result<()> {
        let (own, start, frame) = (self.enclosing.len(), self.asm.position(), self.asm.frame.clone());
        self.enclosing.push(Enclosing { finalizer: Some(finalizer), ..Enclosing::default() });
        self.statement(body)?;
        let end = self.asm.position();
        let covered = [&[start], &self.enclosing[own].gaps[..], &[end]].concat();
        let has_finalizer = !matches!(finalizer, Finalizer::Try(None));
        self.mark(body.span.last().start);
        let last = match finalizer {
            Finalizer::Try(Some(block)) => block,
            _ => catches.last().map_or(body, |catch| &catch.body),
        };
        let mut done = self.complete(own, last, true)?;
        for (index, catch) in catches.iter().enumerate().filter(|_| start != end) {
            self.catch(catch, &frame, &covered)?;
            done = merge(done, self.complete(own, last, has_finalizer || index + 1 < catches.len())?);
        }
        if has_finalizer && (start != end || matches!(finalizer, Finalizer::Unlock(_))) {
            let lines = match finalizer {
                Finalizer::Try(Some(Stmt { kind: StmtKind::Block(statements), span })) => {
                    statements.first().map_or(*span, |first| first.span.to(*span))
                }
                _ => body.span.last(),
            };
            self.catch_all(own, start, &frame, lines)?;
        }
        self.enclosing.pop();
        self.asm.land(done);
        Ok(())
    }

    /// Ends a body or a catch clause that completes normally. The jump has the last line of `block`.
    fn complete(&mut self, own: usize, block: &Stmt, jumps: bool) -> Result<Chain> {
        self.finalize(own)?;
        let mut done = Chain::new();
        if jumps {
            self.mark(block.span.last().start);
            done = self.asm.goto();
        }
        self.end_gap(own);
        Ok(done)
    }

    /// `covered` holds the starts and ends of the stretches to protect.
    fn add_handlers(&mut self, covered: &[u32], target: u32, classes: &[Option<ClassId>]) {
        for stretch in covered.chunks_exact(2).filter(|stretch| stretch[0] < stretch[1]) {
            let rows = classes.iter().map(|&catches| Handler { start: stretch[0], end: stretch[1], target, catches });
            self.asm.code.handlers.extend(rows);
        }
    }

    fn catch(&mut self, catch: &'t Catch, frame: &Frame, covered: &[u32]) -> Result<()> {
        let target = self.asm.entry_point(frame, 1);
        self.add_handlers(covered, target, &catch.classes.iter().copied().map(Some).collect::<Vec<_>>());
        self.mark(catch.span.start);
        self.scoped(|it| {
            let slot = it.declare(catch.variable);
            it.store_slot(Kind::Ref, slot);
            it.statement(&catch.body)
        })?;
        self.mark(catch.body.span.last().start);
        Ok(())
    }

    /// The handler that runs the finalizer and throws again. It also covers its own start.
    fn catch_all(&mut self, own: usize, start: u32, frame: &Frame, finalizer: Span) -> Result<()> {
        self.asm.next_slot = self.asm.code.max_locals;
        let target = self.asm.entry_point(frame, 1);
        let mut covered = [vec![start], std::mem::take(&mut self.enclosing[own].gaps)].concat();
        let last_start = covered.pop().unwrap_or(start);
        self.add_handlers(&covered, target, &[None]);
        self.mark(finalizer.start);
        let exception = self.asm.new_local("", Type::OBJECT);
        self.store_slot(Kind::Ref, exception);
        self.finalize(own)?;
        self.mark(finalizer.last().start);
        self.load_slot(Kind::Ref, exception);
        self.add_handlers(&[last_start, self.enclosing[own].gaps[0]], target, &[None]);
        self.asm.emit(Op::Throw, -1);
        Ok(())
    }
}
