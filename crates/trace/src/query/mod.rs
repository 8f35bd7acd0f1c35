//! Questions about a trace. They go by `Role` and `Category`, never by a kind's name, and accept broken graphs.

mod bfs;
mod diff;
mod forest;
mod graph;
mod history;
mod parting;
mod schedule;
mod search;

pub use bfs::{Walk, WalkError};
pub use diff::{Change, Diff};
pub use forest::{TreeLine, forest, forest_changes};
pub use graph::{Graph, Use};
pub use history::{History, Life};
pub use parting::{counterpart, parting_step};
pub use schedule::{Block, Flow, Loop, Schedule};
pub use search::{Hit, search};
