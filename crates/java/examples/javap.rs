//! Prints the bytecode of Java files: `cargo run -p tidepool-java --example javap -- FILE...`.

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        match tidepool_java::compile(&String::from_utf8_lossy(&std::fs::read(&path)?)) {
            Ok(program) => program.user_methods().for_each(|method| println!("{}", program.disassemble(method))),
            Err(diagnostics) => diagnostics.iter().for_each(|diagnostic| eprintln!("{path}:{diagnostic}")),
        }
    }
    Ok(())
}
