//! `which`, and the changes between two releases.

use std::fs;

use tidepool_engine::{DumpReader, Release, Reproducer, Session, Vm, bugs, releases};
use tidepool_gallery::find_example;

use crate::{name_of, test_files};

fn release(text: &str) -> Release {
    text.parse().unwrap()
}

#[test]
fn among_all_the_bugs_of_its_release_each_example_is_told_its_own() {
    for bug in bugs() {
        let mut reproducer = find_example(bug.id).unwrap().reproducer;
        if bug.vm == Vm::C2 && reproducer.edits.is_empty() {
            // In an older release another bug may strike first.
            let last = releases().into_iter().find(|&it| it.whole_line() == reproducer.jdk && bug.is_in(it));
            reproducer.set_jdk(last.unwrap_or(reproducer.jdk.first_of_line()));
            reproducer.set_bug(bug.id, true);
            let mut fixes = Session::default().which(&reproducer).unwrap().fixes;
            // A later fix of the same mistake is needed too.
            fixes.retain(|id| !bug.change.hidden_by().iter().any(|later| later.entry().id == id));
            assert_eq!(fixes, [bug.id]);
        }
    }
}

#[test]
fn with_no_release_named_the_first_of_each_line_is_tried() {
    let example = find_example("JDK-8314024").unwrap().reproducer;
    let diagnosis = Session::default().which(&Reproducer { jdk: Release::default(), ..example.fixed() }).unwrap();
    assert_eq!((diagnosis.jdk, diagnosis.first_release()), (release("17.0.0"), Some(release("17.0.10"))));
}

#[test]
fn what_no_fix_cures_may_be_new() {
    let mut by_hand = find_example("JDK-8286800").unwrap().reproducer.fixed();
    by_hand.set_jdk(release("17.0.10"));
    for reproducer in [by_hand, Reproducer::new("static int test(int a) { return a; }")] {
        let diagnosis = Session::default().which(&reproducer).unwrap();
        assert!(diagnosis.fixes.is_empty() && diagnosis.advice().contains("new"), "{diagnosis:?}");
    }
}

#[test]
fn the_changes_that_matter_to_a_method_are_named() {
    let ids = |source: &str| {
        let since = Session::default().news(&Reproducer::new(source), Release::OLDEST).unwrap();
        since.changes.into_iter().map(|news| (news.id, news.effect)).collect::<Vec<_>>()
    };
    let factored = ids("static int test(int n) { return n * 111 + n * 999; }");
    assert_eq!(factored, [("JDK-8270366".to_owned(), "AddI 1 → 0, MulI 2 → 1".to_owned())]);
    assert_eq!(ids("static int test(int a, int b) { return a ^ b; }"), []);
}

#[test]
fn a_method_can_be_compiled_with_the_features_of_any_release_in_between() {
    for path in test_files("reference/jdk25", ".java") {
        let reproducer =
            Reproducer { method: Some("test".into()), ..Reproducer::new(fs::read_to_string(&path).unwrap()) };
        let since = Session::default().news(&reproducer, Release::OLDEST).unwrap();
        let is_vectorized = since.changes.iter().any(|news| news.id == "superword");
        let name = name_of(&path);
        assert!(is_vectorized || !["AddArrays", "Dot", "XorBytes"].contains(&name.as_str()), "{name}");
    }
}

#[test]
fn a_dump_is_compared_with_the_release_and_the_collector_that_wrote_it() {
    let model_for = |folder: &str| {
        let mut reader = DumpReader::default();
        reader.add("the dump", fs::File::open(&test_files(folder, "/SumArray.xml.gz")[0]).unwrap());
        let model = reader.finish().model_of(String::new());
        (model.jdk.to_string(), model.flags.join(" "))
    };
    assert_eq!(model_for("reference/programs"), ("17".into(), "-XX:+UseSerialGC".into()));
    assert_eq!(model_for("reference/jdk25"), ("25".into(), String::new()));
}

#[test]
fn a_bug_that_another_hides_is_named_too() {
    let [first, second] = ["JDK-8298118", "JDK-8271954"].map(|id| find_example(id).unwrap().reproducer);
    let both = "public class Both { public static void main(String[] a) { Gauge.main(a); Rigging.main(a); } }";
    let classes = [&first.source, &second.source].map(|source| source.replace("public class", "class"));
    let mut reproducer = Reproducer { source: format!("{both}\n{}", classes.join("\n")), ..first };
    reproducer.set_jdk(release("17.0.1"));
    let diagnosis = Session::default().which(&reproducer).unwrap();
    assert!(["JDK-8298118", "JDK-8271954"].iter().all(|id| diagnosis.fixes.contains(&id.to_string())), "{diagnosis:?}");
    assert_eq!(diagnosis.first_release(), Some(release("20.0.0")));
}

/// Longer than the brief run that `which` begins with.
const BUSY: &str = "for (int i = 0; i < 3_000_000; i++) sum += i ^ sum;";

fn which_under_17(test: &str, main: &str) -> tidepool_protocol::Diagnosis {
    let source = format!("class A {{ static int sum; {test} public static void main(String[] args) {{ {main} }} }}");
    let mut reproducer = Reproducer::new(source);
    reproducer.flags = vec!["-XX:CompileCommand=compileonly,A::test".into(), "-XX:-TieredCompilation".into()];
    reproducer.set_jdk(release("17.0.0"));
    Session::default().which(&reproducer).unwrap()
}

#[test]
fn a_bug_is_found_however_long_the_program_computes_before_or_after_it() {
    let test = "static int[] more = new int[64]; static int test() { int n = 0;
        for (int i = 3; i < 20; i++) for (long k = 1; k < i; k++) if (k > 10) n++;
        for (int it : more) n += it; return n; }";
    let calls = "for (int i = 0; i < 1000; i++) test();";
    for main in [format!("{calls} {BUSY}"), format!("{BUSY} {calls}")] {
        let diagnosis = which_under_17(test, &main);
        assert_eq!(diagnosis.fixes, ["JDK-8277906"]);
        assert!(diagnosis.advice().contains("only its beginning"));
    }
    assert!(!which_under_17(test, calls).is_cut_short);
}

#[test]
fn a_brief_run_invents_no_finding() {
    // With no profile this fails as JDK-8356647 does. With one, the loop is seen to stop at once.
    let test = "static int test(boolean stops) { int n = 0;
        for (int i = Integer.MIN_VALUE; i < Integer.MAX_VALUE; i++) { n ^= i; if (stops) break; } return n; }";
    let late = which_under_17(test, &format!("{BUSY} for (int i = 0; i < 20_000; i++) test(true);"));
    assert_eq!(late.finding, None);

    // Compiled code comes to the program's own exception within the brief run, and the interpreter does not.
    let test = "static int test(int x) { int n = 0; for (int i = 0; i < 4; i++) n += x ^ i; return n; }";
    let throws =
        which_under_17(test, "for (int i = 0; i < 120_000; i++) sum += test(i); throw new IllegalStateException();");
    assert_eq!(throws.finding, None);
}
