use dlpack_runtime::dlpack_function;

#[dlpack_function(c)]
fn check(word: String) {
    assert!(word.starts_with('a'));
}

fn main() {}

// advice: take an integer, a float, a `bool`, a `&str`
// - String
// + &str
#[test]
fn mended() {
    check("a");
}
