//! OpenJ9's two asserts, and its passes against the interpreter.

use std::collections::BTreeSet;
use std::fs;

use tidepool_engine::{EvalRequest, Outcome, Reproducer, Session, Verdict, Vm, headline, rules};
use tidepool_trace::query::forest;
use tidepool_trace::{Content, State, StepId};

use crate::{name_of, test_files};

const UNION: &str = "OPENJ9-19836";
const DEPENDENCIES: &str = "OPENJ9-19849";
const MEMBERS: &str = "int x; long y; T next; static T root; static int count; int get() { return x; }
    static class Small { int a, b; }
    static class Seven { long a, b, c, d, e, f, g; }
    static class Eight { long a, b, c, d, e, f, g, h; }";

fn reproducer(source: &str, bugs: &[&str]) -> Reproducer {
    Reproducer { vm: Vm::OpenJ9, bugs: bugs.iter().map(|&bug| bug.to_owned()).collect(), ..Reproducer::new(source) }
}

fn run(body: &str, bugs: &[&str]) -> Outcome {
    let source = format!("class T {{ {MEMBERS}\nstatic Object test(T t, int n, int[] a, String[] s) {{ {body} }} }}");
    Session::default().run(&reproducer(&source, bugs))
}

fn report(body: &str, bugs: &[&str]) -> String {
    let outcome = run(body, bugs);
    assert!(matches!(outcome.verdict, Verdict::Clean | Verdict::Assert), "{body}: {}", headline(&outcome));
    outcome.finding().map(|finding| finding.report.clone()).unwrap_or_default()
}

/// The first capacity of the last dependency list, and its last cursor and capacity.
fn dependencies(outcome: &Outcome) -> (u32, u32, u32) {
    let sheet = outcome.trace.as_ref().unwrap().sheets.iter().find(|sheet| sheet.name == "Dependencies").unwrap();
    let Content::Tallies(tallies) = &sheet.content else { panic!("dependencies are tallies") };
    let last = tallies.last().unwrap();
    (tallies.iter().find(|tally| tally.node == last.node).unwrap().limit.1, last.count.1, last.limit.1)
}

#[test]
fn every_way_to_build_an_aloadi_fires_the_union_assert() {
    let bodies =
        ["return t.next;", "return s[n];", "count = t.get(); return null;", "return T.class;", "return new Small();"];
    for body in bodies {
        assert!(
            report(body, &[UNION]).contains("_unionPropertyA union is not disjoint for this node aloadi"),
            "{body}"
        );
        assert_eq!(report(body, &[]), "", "{body}");
    }
    for body in
        ["count = t.x + (int) t.y + a[n]; return t;", "t.next = t; s[0] = null; return root;", "return new int[n];"]
    {
        assert_eq!(report(body, &[UNION]), "", "{body}");
    }
}

#[test]
fn asserts_print_as_openj9_prints_them() {
    let compiling = "compiling T.test(LT;I[I[Ljava/lang/String;)Ljava/lang/Object; at level: cold\n";
    let union = report("return t.next;", &[UNION]);
    assert!(union.starts_with("Assertion failed at openj9/runtime/compiler/il/J9Node.cpp:63: self()->hasSymbolRef"));
    assert!(union.contains("self()->hasDataType() <= 1\nVMState: 0x00050080\n\t_unionPropertyA"), "{union}");
    assert!(union.ends_with(&format!("DataType) = ({{1,0}},0,0,0,1,0)\n\n{compiling}")), "{union}");
    assert!(report("return new Small();", &[UNION]).contains("VMState: 0x000503ff"));
    let expected = "Assertion failed at omr/compiler/x/codegen/OMRRegisterDependency.hpp:208: \
                    newCursor <= _numPostConditions\nVMState: 0x0005ff04\n\tToo many dependencies\n";
    assert_eq!(report("return new int[n];", &[DEPENDENCIES]), format!("{expected}{compiling}"));
}

#[test]
fn the_dependency_arithmetic_decides_which_allocations_fire() {
    let rows = [
        ("return new Small();", (6, 5, 5), false),
        ("return new Seven();", (6, 5, 5), false),
        ("return new Eight();", (6, 5, 4), true),
        ("s[0] = Small.class.getName(); return new Small();", (7, 6, 5), true),
        ("return new int[4];", (7, 5, 6), false),
        ("return new int[100];", (7, 5, 4), false),
        ("count = n / 100; return new int[100];", (7, 6, 5), true),
        ("return new int[n];", (8, 6, 5), true),
        ("return new String[n];", (8, 6, 5), true),
    ];
    for (body, counts, fires) in rows {
        let outcome = run(body, &[DEPENDENCIES]);
        assert_eq!((dependencies(&outcome), outcome.verdict == Verdict::Assert), (counts, fires), "{body}");
        let fixed = run(body, &[]);
        let (_, cursor, capacity) = dependencies(&fixed);
        assert!(fixed.verdict == Verdict::Clean && cursor <= capacity, "{body}");
    }
    for left_to_the_helper in ["return new int[n][n];", "return new int[0x100000];", "return new int[-1];"] {
        assert_eq!(report(left_to_the_helper, &[DEPENDENCIES]), "");
    }
}

#[test]
fn the_first_bug_hides_the_second() {
    for body in ["return new Eight();", "return new int[t.next.x];"] {
        assert!(report(body, &[DEPENDENCIES]).contains("Too many dependencies"), "{body}");
        assert!(report(body, &[UNION, DEPENDENCIES]).contains("union is not disjoint"), "{body}");
    }
}

#[test]
fn a_method_past_the_limit_is_refused_with_its_line() {
    let outcome = run(&("if (n > 0) n--;\n".repeat(2600) + "return t;"), &[]);
    assert_eq!(
        headline(&outcome),
        "refused: T::test needs more than the limit of 5000 blocks in OpenJ9's IL, at line 2504"
    );
}

#[test]
fn the_reference_programs_compile_clean_and_print_the_same() {
    for path in test_files("reference/programs", ".java") {
        let (reproducer, mut session) = (reproducer(&fs::read_to_string(&path).unwrap(), &[]), Session::default());
        let outcome = session.run(&reproducer);
        assert!(outcome.verdict == Verdict::Clean && outcome.calls_compared > 0, "{}", headline(&outcome));
        let [compiled, interpreted] = [true, false].map(|compiled| session.exec(&reproducer, compiled).unwrap().stdout);
        assert_eq!(compiled, interpreted, "{}", name_of(&path));
    }
}

#[test]
fn the_trees_are_right_after_every_rewrite_of_every_rule() {
    let source = fs::read_to_string(test_files("files", "OpenJ9Rewrites.java").remove(0)).unwrap();
    let (reproducer, mut session) = (reproducer(&source, &[]), Session::default());
    let trace = session.run(&reproducer).trace.unwrap();
    let mut used = BTreeSet::new();
    for step in (0..trace.steps.len() as u32).map(StepId) {
        let name = trace.rule_of(step).name.as_str();
        let is_rewrite =
            !["Initial Trees", "Instruction Selection"].contains(&&*trace.phases[trace.phase_of(step)].name);
        if (used.insert(name) || step.0 % 8 == 0) && is_rewrite {
            for arguments in ["_,_,_", "0,-5,null"] {
                let request = EvalRequest { step: Some(step), arguments: arguments.to_owned() };
                assert_eq!(session.evaluate(&reproducer, &request).unwrap().difference, None, "step {}", step.0);
            }
        }
    }
    let unused: Vec<String> =
        rules(Vm::OpenJ9).into_iter().map(|it| it.name).filter(|it| !used.contains(&**it)).collect();
    assert_eq!(unused, ["verify"]);
}

#[test]
fn the_trace_holds_the_trees_as_a_log_prints_them() {
    let source = "class T { int[] a; int test(int i) { return a[i]; } }";
    let trace = Session::default().run(&reproducer(source, &[])).trace.unwrap();
    let state = State::after(&trace, StepId(trace.phases[0].steps_end - 1));
    let opcodes: Vec<String> = forest(&state).iter().map(|line| line.columns(&trace, &state)[1].clone()).collect();
    let expected = "BBStart|compressedRefs|  aloadi|    aload|  lconst|NULLCHK|  arraylength|    ==>aloadi|BNDCHK|\
                    \x20 ==>arraylength|  iload|ireturn|  iloadi|    aladd|      ==>aloadi|      ladd|        lshl|\
                    \x20         i2l|            ==>iload|          iconst|        lconst|BBEnd";
    assert_eq!(opcodes.join("|"), expected);
}
