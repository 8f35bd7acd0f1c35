mod judge;
mod limits;
mod programs;
mod warm_up;

use tidepool_bytecode::{MethodId, Program};
use tidepool_interp::{Launch, Limits};

fn load(source: &str) -> (Program, Launch) {
    let program = tidepool_java::compile(source).expect("the program compiles");
    let main = program.main().expect("the program has a main");
    (program, Launch { main, args: Vec::new(), limits: Limits::EXEC })
}

fn method(program: &Program, name: &str) -> MethodId {
    program.user_methods().find(|&method| program[method].name == name).expect("the method exists")
}

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).expect("the file exists")
}
