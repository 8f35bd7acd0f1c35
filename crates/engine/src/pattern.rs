//! Method patterns, in the spellings that `CompileCommand` and `CompileOnly` accept.

use tidepool_bytecode::{MethodId, Program};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MethodPattern {
    /// With dots. It and `name` may start or end with `*`.
    class: String,
    name: String,
    /// A prefix of the descriptor.
    descriptor: String,
}

impl MethodPattern {
    /// `a.B::m`, `a/B.m` or `a/B,m`, each with an optional descriptor.
    pub fn parse(text: &str) -> MethodPattern {
        let (text, descriptor) = text.split_at(text.find('(').unwrap_or(text.len()));
        let text = text.trim_matches([' ', ',']);
        let parts = text.split_once("::").or_else(|| text.split_once([',', ' '])).or_else(|| text.rsplit_once('.'));
        let (class, name) = parts.unwrap_or((text, "*"));
        let or_any = |part: &str| if part.is_empty() { "*".to_owned() } else { part.replace('/', ".") };
        MethodPattern { class: or_any(class), name: or_any(name), descriptor: descriptor.trim().to_owned() }
    }

    /// `CompileOnly` takes a list, and in it a name with dots may also be a whole class.
    pub fn of_compile_only(list: &str) -> impl Iterator<Item = MethodPattern> {
        list.split(',').filter(|item| !item.is_empty()).flat_map(|item| {
            let whole_class = (!item.contains("::")).then(|| MethodPattern::parse(&format!("{item}::*")));
            [MethodPattern::parse(item)].into_iter().chain(whole_class)
        })
    }

    /// What `--method` takes: there a bare name is a method's, and a class may go by its simple name.
    pub fn of_choice(text: &str) -> [MethodPattern; 3] {
        let is_bare = !text.split('(').next().unwrap_or(text).contains([':', '.']);
        let pattern = MethodPattern::parse(&if is_bare { format!("*::{text}") } else { text.to_owned() });
        let inside = |outer: &str| MethodPattern { class: format!("*{outer}{}", pattern.class), ..pattern.clone() };
        [inside("."), inside("$"), pattern]
    }

    pub fn matches(&self, program: &Program, method: MethodId) -> bool {
        glob(&self.name, &program[method].name)
            && glob(&self.class, &program[program[method].class].java_name())
            && program.method_descriptor(method).starts_with(&self.descriptor)
    }
}

fn glob(pattern: &str, name: &str) -> bool {
    let stem = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(stem),
        (true, false) => name.ends_with(stem),
        (false, true) => name.starts_with(stem),
        (false, false) => name == stem,
    }
}
