//! The files of a real HotSpot: Ideal Graph Visualizer dumps in both directions, and the head of a crash log.
//!
//! It knows the formats, and nothing of the model or of what makes a graph right.

mod crash_log;
mod differ;
mod faces;
mod read;
mod write;

pub use crash_log::CrashLog;
pub use read::{DUMP_LIMIT, DumpError, DumpReader, MethodDump};
pub use write::{Graphs, write_dump};
