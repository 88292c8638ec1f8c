use dlpack_runtime::dlpack_function;

#[dlpack_function]
fn first(#[dlpack(shape = [_], device = "cuda")] x: &[u8]) {
    assert_eq!(x.len(), 1);
}

fn main() {}

// advice: take a `DeviceSlice<T>`
// - &[u8]
// + DeviceSlice<'_, u8>
#[test]
fn mended() {
    first([7_u8][..].into());
}
