mod files;
mod javac;
mod jtreg;
mod layout;
mod limits;
mod rejections;

use tidepool_bytecode::{MethodId, Program};
use tidepool_java::Diagnostic;

fn compiled(source: &str) -> Program {
    tidepool_java::compile(source).unwrap_or_else(|errors| panic!("{}", errors[0]))
}

fn refused(source: &str) -> Diagnostic {
    tidepool_java::compile(source).err().unwrap_or_else(|| panic!("accepted: {source:.400}")).remove(0)
}

fn method(program: &Program, name: &str) -> MethodId {
    program.user_methods().find(|&method| program[method].name == name).unwrap()
}
