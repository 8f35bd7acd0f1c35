//! The head of an `hs_err_pid*.log`.

use tidepool_trace::Finding;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CrashLog {
    /// The assert, guarantee or signal. Its `report` is the log's header.
    pub finding: Finding,
    /// The `Java VM:` line.
    pub vm: String,
    /// The options of the `Command Line:`.
    pub flags: Vec<String>,
    /// `Class::method` of the current compile task.
    pub method: Option<String>,
}

impl CrashLog {
    /// `None` if `log` has no fatal error's header.
    pub fn parse(log: &str) -> Option<CrashLog> {
        let lines = log.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
        let header: Vec<&str> = lines
            .clone()
            .skip_while(|line| !line.starts_with("# A fatal error has been detected"))
            .take_while(|line| line.starts_with('#'))
            .collect();
        let said = header.iter().map(|line| line.trim_start_matches('#').trim()).filter(|line| !line.is_empty());
        let mut error = said.clone().skip(1).take_while(|line| !line.starts_with("JRE version"));
        let place = error.next()?;
        let (condition, message) = match error.next() {
            Some(failure) => split_failure(failure),
            None => ("", place.split(" at pc=").next().unwrap_or(place)),
        };
        let frame = said.clone().skip_while(|line| !line.starts_with("Problematic frame")).nth(1).unwrap_or_default();
        let function = frame.split_once(']').and_then(|(_, rest)| rest.trim().split(['(', '+']).next());
        let task = lines.clone().skip_while(|line| !line.starts_with("Current CompileTask")).nth(1).unwrap_or_default();
        let command = lines.clone().find_map(|line| line.strip_prefix("Command Line:")).unwrap_or_default();
        Some(CrashLog {
            finding: Finding {
                condition: condition.to_owned(),
                message: message.to_owned(),
                title: message.split(" (").next().unwrap_or(message).to_owned(),
                function: function.unwrap_or_default().to_owned(),
                report: format!("#\n{}\n", header.join("\n")),
                ..Finding::default()
            },
            vm: said.clone().find_map(|line| line.strip_prefix("Java VM: ")).unwrap_or_default().to_owned(),
            flags: command.split_whitespace().take_while(|word| word.starts_with('-')).map(str::to_owned).collect(),
            method: task.split_whitespace().find(|word| word.contains("::")).map(str::to_owned),
        })
    }
}

/// The condition and message of `assert(...) failed: ...`, `guarantee(...) failed: ...` or `fatal error: ...`.
fn split_failure(failure: &str) -> (&str, &str) {
    match failure.split_once(") failed: ") {
        Some((check, message)) => (check.split_once('(').map_or(check, |(_, condition)| condition), message),
        None => ("", failure.strip_prefix("fatal error: ").unwrap_or(failure)),
    }
}
