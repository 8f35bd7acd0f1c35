//! An `hs_err_pid*.log`, or as much of one as someone quoted.

use tidepool_trace::Finding;

/// The frames of the error handler, which stand above the one that failed.
const HANDLERS: [&str; 3] = ["VMError::", "report_", "JVM_handle_"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CrashLog {
    /// The assert, guarantee or signal. Its `report` is the log's header.
    pub finding: Finding,
    /// The `Java VM:` line.
    pub vm: String,
    /// The VM's options.
    pub flags: Vec<String>,
    /// The `StressSeed`, whether it was given or the VM chose it.
    pub seed: Option<u32>,
    /// `Class::method` of the current compile task.
    pub method: Option<String>,
}

impl CrashLog {
    /// `None` if `log` reports no fatal error. Its lines come trimmed.
    pub(crate) fn parse(log: &str) -> Option<CrashLog> {
        let lines = log.lines().filter(|line| !line.is_empty());
        let after =
            |heading: &'static str| lines.clone().skip_while(move |line| !said(line).starts_with(heading)).skip(1);
        let value = |key: &str| lines.clone().find_map(|line| said(line).strip_prefix(key)).map(str::trim);
        let header = header(lines.clone());
        let failure = failure(&header)?;
        let (condition, message) = split_failure(&failure);
        let frames = after("Problematic frame").take(1).chain(after("Native frames").take(8));
        let function = frames.filter_map(function_of).find(|name| !HANDLERS.iter().any(|it| name.starts_with(it)));
        let words = value("Command Line:").or_else(|| value("jvm_args:")).unwrap_or_default().split_whitespace();
        let leading = words.clone().take_while(|word| word.starts_with('-')).count();
        let flags = words.enumerate().filter(|&(at, word)| at < leading || word.starts_with("-X"));
        let task = after("Current CompileTask").next().unwrap_or_default();
        Some(CrashLog {
            finding: Finding {
                condition: condition.to_owned(),
                message: message.to_owned(),
                title: message.split(" (").next().unwrap_or(message).to_owned(),
                function: function.unwrap_or_default().to_owned(),
                report: header.iter().flat_map(|line| [line, "\n"]).collect(),
                ..Finding::default()
            },
            vm: value("Java VM:").unwrap_or_default().to_owned(),
            flags: flags.map(|(_, flag)| flag.to_owned()).collect(),
            seed: seed(log),
            method: task.split_whitespace().find(|word| word.contains("::")).map(str::to_owned),
        })
    }
}

fn said(line: &str) -> &str {
    line.trim_start_matches('#').trim()
}

fn is_check(line: &str) -> bool {
    (line.starts_with("assert(") || line.starts_with("guarantee(")) && line.contains(") failed")
}

fn is_place(line: &str) -> bool {
    let is_signal = (line.starts_with("SIG") || line.starts_with("EXCEPTION_")) && line.contains(" at pc=");
    is_signal || line.starts_with("Internal Error (")
}

/// From the first line that tells of the error to the end of its comment block.
fn header<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let opens = |line: &str| line.starts_with("A fatal error has been detected") || is_place(line) || is_check(line);
    let mut header = Vec::new();
    let mut strays = 0;
    for line in lines.skip_while(|line| !opens(said(line))) {
        // Mail breaks a long line, and its rest has no `#`.
        strays = if line.starts_with('#') { 0 } else { strays + 1 };
        if strays > 4 || line.starts_with("---") {
            break;
        }
        header.push(line);
    }
    let last = header.iter().rposition(|line| line.starts_with('#') || line.contains(") failed"));
    header.truncate(last.map_or(1, |last| last + 1));
    header
}

/// The line that says what failed, or else the signal.
fn failure(header: &[&str]) -> Option<String> {
    let tells = |line: &str| ["assert(", "guarantee(", "fatal error:", "Error:"].iter().any(|it| line.starts_with(it));
    match header.iter().position(|line| tells(said(line))) {
        Some(at) => {
            let rest = header[at + 1..].iter().take_while(|line| !line.starts_with('#'));
            Some(rest.fold(said(header[at]).to_owned(), |whole, line| whole + " " + line))
        }
        None => {
            let place = header.iter().map(|line| said(line)).find(|line| is_place(line))?;
            Some(place.split(" at pc=").next()?.split(", pid=").next()?.to_owned())
        }
    }
}

/// The condition and message of `assert(...) failed: ...`, `guarantee(...) failed: ...` or `fatal error: ...`.
fn split_failure(failure: &str) -> (&str, &str) {
    match failure.split_once(") failed") {
        Some((check, message)) => {
            let condition = check.split_once('(').map_or(check, |(_, condition)| condition);
            (condition, Some(message.trim_start_matches(':').trim()).filter(|it| !it.is_empty()).unwrap_or(condition))
        }
        None => ("", failure.strip_prefix("fatal error: ").unwrap_or(failure)),
    }
}

/// Of `V  [libjvm.so+0x89546c]  Compile::Optimize()+0x478`.
fn function_of(frame: &str) -> Option<&str> {
    frame.split_once(']')?.1.trim().split(['(', '+']).next().filter(|name| !name.is_empty())
}

/// From `-XX:StressSeed=7`, from the table of flags, or from a compilation log.
fn seed(log: &str) -> Option<u32> {
    let number = |rest: &str| {
        let rest = rest.trim_start_matches([' ', '\t', '=', '\'']);
        rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())].parse().ok()
    };
    ["StressSeed", "stress_test seed"].iter().find_map(|key| log.split(key).skip(1).filter_map(number).last())
}
