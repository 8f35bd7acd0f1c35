//! `meet` and `join` bound their operands, in either order.

use tidepool_bytecode::{Class, ClassId, Flags, Program, Type};
use tidepool_c2::types::{Ptr, Range, Ty};

/// The fixed classes, then `A implements Cloneable`, `final B extends A` and `C`.
fn program() -> Program {
    let class = |name: &str, flags: Flags, superclass: u32, interfaces: &[ClassId]| {
        let mut class = Class::new(name.into(), flags);
        (class.superclass, class.interfaces) = ((name != "Object").then_some(ClassId(superclass)), interfaces.to_vec());
        class
    };
    let plain = |name: &str| class(name, Flags::default(), 0, &[]);
    let interface = |name: &str| class(name, Flags::INTERFACE, 0, &[]);
    let mut classes = Vec::from(["Object", "String", "Throwable", "Class"].map(plain));
    classes.extend(["Cloneable", "Serializable"].map(interface));
    classes.extend([
        class("A", Flags::default(), 0, &[ClassId::CLONEABLE]),
        class("B", Flags::FINAL, 6, &[]),
        plain("C"),
    ]);
    let mut program = Program { classes, ..Program::default() };
    program.link();
    program
}

fn samples(program: &Program) -> Vec<Ty> {
    let classes = [0, 4, 6, 7, 8].map(|id| Type::Class(ClassId(id)));
    let arrays = classes.into_iter().chain([Type::Int, Type::Int.array()]).map(Type::array);
    let mut types = vec![Ty::Top, Ty::Bottom, Ty::NULL, Ty::INT, Ty::BOOL, Ty::CHAR, Ty::int(-4), Ty::LONG, Ty::FLOAT];
    types.extend([
        Ty::float(0.0),
        Ty::float(-0.0),
        Ty::Control,
        Ptr::mirror(Type::Int).into(),
        Ptr::mirror(Type::Long).into(),
    ]);
    for class in classes.into_iter().chain(arrays) {
        let declared = Ptr::declared(program, class);
        types.extend([declared, declared.not_null()].map(Ty::Ptr));
        if class.is_array() {
            types.extend(
                [Range::exactly(2), Range::new(3, 9, 0)].map(|length| Ty::Ptr(Ptr::exact(class).with_length(length))),
            );
        }
    }
    types
}

#[test]
fn meet_is_the_least_upper_bound_and_join_the_greatest_lower() {
    let program = program();
    let types = samples(&program);
    let within = |a: Ty, b: Ty| a.within(b, &program);
    for (&a, &b) in types.iter().flat_map(|a| types.iter().map(move |b| (a, b))) {
        let (meet, join) = (a.meet(b, &program), a.join(b, &program));
        let pair = format!("{} and {}", a.text(&program), b.text(&program));
        assert_eq!((meet, join), (b.meet(a, &program), b.join(a, &program)), "{pair}");
        assert!(within(a, meet) && within(b, meet) && within(join, a) && within(join, b), "{pair}");
        for &c in &types {
            assert!(!(within(a, c) && within(b, c)) || within(meet, c), "{pair} under {}", c.text(&program));
            assert!(!(within(c, a) && within(c, b)) || within(c, join), "{pair} over {}", c.text(&program));
        }
    }
}
