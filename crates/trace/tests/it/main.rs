mod history;
mod schedule;
mod sketch;
mod walks;
