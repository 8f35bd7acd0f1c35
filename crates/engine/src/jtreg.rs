//! A reproducer as a regression test for a real HotSpot.

use tidepool_protocol::{Diagnostic, Outcome, Reproducer, Vm, join_flags};

use crate::tokens::{cut, tokens};

/// What makes a real VM run as the model does.
const SET_UP: [&str; 7] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-Xbatch",
    "-XX:-TieredCompilation",
    "-XX:+UseSerialGC",
    "-XX:-UseSuperWord",
    "-XX:-UseOnStackReplacement",
];

#[derive(Clone, Debug, PartialEq)]
pub struct JtregTest {
    /// The file must be named after the class with `main`.
    pub file_name: String,
    pub text: String,
}

pub(crate) fn test(
    reproducer: &Reproducer,
    outcome: &Outcome,
    main_class: Option<&str>,
    arguments: &[String],
) -> Result<JtregTest, Diagnostic> {
    let Some(main_class) = main_class else {
        return Err(
            Diagnostic::new("a jtreg test needs a class with a `main`").with_help("add one that calls the method")
        );
    };
    if !reproducer.edits.is_empty() {
        return Err(Diagnostic::new("a real VM cannot replay graph edits").with_help("share a link instead"));
    }
    let mut lines = vec!["@test".to_owned()];
    let mut bugs: Vec<&str> =
        reproducer.bugs.iter().chain(&outcome.offered_bugs).filter_map(|id| id.strip_prefix("JDK-")).collect();
    bugs.sort_unstable();
    bugs.dedup();
    lines.extend((!bugs.is_empty()).then(|| format!("@bug {}", bugs.join(" "))));
    let method = outcome.target().map_or("", |method| &method.name);
    lines.push(format!(
        "@summary {}",
        outcome.finding().map_or(&format!("Compiles {method}"), |finding| &finding.title)
    ));

    let mut flags = flags(reproducer, outcome, method);
    let command = join_flags(&[&[main_class.to_owned()], arguments].concat());
    lines.push(format!("@run main/othervm {} {command}", join_flags(&flags)));
    // The model's seed means nothing to a real VM, which picks its own when given none.
    if flags.extract_if(.., |flag| flag.starts_with("-XX:StressSeed=")).count() > 0 {
        lines.push(format!("@run main/othervm {} {command}", join_flags(&flags)));
    }
    // Neither `*/` nor a Unicode escape may end the comment early.
    let inert = |line: &String| line.replace("*/", "*.").replace('\\', "/").replace(['\n', '\r'], " ");
    let header: String = lines.iter().map(|line| format!(" * {}\n", inert(line))).collect();

    let source = reproducer.source.trim_start_matches('\u{feff}');
    let is_header = |text: &str| text.starts_with("/*") && text.contains("@test");
    let body = cut(source, tokens(source).into_iter().filter(|span| is_header(&source[span.clone()])));
    let simple_name = main_class.rsplit('.').next().and_then(|name| name.split('$').next()).unwrap_or(main_class);
    Ok(JtregTest {
        file_name: format!("{simple_name}.java"),
        text: format!("/*\n{header} */\n\n{}", body.trim_start()),
    })
}

fn flags(reproducer: &Reproducer, outcome: &Outcome, method: &str) -> Vec<String> {
    let given: Vec<&String> =
        outcome.runs.get(reproducer.run as usize).into_iter().flatten().chain(&reproducer.flags).collect();
    let has = |part: &str| given.iter().any(|flag| flag.to_ascii_lowercase().contains(part));
    let mut flags = Vec::new();
    if reproducer.vm == Vm::C2 {
        // A VM refuses two collectors.
        let has_collector = given.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC"));
        let wanted = |flag: &&str| !(given.iter().any(|given| given == flag) || has_collector && flag.ends_with("GC"));
        flags.extend(SET_UP.into_iter().filter(wanted).map(str::to_owned));
        if !has("compileonly") {
            flags.push(format!("-XX:CompileCommand=compileonly,{method}"));
        }
    }
    flags.extend(given.into_iter().cloned());
    flags
}
