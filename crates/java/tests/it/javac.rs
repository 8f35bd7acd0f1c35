//! Holds the instructions, bcis, line numbers and exception tables against those of a real javac 17.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tidepool_bytecode::{Code, Constant, MethodId, Op, Program};

/// For each method, a row for each instruction and handler.
type Listing = BTreeMap<String, Vec<String>>;

pub fn java_files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
    files.sort();
    files
}

/// An instruction with the operands that can be read off javap's text. The class of a member is left out: javac names
/// the class through which it was reached.
fn our_row(program: &Program, code: &Code, index: u32) -> String {
    let instruction = code.instructions[index as usize];
    let member = |signature: String| {
        format!("{} {}", code.mnemonic(index), signature.split_once('.').unwrap().1.replace(':', ""))
    };
    let text = match instruction.op {
        Op::Invoke(_, method) if program[method].name == "get$Lambda" => "invokedynamic".into(),
        Op::Const(Constant::Class(ty)) if !ty.is_reference() => "getstatic TYPELjava/lang/Class;".into(),
        Op::Invoke(_, method) => member(program.method_signature(method)),
        Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
            member(program.field_signature(field))
        }
        Op::Const(Constant::Int(_) | Constant::Long(_))
        | Op::Load(..)
        | Op::Store(..)
        | Op::Inc(..)
        | Op::Switch(_) => program.instruction_text(code, index),
        op if op.target().is_some() => program.instruction_text(code, index),
        _ => code.mnemonic(index),
    };
    format!("{}: {text} @{}", instruction.bci, instruction.line)
}

fn our_listing(program: &Program) -> Listing {
    let rows = |method: MethodId| {
        let code = program[method].code.as_ref()?;
        let instructions = (0..code.instructions.len() as u32).map(|index| our_row(program, code, index));
        let handlers = code
            .handlers
            .iter()
            .map(|it| [it.start, it.end, it.target].map(|at| code.bci_of(at).to_string()).join(" "));
        Some((program.method_signature(method), instructions.chain(handlers).collect()))
    };
    program.user_methods().filter_map(rows).collect()
}

fn javap_instruction(text: &str) -> String {
    let (code, comment) = text.split_once("//").unwrap_or((text, ""));
    let words: Vec<_> = code.split_whitespace().collect();
    match comment.trim().split_once(' ') {
        Some(("int" | "long", value)) => format!("{} {value}", words[0]),
        Some(("Method" | "InterfaceMethod" | "Field", member)) => {
            format!("{} {}", words[0], member.rsplit('.').next().unwrap().replace(['"', ':'], ""))
        }
        _ if words[0].ends_with("switch") => words.join(" "),
        None if words[0] != "newarray" && comment.is_empty() => words.join(" "),
        _ => words[0].into(),
    }
}

/// The rows of one method, from the text after its descriptor.
fn javap_rows(text: &str) -> Vec<String> {
    let (mut instructions, mut handlers, mut lines) = (Vec::<(u32, String)>::new(), Vec::new(), BTreeMap::new());
    let mut text = text.lines().map(str::trim);
    while let Some(line) = text.next() {
        let Some((head, rest)) = line.split_once(": ") else {
            let words: Vec<_> = line.split_whitespace().collect();
            handlers.extend((words.len() > 3 && words[0].parse::<u32>().is_ok()).then(|| words[..3].join(" ")));
            continue;
        };
        if let Some(number) = head.strip_prefix("line ") {
            lines.insert(rest.parse::<u32>().unwrap(), number);
        } else if let Ok(bci) = head.parse() {
            let mut instruction = javap_instruction(rest);
            if instruction.ends_with('{') {
                instruction +=
                    &format!(" {} }}", text.by_ref().take_while(|&case| case != "}").collect::<Vec<_>>().join(", "));
            }
            instructions.push((bci, instruction));
        }
    }
    let row = |(bci, text): (u32, String)| {
        format!("{bci}: {text} @{}", lines.range(..=bci).next_back().map_or("", |it| it.1))
    };
    instructions.into_iter().map(row).chain(handlers).collect()
}

/// Reads the output of `javap -c -p -l -s`.
fn javap_listing(text: &str) -> Listing {
    let mut listing = Listing::new();
    for class in text.split("Compiled from ").skip(1) {
        let header = class.lines().nth(1).unwrap();
        let name = header.split([' ', '<']).skip_while(|word| !["class", "interface"].contains(word)).nth(1).unwrap();
        let pieces: Vec<_> = class.split("\n    descriptor: ").collect();
        for pair in pieces.windows(2).filter(|pair| pair[1].lines().nth(1) == Some("    Code:")) {
            let declaration = pair[0].lines().last().unwrap();
            let method = match declaration.split('(').next().unwrap().rsplit(' ').next().unwrap() {
                "{};" => "<clinit>",
                constructor if constructor == name => "<init>",
                method => method,
            };
            let (descriptor, body) = pair[1].split_once('\n').unwrap();
            listing.insert(format!("{}.{method}{descriptor}", name.replace('.', "/")), javap_rows(body));
        }
    }
    listing
}

/// The number of methods compared, and the first difference in each that has one.
fn compare(file: &Path, real: &Listing) -> (usize, Vec<String>) {
    let source = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
    let program = tidepool_java::compile(&source).unwrap_or_else(|errors| panic!("{}:{}", file.display(), errors[0]));
    let mut ours = our_listing(&program);
    // What the JVM makes at run time, and what javac writes by other means. docs/java.md lists these.
    let is_generated = |name: &str, real: Option<&Vec<String>>| {
        name.contains("$$")
            || name.contains(".valueOf(Ljava/lang/String;)") && source.contains("enum ")
            || real.is_some_and(|rows| {
                rows.len() <= 4 && rows.iter().any(|row| row.contains("invokedynamic")) && source.contains("record ")
            })
    };
    ours.retain(|name, _| !is_generated(name, real.get(name)));
    let difference = |(name, rows): (&String, &Vec<String>)| {
        let Some(expected) = real.get(name) else { return Some(format!("{}: javac has no {name}", file.display())) };
        let at = (0..rows.len().max(expected.len())).find(|&at| rows.get(at) != expected.get(at))?;
        Some(format!("{} {name}\n    javac {:?}\n    ours  {:?}", file.display(), expected.get(at), rows.get(at)))
    };
    (ours.len(), ours.iter().filter_map(difference).collect())
}

fn run(command: &mut Command) -> String {
    let output =
        command.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]).output().expect("a JDK 17 is on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

#[test]
fn bytecode_is_what_javac_emits() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["tests/programs", "../../tests/reference/programs", "../../tests/reference/base-mismatch"];
    let files: Vec<_> = folders.iter().flat_map(|folder| java_files(&root.join(folder))).collect();
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("javac");
    fs::remove_dir_all(&classes).ok();
    run(Command::new("javac").args(["-XDstringConcat=inline", "-encoding", "UTF-8", "-d"]).arg(&classes).args(&files));
    let class_files = fs::read_dir(&classes).unwrap().map(|entry| entry.unwrap().path());
    let real = javap_listing(&run(Command::new("javap").args(["-c", "-p", "-l", "-s"]).args(class_files)));

    let (counts, differences): (Vec<_>, Vec<_>) = files.iter().map(|file| compare(file, &real)).unzip();
    assert!(counts.iter().all(|&count| count >= 2));
    assert!(differences.concat().is_empty(), "{}", differences.concat().join("\n"));
}

/// `JAVAP_CORPUS` names a folder in which each `F.java` has its javap output beside it as `F.java.javap`.
#[test]
#[ignore = "needs a corpus"]
fn report_on_a_corpus() {
    let mut files = java_files(Path::new(&env::var("JAVAP_CORPUS").unwrap()));
    files.retain(|file| tidepool_java::compile(&String::from_utf8_lossy(&fs::read(file).unwrap())).is_ok());
    let real =
        |file: &Path| javap_listing(&String::from_utf8_lossy(&fs::read(file.with_extension("java.javap")).unwrap()));
    let (counts, differences): (Vec<_>, Vec<_>) = files.iter().map(|file| compare(file, &real(file))).unzip();
    let (methods, differences) = (counts.iter().sum::<usize>(), differences.concat());
    println!("{}\n{} of {methods} methods in {} files differ", differences.join("\n"), differences.len(), files.len());
    assert!(methods > 0);
}
