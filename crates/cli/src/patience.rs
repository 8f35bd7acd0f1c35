//! Progress and Ctrl-C, for the commands that take long.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C asks for the result so far, and a second one ends the process.
pub fn catch_interrupt() -> Result<(), String> {
    flag::register_conditional_default(SIGINT, INTERRUPTED.clone())
        .and_then(|_| flag::register(SIGINT, INTERRUPTED.clone()))
        .map(drop)
        .map_err(|error| format!("cannot catch Ctrl-C: {error}"))
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Replaces the terminal's last line. An empty text clears it.
pub fn progress(text: impl Display) {
    if io::stderr().is_terminal() {
        _ = write!(io::stderr(), "\r\x1b[K{text}");
    }
}
