use tidepool_engine::{Reproducer, Session, reduce};

#[test]
fn only_what_matters_is_left() {
    let source = r#"
class Sums {
    static int unused = 3; // a remark with a brace }
    static String other() { return "; }"; }
    static int test(int a, int b, int[] c) {
        int sum = 0;
        for (int i = 0; i < a; i++) {
            if (i > 2) {
                sum += 4;
            } else {
                c[1] = a + a % 7 - (b * 2);
            }
        }
        return 0;
    }
}"#;
    let is_java = |source: &str| Session::default().job(&Reproducer::new(source)).is_ok();
    let reduced = reduce(source, |source| source.contains("a % 7") && is_java(source));
    let words: String = reduced.split_whitespace().collect();
    assert!(words.ends_with("test(inta,int[]c){c[1]=a%7;return0;}"), "{reduced}");
}
