//! A JVM's command line, sorted into what the compilers, the choice of method and nobody takes.

use tidepool_bytecode::{MethodId, Program};
use tidepool_protocol::{Diagnostic, Notice, NoticeKind};

use crate::pattern::MethodPattern;

/// The configuration that the model imitates, and flags that only unlock others.
const ASSUMED: [&str; 13] = [
    "-Xbatch",
    "-server",
    "-XX:-BackgroundCompilation",
    "-XX:-TieredCompilation",
    "-XX:+UseSerialGC",
    "-XX:-UseSuperWord",
    "-XX:-UseOnStackReplacement",
    "-XX:+UseCompressedOops",
    "-XX:LoopStripMiningIter=0",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:CompileCommand=quiet",
];

/// `-XX:+Name`, `-XX:-Name` or `-XX:Name=value`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VmOption {
    pub spelling: String,
    pub name: String,
    /// `true` or `false` for a switch.
    pub value: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct JvmFlags {
    /// Whether to compile at once, with no profile.
    pub xcomp: bool,
    pub options: Vec<VmOption>,
    pub compile_only: Vec<MethodPattern>,
    pub exclude: Vec<MethodPattern>,
    pub inline: Vec<MethodPattern>,
    pub dont_inline: Vec<MethodPattern>,
    pub assumed: Vec<String>,
    pub without_effect: Vec<String>,
}

impl JvmFlags {
    pub fn parse<'a>(flags: impl IntoIterator<Item = &'a String>) -> Result<JvmFlags, Diagnostic> {
        let mut parsed = JvmFlags::default();
        for flag in flags {
            if !flag.starts_with('-') {
                let help = "JVM flags look like -XX:-UseLoopPredicate, -XX:StressSeed=7 or -Xcomp";
                return Err(Diagnostic::new(format!("`{flag}` is not a JVM flag")).with_help(help));
            } else if ASSUMED.contains(&flag.as_str()) {
                parsed.assumed.push(flag.clone());
            } else if !parsed.take(flag) {
                parsed.without_effect.push(flag.clone());
            }
        }
        Ok(parsed)
    }

    /// Whether the flags allow the method to be compiled on its own.
    pub fn allows(&self, matches: impl Fn(&MethodPattern) -> bool) -> bool {
        (self.compile_only.is_empty() || self.compile_only.iter().any(&matches)) && !self.exclude.iter().any(&matches)
    }

    /// Whether the last mention of a switch turns it on.
    pub fn is_on(&self, name: &str) -> bool {
        self.options.iter().rfind(|option| option.name == name).is_some_and(|option| !option.spelling.contains(":-"))
    }

    /// The methods that must be inlined, and those that must not. `compileonly` leaves inlining alone.
    pub fn inlining(&self, program: &Program) -> (Vec<MethodId>, Vec<MethodId>) {
        let (mut forced, mut barred) = (Vec::new(), Vec::new());
        for method in (0..program.methods.len() as u32).map(MethodId) {
            let matches = |pattern: &MethodPattern| pattern.matches(program, method);
            if self.inline.iter().any(matches) {
                forced.push(method);
            } else if self.dont_inline.iter().chain(&self.exclude).any(matches) {
                barred.push(method);
            }
        }
        (forced, barred)
    }

    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        [
            ("No effect in the model", &self.without_effect),
            ("No effect, as the model always runs this way", &self.assumed),
        ]
        .into_iter()
        .filter(|(_, flags)| !flags.is_empty())
        .map(|(why, flags)| Notice { kind: NoticeKind::NoEffect, message: format!("{why}: {}", flags.join(" ")) })
    }

    /// False if the flag means nothing here.
    fn take(&mut self, flag: &str) -> bool {
        let Some(option) = flag.strip_prefix("-XX:") else {
            let is_mode = matches!(flag, "-Xcomp" | "-Xmixed");
            self.xcomp = if is_mode { flag == "-Xcomp" } else { self.xcomp };
            return is_mode;
        };
        let (name, value) = match (option.strip_prefix('+'), option.strip_prefix('-'), option.split_once('=')) {
            (Some(name), ..) => (name, "true"),
            (_, Some(name), _) => (name, "false"),
            (.., setting) => setting.unwrap_or((option, "")),
        };
        match name {
            "CompileOnly" => self.compile_only.extend(MethodPattern::of_compile_only(value)),
            "CompileCommand" => return self.take_command(value),
            _ => self.options.push(VmOption { spelling: flag.into(), name: name.into(), value: value.into() }),
        }
        true
    }

    fn take_command(&mut self, line: &str) -> bool {
        let (command, pattern) = line.trim().split_once([',', ' ']).unwrap_or((line, ""));
        let list = match command.to_ascii_lowercase().as_str() {
            "compileonly" => &mut self.compile_only,
            "exclude" => &mut self.exclude,
            "inline" => &mut self.inline,
            "dontinline" => &mut self.dont_inline,
            _ => return false,
        };
        list.push(MethodPattern::parse(pattern));
        true
    }
}
