use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [..element, _])] x: &[[u8; 3]]) {
    assert_eq!(x[0][0], 7);
}

fn main() {}

// advice: move `..element` to the end
// - ..element, _
// + _, ..element
#[test]
fn mended() {
    first(&[[7; 3]]);
}
