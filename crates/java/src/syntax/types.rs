//! Parses types, and looks ahead to tell them from expressions.

use tidepool_bytecode::Type;

use super::ast::{TypeExpr, TypeKind, TypeParam};
use super::parser::Parser;
use crate::diagnostic::{Result, error};

pub(super) fn primitive(keyword: &str) -> Option<Type> {
    Some(match keyword {
        "void" => Type::Void,
        "boolean" => Type::Boolean,
        "byte" => Type::Byte,
        "char" => Type::Char,
        "short" => Type::Short,
        "int" => Type::Int,
        "long" => Type::Long,
        "float" => Type::Float,
        "double" => Type::Double,
        _ => return None,
    })
}

impl Parser<'_> {
    pub fn ty(&mut self) -> Result<TypeExpr> {
        let mut ty = self.element_type()?;
        self.dimensions(&mut ty)?;
        ty.span = self.since(ty.span);
        Ok(ty)
    }

    /// A type without brackets.
    pub fn element_type(&mut self) -> Result<TypeExpr> {
        self.annotations()?;
        let start = self.span();
        let kind = match primitive(self.text()) {
            Some(primitive) => {
                self.advance();
                TypeKind::Primitive(primitive)
            }
            None if self.is_ident(0) => self.class_type()?,
            None => return self.illegal_start("type"),
        };
        Ok(TypeExpr { kind, dimensions: 0, span: self.since(start) })
    }

    fn class_type(&mut self) -> Result<TypeKind> {
        let mut path = Vec::new();
        loop {
            path.push(self.ident()?);
            let args = if self.is("<") { Some(self.type_args()?) } else { None };
            if !(self.is(".") && self.is_ident(1)) {
                return Ok(TypeKind::Named(path, args));
            }
            self.advance();
        }
    }

    /// Adds each `[]` that follows to `ty`.
    pub fn dimensions(&mut self, ty: &mut TypeExpr) -> Result<()> {
        while self.is("[") && self.ahead(1).text == "]" {
            self.add_dimension(ty)?;
            self.skip(2);
        }
        Ok(())
    }

    pub fn add_dimension(&self, ty: &mut TypeExpr) -> Result<()> {
        if ty.dimensions == u8::MAX {
            return error(self.span(), "array type has too many dimensions");
        }
        ty.dimensions += 1;
        Ok(())
    }

    pub fn type_args(&mut self) -> Result<Vec<TypeExpr>> {
        self.expect("<")?;
        let args = if self.is(">") { Vec::new() } else { self.nested(|it| it.separated(",", Self::type_arg))? };
        self.expect(">")?;
        Ok(args)
    }

    fn type_arg(&mut self) -> Result<TypeExpr> {
        let start = self.span();
        if !self.eat("?") || self.eat("extends") {
            return self.ty();
        }
        let kind = if self.eat("super") { TypeKind::Super(Box::new(self.ty()?)) } else { TypeKind::Any };
        Ok(TypeExpr { kind, dimensions: 0, span: self.since(start) })
    }

    pub fn type_params(&mut self) -> Result<Vec<TypeParam>> {
        if !self.eat("<") {
            return Ok(Vec::new());
        }
        let params = self.separated(",", |it| {
            it.annotations()?;
            let name = it.ident()?;
            let bounds = if it.eat("extends") { it.separated("&", Self::ty)? } else { Vec::new() };
            Ok(TypeParam { name, bounds })
        })?;
        self.expect(">")?;
        Ok(params)
    }

    /// If a type starts `distance` tokens ahead, the distance to the token after it.
    pub fn scan_type(&self, mut distance: usize) -> Option<usize> {
        if primitive(self.ahead(distance).text).is_some() {
            distance += 1;
        } else {
            loop {
                self.is_ident(distance).then_some(())?;
                distance = self.scan_type_args(distance + 1)?;
                if self.ahead(distance).text != "." || !self.is_ident(distance + 1) {
                    break;
                }
                distance += 1;
            }
        }
        while self.ahead(distance).text == "[" && self.ahead(distance + 1).text == "]" {
            distance += 2;
        }
        Some(distance)
    }

    fn scan_type_args(&self, mut distance: usize) -> Option<usize> {
        /// Longer argument lists are taken for comparisons, which keeps looking ahead linear.
        const LONGEST: usize = 1000;
        let (mut depth, start) = (0, distance);
        while (depth > 0 || distance == start && self.ahead(distance).text == "<") && distance < start + LONGEST {
            match self.ahead(distance).text {
                "<" => depth += 1,
                ">" => depth -= 1,
                "," | "." | "?" | "extends" | "super" | "[" | "]" => {}
                text if self.is_ident(distance) || primitive(text).is_some() => {}
                _ => return None,
            }
            distance += 1;
        }
        (depth == 0).then_some(distance)
    }
}
