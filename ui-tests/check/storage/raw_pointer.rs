use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [len])]
struct Row {
    #[dlpack(data)]
    values: *mut f32,
    len: usize,
}

fn main() {}

// advice: use `Buffer<T>`
// - *mut f32
// + Buffer<f32>
#[test]
fn mended() {
    crosses::<Row, f32>(&[3]);
}

// advice: derive only `AsDlpack`, add a method that returns it as a slice
// + impl Row { fn as_slice(&self) -> &[f32] {
// + // SAFETY: the test builds the row from a vector of `len` floats, which outlives it.
// + unsafe { std::slice::from_raw_parts(self.values, self.len) } } }
// - IntoDlpack, FromDlpack)]
// + AsDlpack)] #[dlpack(data = self.as_slice())]
// - #[dlpack(data)]
// +
#[test]
fn mended_2() {
    let mut values = count(3);
    assert_ramp::<f32>(Row { values: values.as_mut_ptr(), len: 3 }.as_dlpack().unwrap(), &[3]);
}
