use dlpack_runtime::dlpack_function;

#[dlpack_function(T = [u8, char])]
fn first<T: Copy>(#[dlpack(shape = [_])] x: &[T]) {
    assert_eq!(x.len(), 1);
}

fn main() {}

// advice: list numbers
// - char
// + u32
#[test]
fn mended() {
    first(&[7]);
}
