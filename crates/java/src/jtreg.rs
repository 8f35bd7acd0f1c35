//! The comment at the top of a jtreg test, which says how to run it.

/// One `@run main` or `@run driver` action.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// The JVM's options, as written: `-Xbatch`, `-XX:CompileOnly=Test::test`, `-Dname=value`.
    pub flags: Vec<String>,
    /// As written, with its package: `compiler.loopopts.Test`.
    pub main_class: Option<String>,
    /// The arguments of `main`.
    pub args: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The actions of every `@test` comment, in order. Without one, jtreg runs `main` with no flags.
    pub runs: Vec<Run>,
    /// The numbers after `@bug`: `8351889`.
    pub bugs: Vec<String>,
    pub summary: Option<String>,
    /// The tags that call for other files or for JDK internals: `@library`, `@build`, `@compile`, `@modules`.
    pub needs: Vec<String>,
}

impl Header {
    /// `None` if no comment has a `@test` tag.
    pub fn parse(source: &str) -> Option<Header> {
        let comments = source.split("/*").skip(1).filter_map(|rest| rest.split_once("*/")).map(|parts| tags(parts.0));
        let mut tests = comments.filter(|tags| tags.iter().any(|tag| tag[0] == "@test")).peekable();
        tests.peek()?;
        let mut header = Header::default();
        tests.flatten().for_each(|tag| header.add(tag[0], &tag[1..]));
        Some(header)
    }

    pub fn is_self_contained(&self) -> bool {
        self.needs.is_empty()
    }

    fn add(&mut self, tag: &str, words: &[&str]) {
        let action = words.first().and_then(|word| word.split('/').next());
        match (tag.split('/').next().unwrap_or(tag), action) {
            ("@run", Some("main" | "driver" | "testng" | "junit")) => self.runs.push(Run::parse(&words[1..])),
            ("@run", Some(action @ ("build" | "compile"))) => self.needs.push(format!("@{action}")),
            (tag @ ("@library" | "@build" | "@compile" | "@modules"), _) => self.needs.push(tag.into()),
            ("@summary", _) => self.summary = Some(words.join(" ")),
            ("@bug", _) => {
                for bug in words.iter().flat_map(|word| word.split(',')).map(|bug| bug.trim_start_matches("JDK-")) {
                    if !bug.is_empty() && !self.bugs.iter().any(|known| known == bug) {
                        self.bugs.push(bug.into());
                    }
                }
            }
            _ => {}
        }
    }
}

impl Run {
    fn parse(words: &[&str]) -> Run {
        const TAKE_A_VALUE: [&str; 6] =
            ["-cp", "-classpath", "--add-opens", "--add-exports", "--add-modules", "--patch-module"];
        let mut run = Run::default();
        let mut words = words.iter().map(|word| word.replace('"', ""));
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                run.main_class = Some(word).filter(|name| !name.starts_with("${"));
                break;
            }
            let value = if TAKE_A_VALUE.contains(&word.as_str()) { words.next() } else { None };
            run.flags.push(value.map_or_else(|| word.clone(), |value| format!("{word}={value}")));
        }
        run.args = words.collect();
        run
    }
}

/// Each tag of a comment, followed by its words. A quoted word may hold spaces.
fn tags(comment: &str) -> Vec<Vec<&str>> {
    let mut tags: Vec<Vec<&str>> = Vec::new();
    for line in comment.split(['\n', '\r']) {
        let mut is_quoted = false;
        let ends_word = |c: char| {
            is_quoted ^= c == '"';
            c.is_whitespace() && !is_quoted
        };
        for word in line.trim_start().trim_start_matches('*').split(ends_word).filter(|word| !word.is_empty()) {
            match tags.last_mut() {
                _ if word.starts_with('@') => tags.push(vec![word]),
                Some(tag) => tag.push(word),
                None => {}
            }
        }
    }
    tags
}
