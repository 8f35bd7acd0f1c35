//! Writes out the members that the language declares implicitly: default constructors, and those of enums and records.

use std::rc::Rc;

use tidepool_bytecode::{Constant, Flags, Type};

use super::ast::*;
use super::parser::{Mode, Parser};
use super::types::primitive;
use crate::Span;
use crate::diagnostic::Result;

/// The class that holds fields and methods written with no class around them.
pub const WRAPPER: &str = "Test";

/// A record's header as it was written, and the type and name of each component.
pub struct Components {
    pub header: String,
    pub parts: Vec<(String, Name)>,
}

impl Components {
    fn each(&self, separator: &str, text: impl Fn(&str, &str) -> String) -> String {
        self.parts.iter().map(|(ty, name)| text(ty, name)).collect::<Vec<_>>().join(separator)
    }

    fn assignments(&self) -> String {
        self.each("", |_, name| format!("this.{name} = {name};"))
    }
}

pub fn ident(name: &str, span: Span) -> Ident {
    Ident { name: name.into(), span }
}

pub(super) fn generated(text: &str, at: Span) -> Result<Parser<'_>> {
    Parser::new(text, Span::all(text), Mode::Generated(at))
}

fn add_members(class: &mut ClassDecl, at: usize, text: &str) -> Result<()> {
    let later = class.members.split_off(at);
    let mut parser = generated(text, class.name.span)?;
    while !parser.is_at_end() {
        parser.member(class, None)?;
    }
    class.members.extend(later);
    Ok(())
}

/// The classes of a file; or, if it has loose members, one class with the others nested in it.
pub fn top_level_classes(mut wrapper: ClassDecl) -> Result<Vec<Rc<ClassDecl>>> {
    let classes = wrapper.members.iter().map(|member| match member {
        Member::Class(class) => Some(class.clone()),
        _ => None,
    });
    if let Some(classes) = classes.collect() {
        return Ok(classes);
    }
    for member in &mut wrapper.members {
        if let Member::Class(class) = member
            && let Some(class) = Rc::get_mut(class)
        {
            class.modifiers.flags = class.modifiers.flags | Flags::STATIC;
            if class.name.name == wrapper.name.name {
                wrapper.name.name = "Snippet".into();
            }
        }
    }
    wrapper.modifiers.flags = Flags::PUBLIC;
    complete_class(&mut wrapper, None)?;
    Ok(vec![Rc::new(wrapper)])
}

fn methods<'c>(class: &'c ClassDecl, name: &'c str) -> impl Iterator<Item = &'c Rc<MethodDecl>> {
    class.members.iter().filter_map(move |member| match member {
        Member::Method(method) if &*method.name.name == name => Some(method),
        _ => None,
    })
}

pub fn complete_class(class: &mut ClassDecl, components: Option<&Components>) -> Result<()> {
    if let Some(components) = components {
        return complete_record(class, components);
    }
    if class.kind != ClassKind::Interface && methods(class, "<init>").next().is_none() {
        let access = if class.modifiers.flags.is_public() && class.kind == ClassKind::Class { "public" } else { "" };
        add_members(class, 0, &format!("{access} {}() {{}}", class.name.name))?;
    }
    if class.kind == ClassKind::Enum { complete_enum(class) } else { Ok(()) }
}

pub fn add_enum_constant(class: &mut ClassDecl, name: Ident, args: Vec<Expr>, body: Option<Rc<ClassDecl>>) {
    let span = name.span;
    let ty = TypeExpr { kind: TypeKind::Named(vec![ident(&class.name.name, span)], None), dimensions: 0, span };
    let ordinal = ExprKind::Literal(Constant::Int(class.members.len() as i32), Type::Int);
    let hidden = [ExprKind::String(name.name.encode_utf16().collect()), ordinal].map(|kind| Expr::new(kind, span));
    let args = hidden.into_iter().chain(args).collect();
    let new = New { outer: None, class: ty.clone(), args, body, is_enum_constant: true };
    let flags = Flags::PUBLIC | Flags::STATIC | Flags::FINAL | Flags::ENUM;
    let init = Some(Expr::new(ExprKind::New(Box::new(new)), span));
    class.members.push(Member::Field(Rc::new(Variable {
        modifiers: Modifiers { flags, ..Modifiers::default() },
        ty,
        name,
        init,
    })));
}

fn complete_enum(class: &mut ClassDecl) -> Result<()> {
    let (mut constants, mut end) = (Vec::new(), 0);
    for (index, member) in class.members.iter().enumerate() {
        if let Member::Field(field) = member
            && field.modifiers.flags.is_enum()
        {
            constants.push(field.name.name.clone());
            end = index + 1;
        }
    }
    let (name, constants) = (class.name.name.clone(), constants.join(", "));
    class.extends = Some(generated(&format!("java.lang.Enum<{name}>"), class.name.span)?.ty()?);
    let members = format!(
        "private static final {name}[] $VALUES = $values();
         private static {name}[] $values() {{ return new {name}[] {{ {constants} }}; }}
         public static {name}[] values() {{ return $VALUES.clone(); }}
         public static {name} valueOf(java.lang.String name) {{
             for ({name} constant : $VALUES) if (name.equals(constant.name())) return constant;
             throw new java.lang.IllegalArgumentException(\"No enum constant \"
                 .concat({name}.class.getName().replace('$', '.')).concat(\".\").concat(name));
         }}"
    );
    add_members(class, end, &members)
}

/// Gives an enum's constructor its two hidden parameters.
pub fn pass_name_and_ordinal(constructor: &mut MethodDecl) -> Result<()> {
    let span = constructor.name.span;
    let (hidden, _) = generated("(java.lang.String $name, int $ordinal)", span)?.parameters()?;
    constructor.params.splice(0..0, hidden);
    let MethodBody::Parsed(body) = &mut constructor.body else { return Ok(()) };
    if let Some(Stmt { kind: StmtKind::Expr(first), .. }) = body.statements.first_mut()
        && let ExprKind::ConstructorCall(call) = &mut first.kind
    {
        call.args.splice(0..0, generated("($name, $ordinal)", span)?.arguments()?);
    } else {
        body.statements.splice(0..0, generated("{ super($name, $ordinal); }", span)?.block()?.statements);
    }
    Ok(())
}

/// Ends a record's compact constructor.
pub fn assign_components(constructor: &mut MethodDecl, components: &Components) -> Result<()> {
    if let MethodBody::Parsed(body) = &mut constructor.body {
        let assignments = format!("{{ {} }}", components.assignments());
        body.statements.extend(generated(&assignments, constructor.name.span)?.block()?.statements);
    }
    Ok(())
}

fn complete_record(class: &mut ClassDecl, components: &Components) -> Result<()> {
    let name = class.name.name.clone();
    class.extends = Some(generated("java.lang.Record", class.name.span)?.ty()?);
    let lacks = |name: &str, arity: usize| methods(class, name).all(|method| method.params.len() != arity);
    let mut text = components.each("", |ty, name| format!("private final {ty} {name};"));
    let is_canonical =
        |it: &Rc<MethodDecl>| it.params.iter().map(|it| &it.name.name).eq(components.parts.iter().map(|it| &it.1));
    if !methods(class, "<init>").any(is_canonical) {
        text += &format!("public {name}{} {{ {} }}", components.header, components.assignments());
    }
    for (ty, name) in components.parts.iter().filter(|part| lacks(&part.1, 0)) {
        text += &format!("public {ty} {name}() {{ return {name}; }}");
    }
    if lacks("toString", 0) {
        let parts = components.each(", ", |_, name| format!("{name}=\" + {name} + \""));
        text += &format!("public final java.lang.String toString() {{ return \"{name}[{parts}]\"; }}");
    }
    if lacks("hashCode", 0) {
        let steps = components.each("", |_, name| format!("$h = $h * 31 + java.util.Objects.hashCode({name});"));
        text += &format!("public final int hashCode() {{ int $h = 0; {steps} return $h; }}");
    }
    if lacks("equals", 1) {
        let tests = components.each("", |ty, name| match primitive(ty) {
            Some(Type::Float | Type::Double) | None => format!("&& java.util.Objects.equals({name}, $r.{name})"),
            Some(_) => format!("&& {name} == $r.{name}"),
        });
        text +=
            &format!("public final boolean equals(java.lang.Object $o) {{ return $o instanceof {name} $r {tests}; }}");
    }
    add_members(class, 0, &text)
}
