use tidepool_bytecode::{Constant, Implicit, MethodProfile, StaticValue, Type};
use tidepool_interp::{End, hottest, warm_up};

use crate::{load, method, read};

/// The count and the probability that the real C2 gave the first profiled If of a reference program.
fn first_branch(name: &str) -> (u64, String) {
    let (program, launch) = load(&read(&format!("../../tests/reference/programs/{name}.java")));
    let test = method(&program, "test");
    let warm = warm_up(&program, &launch, &[test]);
    assert_eq!(warm.run.end, End::Hot(test));
    let counts: &MethodProfile = &warm.profile.methods[&test];
    let site = counts.sites.iter().find(|site| site.not_taken > 0).expect("a branch ran");
    let [taken, not_taken] = [site.taken, site.not_taken].map(|count| counts.scale(count, 1.0));
    (taken + not_taken, format!("{:.6}", taken.min(not_taken) as f64 / (taken + not_taken) as f64))
}

#[test]
fn counts_are_those_of_the_real_vm() {
    assert_eq!(first_branch("Diamond"), (6784, "0.285967".into()));
    assert_eq!(first_branch("EmptyLoop"), (10732, "0.095416".into()));
    assert_eq!(first_branch("SumArray"), (26240, "0.024390".into()));
}

const SHORT_RUN: &str = "class T {
    static final int[] TABLE = new int[7];
    static final long SEED = TABLE.length * 3;
    static class Unused {}
    static int test(Object o, int i) { try { return o instanceof String ? TABLE[i] : 0; } catch (RuntimeException e) { return -1; } }
    public static void main(String[] args) { for (int i = 0; i < 10; i++) test(i == 0 ? null : i == 1 ? TABLE : \"\", i); }
}";

#[test]
fn a_short_run_leaves_types_exceptions_and_constants() {
    let (program, launch) = load(SHORT_RUN);
    let test = method(&program, "test");
    assert_eq!(hottest(&program, &launch), test);
    let warm = warm_up(&program, &launch, &[test]);
    let (profile, counts) = (&warm.profile, &warm.profile.methods[&test]);
    assert_eq!((&warm.run.end, counts.invocations, counts.is_mature()), (&End::Returned, 10, false));
    assert_eq!(counts.sites[1].types, [(Type::STRING, 8), (Type::Int.array(), 1)]);
    assert!(counts.sites[1].null_seen);
    assert_eq!(counts.sites.iter().map(|site| site.threw(Implicit::Range)).sum::<u32>(), 3);
    let constant = |name| profile.static_final(program.field_named(program[test].class, name).unwrap());
    assert_eq!(constant("SEED"), Some(StaticValue::Constant(Constant::Long(21))));
    assert!(matches!(constant("TABLE"), Some(StaticValue::Object { length: Some(7), .. })));
    assert!(!profile.is_loaded(program.class_named("T$Unused").unwrap()));
}
