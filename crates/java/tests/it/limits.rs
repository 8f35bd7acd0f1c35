//! Large and deep inputs, on a stack no larger than a WebAssembly module's.

use tidepool_java::limits::{MAX_NESTING, MAX_SOURCE_BYTES};
use tidepool_java::{DiagnosticKind, compile};

use crate::javac::java_files;
use crate::{compiled, refused};

/// Frames of an unoptimized build are several times the size of those that ship.
const STACK: usize = if cfg!(debug_assertions) { 4 << 20 } else { 768 << 10 };

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK).spawn(test).unwrap().join().unwrap();
}

fn in_method(body: &str) -> String {
    format!("int v; Test t; Test m() {{ return t; }} int f(int x, boolean b, int[] a) {{ {body} return x; }}")
}

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// What comes before, what opens a level, the core, what closes a level, and what comes after.
const NESTINGS: [[&str; 5]; 19] = [
    ["x = ", "(", "x", ")", ";"],
    ["x = ", "~", "x", "", ";"],
    ["x = ", "(int) ", "x", "", ";"],
    ["x = ", "x + (", "x", ")", ";"],
    ["x = ", "x = ", "x", "", ";"],
    ["x = ", "b ? 1 : ", "x", "", ";"],
    ["x = ", "a[", "x", "]", ";"],
    ["x = ", "f(", "x", ", b, a)", ";"],
    ["x = ", "switch (x) { default -> ", "x", "; }", ";"],
    ["b = b", "", "", " == b", ";"],
    ["x = t", "", "", ".t", ".v;"],
    ["x = t", "", "", ".m()", ".v;"],
    ["", "{", "", "}", ""],
    ["", "for (; b; ) {", "", "}", ""],
    ["", "try {", "x++;", "} catch (Error e) { }", ""],
    ["", "synchronized (a) {", "", "}", ""],
    ["", "switch (x) { case 1: ", "", "}", ""],
    ["", "new Object() { void g() { ", "", "} };", ""],
    ["", "new Thread(() -> { ", "", "});", ""],
];

#[test]
fn nesting_compiles_up_to_the_limit_and_is_refused_past_it() {
    on_small_stack(|| {
        for [before, open, core, close, after] in NESTINGS {
            let source =
                |depth: usize| in_method(&[before, &open.repeat(depth), core, &close.repeat(depth), after].concat());
            assert_eq!(refused(&source(5_000)).kind, DiagnosticKind::Limit, "{open}{close}");
            let depths: Vec<_> = (0..=MAX_NESTING as usize).collect();
            let deepest = depths.partition_point(|&depth| compile(&source(depth)).is_ok()) - 1;
            assert!(deepest >= MAX_NESTING as usize / 5, "{open}{close}: {deepest}");
        }
    });
}

#[test]
fn chains_are_not_nesting() {
    on_small_stack(|| {
        let else_ifs = numbered(3_000, |key| format!("if (x == {key}) x++; else "));
        let chains = [
            ["x = x", " + x * 2"],
            ["b = b", " || x > 1 && b"],
            ["String s = \"\"", " + x"],
            ["String s = \"\"", " + 1"],
        ];
        for body in
            chains.map(|[first, link]| format!("{first}{};", link.repeat(5_000))).into_iter().chain([else_ifs + ";"])
        {
            assert_eq!(compiled(&in_method(&body)).user_methods().count(), 3);
        }
    });
}

#[test]
fn sizes_are_refused_by_name() {
    on_small_stack(|| {
        let cases = [
            (" ".repeat(MAX_SOURCE_BYTES + 1), "larger than"),
            (in_method(&"x++;".repeat(30_000)), "code too large"),
            (in_method(&["try { x++; } finally {".repeat(60), "}".repeat(60)].concat()), "code too large"),
            (
                format!("final String s = \"{}\";", "x".repeat(60_000))
                    + &numbered(1_000, |n| format!("String s{n} = s + {n};")),
                "steps",
            ),
            (numbered(3_000, |n| format!("class A{n} {{}}")), "classes"),
            (numbered(500, |n| format!("class A{n} extends A{} {{}}", n + 1)) + "class A500 {}", "supertypes"),
            (
                numbered(2_000, |n| format!("static final int A{n} = Test.A{};", n + 1))
                    + "static final int A2000 = 1;",
                "depend",
            ),
            (
                numbered(40, |n| format!("primitive class A{n} {{ A{0} a = A{0}.default, b = a; }}", n + 1))
                    + "primitive class A40 {}",
                "flat",
            ),
        ];
        for (source, message) in cases {
            assert!(refused(&source).message.contains(message), "{message}: {}", refused(&source));
        }
    });
}

/// Damages the test programs a token at a time. Whatever the verdict, it must come as a value.
#[test]
fn damaged_programs_never_panic() {
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    let mut seed = 1_u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    let mut refusals = 0;
    for file in java_files(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs")) {
        let source = std::fs::read_to_string(file).unwrap();
        let pieces: Vec<_> = source.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..rounds {
            let (mut damaged, at) = (pieces.clone(), below(pieces.len()));
            damaged[at] = if below(3) == 0 { "" } else { pieces[below(pieces.len())] };
            let damaged = damaged.concat();
            for error in compile(&damaged).err().unwrap_or_default() {
                assert!(damaged.get(error.span.range()).is_some(), "{error}");
                refusals += 1;
            }
        }
    }
    assert!(refusals > 0);
}
