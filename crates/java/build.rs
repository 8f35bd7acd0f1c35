//! Embeds the class library: a table of class names and sources, sorted by name.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn collect(folder: &Path, prefix: &str, classes: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        match name.strip_suffix(".java") {
            Some(class) => classes.push((class.into(), entry.path())),
            None if entry.path().is_dir() => collect(&entry.path(), &format!("{name}/"), classes)?,
            None => {}
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=library");
    let mut classes = Vec::new();
    collect(&Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("library"), "", &mut classes)?;
    classes.sort();
    let rows: String = classes.iter().map(|(name, path)| format!("({name:?}, include_str!({path:?})),\n")).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), format!("&[{rows}]"))?)
}
