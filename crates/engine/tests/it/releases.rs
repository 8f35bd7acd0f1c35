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

#[test]
fn a_bug_is_found_however_long_the_program_computes_before_or_after_it() {
    let example = find_example("JDK-8298118").unwrap().reproducer;
    let class = example.source.split("class ").nth(1).unwrap().split_whitespace().next().unwrap();
    let (call, busy) = (format!("{class}.main(args);"), "for (int i = 0; i < 3_000_000; i++) sum += i ^ sum;");
    for (body, is_cut_short) in [(format!("{call} {busy}"), true), (format!("{busy} {call}"), true), (call, false)] {
        let first =
            format!("public class First {{ static int sum; public static void main(String[] args) {{ {body} }} }}");
        let source = format!("{first}\n{}", example.source.replace("public class", "class"));
        let mut reproducer = Reproducer { source, ..example.clone() };
        reproducer.flags.push("-XX:CompileCommand=exclude,First::main".into());
        reproducer.set_jdk(release("17.0.1"));
        let diagnosis = Session::default().which(&reproducer).unwrap();
        assert_eq!((&diagnosis.fixes[..], diagnosis.is_cut_short), (&["JDK-8298118".to_owned()][..], is_cut_short));
        assert_eq!(diagnosis.advice().contains("only its beginning"), is_cut_short);
    }
}
