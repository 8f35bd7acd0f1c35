use tidepool_java::jtreg::Header;

#[test]
fn a_header_gives_runs_and_bugs() {
    let header = Header::parse(
        "/* Copyright */\r\n/**\r\n * @test id=one\r\n * @bug 8351889 JDK-8262831\r\n * @summary Two\r\n * lines\r\n \
         * @run main/othervm/timeout=60 -Xbatch\r\n *      -XX:CompileCommand=\"exclude a.B::c\" a.B 7\r\n * @run driver a.B\r\n */",
    )
    .unwrap();
    assert_eq!(header.bugs, ["8351889", "8262831"]);
    assert_eq!(header.summary.as_deref(), Some("Two lines"));
    assert_eq!(header.runs[0].flags, ["-Xbatch", "-XX:CompileCommand=exclude a.B::c"]);
    assert_eq!((header.runs[0].main_class.as_deref(), &header.runs[0].args[..]), (Some("a.B"), &["7".to_string()][..]));
    assert!(header.runs[1].flags.is_empty() && header.is_self_contained());
}

#[test]
fn other_files_make_a_test_dependent() {
    assert_eq!(Header::parse("/* @test @library /test/lib\n@run build X */").unwrap().needs, ["@library", "@build"]);
    assert_eq!(Header::parse("/* @param x */ class A {}"), None);
}
