//! Each `.out` file is what OpenJDK 17 prints.

use tidepool_interp::{End, run_main};

use crate::{load, read};

fn prints_as_java(name: &str, heap: u64) {
    let (program, mut launch) = load(&read(&format!("tests/programs/{name}.java")));
    launch.limits.heap = heap;
    let (run, expected) = (run_main(&program, &launch, None), read(&format!("tests/programs/{name}.out")));
    assert_eq!(run.end, End::Returned);
    run.output.out.lines().zip(expected.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert_eq!(run.output.out, expected);
}

#[test]
fn exceptions_have_javas_messages() {
    prints_as_java("Exceptions", 1 << 20);
}

#[test]
fn numbers_compute_and_print_as_in_java() {
    prints_as_java("Numbers", 1 << 20);
}

#[test]
fn the_library_behaves_as_javas() {
    prints_as_java("Library", 1 << 20);
}

#[test]
fn a_small_heap_outlasts_much_garbage() {
    prints_as_java("Garbage", 4 << 20);
}

#[test]
fn lambdas_records_and_resources_behave_as_in_java() {
    prints_as_java("Language", 1 << 20);
}
