//! Builds the site into `dist`, and serves it.

use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use crate::WASM_CRATES;
use crate::shell::{Result, command, finish, root, run};
use crate::tools::{self, WASM_TARGET};

/// The site is put together here, so that a server never sees half of it. `www/build/bundle.ts` knows this place too.
/// It must not be named after a profile: Cargo keeps that profile's macros and build scripts there.
const STAGING: &str = "target/staging";
const PROGRAMS: [&str; 2] = ["ui", "engine"];
/// Like functions end up side by side, which gzip rewards.
const SHRINK: &str = "-Oz -ocimfs 30 --low-memory-unused --zero-filled-memory --reorder-functions-by-name";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Shipped,
    /// Quick to build, and slow to run.
    Dev,
}

pub fn build(profile: Profile) -> Result {
    tools::wasm_target()?;
    let name = if profile == Profile::Dev { "site-dev" } else { "site" };
    let packages = WASM_CRATES.iter().flat_map(|name| ["--package", name]);
    let arguments: Vec<&str> =
        ["build", "--target", WASM_TARGET, "--profile", name].into_iter().chain(packages).collect();
    side_by_side(tools::for_site, || run("cargo", &arguments))?;

    let (staging, dist) = (root().join(STAGING), root().join("dist"));
    remove_folder(&staging)?;
    side_by_side(|| bind(PROGRAMS[0], name, profile), || bind(PROGRAMS[1], name, profile))?;
    fs::copy(root().join("www/index.html"), staging.join("index.html"))?;
    finish(command("npm", &["run", "--silent", "bundle"]).env("SITE_PROFILE", name))?;
    remove_folder(&dist)?;
    Ok(fs::rename(staging, dist)?)
}

/// Makes a program's JavaScript bindings, and shrinks its WebAssembly.
fn bind(program: &str, folder: &str, profile: Profile) -> Result {
    let target = std::env::var("CARGO_TARGET_DIR").unwrap_or("target".to_owned());
    let built = format!("{target}/{WASM_TARGET}/{folder}/{program}.wasm");
    run("wasm-bindgen", &["--target", "no-modules", "--no-typescript", "--out-dir", STAGING, &built])?;
    if profile == Profile::Dev {
        return Ok(());
    }
    let bound = format!("{STAGING}/{program}_bg.wasm");
    // The engine is parted by the names of its functions, which `www/build/part.ts` then drops.
    let names = (program == "engine").then_some("--debuginfo");
    run("wasm-opt", &SHRINK.split(' ').chain(names).chain([&*bound, "-o", &bound]).collect::<Vec<_>>())
}

/// Builds the site again whenever a source file changes, until the server ends.
pub fn serve(profile: Profile, port: &str) -> Result {
    let mut built = last_change()?;
    build(profile)?;
    let address = format!("--serve=127.0.0.1:{port}");
    let mut server =
        command("node_modules/.bin/esbuild", &["--servedir=dist", &address, "--log-level=warning"]).spawn()?;
    println!("The playground is at http://127.0.0.1:{port}");
    while server.try_wait()?.is_none() {
        thread::sleep(Duration::from_secs(1));
        let changed = last_change()?;
        if std::mem::replace(&mut built, changed) != changed {
            build(profile).unwrap_or_else(|error| eprintln!("{error}"));
        }
    }
    Err("The server has stopped.".into())
}

fn last_change() -> Result<SystemTime> {
    let (mut last, mut pending) = (SystemTime::UNIX_EPOCH, vec![root().join("crates"), root().join("www")]);
    while let Some(path) = pending.pop() {
        // An editor's temporary file may be gone already.
        let Ok(metadata) = fs::metadata(&path) else { continue };
        last = last.max(metadata.modified()?);
        if metadata.is_dir() {
            pending.extend(fs::read_dir(&path)?.flatten().map(|entry| entry.path()));
        }
    }
    Ok(last)
}

fn side_by_side(first: impl FnOnce() -> Result + Send, second: impl FnOnce() -> Result) -> Result {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        second().and(first.join().expect("a panic has been reported already"))
    })
}

fn remove_folder(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
