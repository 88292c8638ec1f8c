use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [n])] x: Option<&[u8]>, n: usize) {
    assert_eq!(x.map(<[u8]>::len), n);
}

fn main() {}

// advice: make it an `Option<usize>`
// - n: usize
// + n: Option<usize>
#[test]
fn mended() {
    first(None, None);
}
