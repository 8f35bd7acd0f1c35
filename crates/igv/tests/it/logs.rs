use tidepool_igv::CrashLog;

use crate::read;

const LOG: &str = include_str!("../../../../tests/reference/base-mismatch/hs_err.log");

fn log(text: &str) -> CrashLog {
    read(text).crashes.remove(0)
}

#[test]
fn a_crash_log_gives_its_assert_method_flags_and_seed() {
    let whole = log(LOG);
    let finding = &whole.finding;
    assert_eq!(finding.message, "Base pointers must match (addp 286)");
    assert_eq!(finding.title, "Base pointers must match");
    assert_eq!(finding.function, "Compile::final_graph_reshaping_main_switch");
    assert!(finding.condition.starts_with("!addp->is_AddP()") && finding.condition.ends_with("(AddPNode::Base)"));
    assert_eq!((whole.method.as_deref(), whole.seed), (Some("BaseMismatch::test"), Some(1_112_180_349)));
    assert_eq!((whole.flags.len(), whole.flags[0].as_str()), (11, "-Xbatch"));
    assert_eq!(log(&format!("\u{feff}It dies like this:\r\n\r\n> {}", LOG.replace('\n', "\r\n> "))), whole);
    assert_eq!(log(&LOG.replace("->is_top() || ", "->is_top() ||\n")).finding.condition, finding.condition);
}

#[test]
fn a_seed_that_the_vm_chose_is_found_among_its_flags() {
    let text = LOG.replace(" -XX:StressSeed=1112180349", "")
        + "[Global flags]\n  uint StressSeed   = 77   {C2 diagnostic} {ergonomic}";
    assert_eq!(log(&text).seed, Some(77));
}

#[test]
fn a_few_quoted_lines_of_any_failure_will_do() {
    for (text, condition, message) in [
        ("assert(no_dead_loop) failed: dead loop detected\n\nAny idea?", "no_dead_loop", "dead loop detected"),
        ("#  guarantee(n != nullptr) failed: No Node.\n#", "n != nullptr", "No Node."),
        ("#  Internal Error (node.cpp:9), pid=1, tid=2\n#  fatal error: no way\n#", "", "no way"),
        ("#  SIGSEGV (0xb) at pc=0x00007f, pid=1, tid=2\n#\n# JRE version: 21", "", "SIGSEGV (0xb)"),
    ] {
        let finding = log(text).finding;
        assert_eq!((finding.condition.as_str(), finding.message.as_str()), (condition, message));
    }
}
