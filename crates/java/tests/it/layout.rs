//! Field offsets, dispatch and value classes.

use tidepool_bytecode::{Op, Program, Type, ValueFlavor};

use crate::{compiled, method};

fn offsets(program: &Program, class: &str) -> Vec<u32> {
    program[program.class_named(class).unwrap()].fields.iter().map(|&field| program[field].offset).collect()
}

#[test]
fn fields_lie_where_hotspot_puts_them() {
    let program = compiled(
        "class A { byte b; long l; Object o; } class B extends A { short s; int i; }
         class S { static int i; static long l; static Object o; static byte b; }",
    );
    assert_eq!(offsets(&program, "A"), [12, 16, 24]);
    assert_eq!(offsets(&program, "B"), [14, 28]);
    assert_eq!(offsets(&program, "S"), [128, 120, 112, 132]);
    assert_eq!(program[program.class_named("B").unwrap()].instance_size, 32);
}

#[test]
fn dispatch_prefers_classes_and_then_specific_interfaces() {
    let program = compiled(
        "interface I { default void f() {} } interface J extends I { default void f() {} }
         class A implements I, J {} class B extends A { public void f() {} } class C extends B implements J {}",
    );
    let class = |name| program.class_named(name).unwrap();
    let f = method(&program, "f");
    let holders = ["A", "B", "C"].map(|name| program[program.dispatch(class(name), f)].class);
    assert_eq!(holders, ["J", "B", "B"].map(class));
    assert_eq!(program.unique_target(class("A"), f), None);
    assert_eq!(program.unique_target(class("B"), f), Some(program.dispatch(class("B"), f)));
}

#[test]
fn value_classes_have_three_spellings() {
    for (word, statement, flavor) in [
        ("primitive", "", ValueFlavor::Primitive),
        ("inline", "", ValueFlavor::Inline),
        ("value", "String unrelated = null;", ValueFlavor::RestrictedValue),
        ("value", "v = null;", ValueFlavor::Value),
        ("value", "if (all[0] == null) value++;", ValueFlavor::Value),
    ] {
        let program = compiled(&format!(
            "{word} class V {{ long a = 1; int b = 2; }}
             class H {{ V v; V.ref r; @NullRestricted V n; V test(V[] all, int value) {{ {statement} r = null; v = r; return V.default; }} }}"
        ));
        let (value, holder) = (program.class_named("V").unwrap(), program.class_named("H").unwrap());
        let is_flat = flavor != ValueFlavor::Value;
        assert_eq!(program[value].value, Some(flavor));
        assert_eq!(
            program[holder].fields.iter().map(|&field| program[field].is_flat()).collect::<Vec<_>>(),
            [is_flat, false, true]
        );
        let test = &program[method(&program, "test")];
        assert_eq!(program.element_size(test.params[0].element().unwrap()), if is_flat { 16 } else { 4 });
        let has = |op| test.code.as_ref().unwrap().instructions.iter().any(|it| it.op == op);
        assert_eq!([has(Op::DefaultValue(value)), has(Op::CheckCast(Type::NullFree(value)))], [is_flat; 2]);
    }
}
