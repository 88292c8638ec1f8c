use dlpack_runtime::{FromDlpack, dlpack_function};

#[derive(FromDlpack)]
enum Numbers<'a> {
    Small(&'a mut [u8]),
    Large(&'a mut [u64]),
}

#[dlpack_function]
fn f(
    #[dlpack(shape = [n])] x: &[u8],
    #[dlpack(shape = [n], output)] _out: Numbers<'_>,
) {
    assert_eq!(x.len(), 1);
}

fn main() {}

// advice: use a type parameter
// - Numbers<'_>
// + &mut [T]
// - fn f(
// + fn f<T>(
// - #[dlpack_function]
// + #[dlpack_function(T = [u8])]
#[test]
fn mended() {
    f(&[7], &mut [0_u8]);
}
