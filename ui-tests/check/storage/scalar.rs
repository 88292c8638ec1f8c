use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [])]
struct Loss {
    #[dlpack(data)]
    value: f32,
}

fn main() {}

// advice: use `Buffer<T>`
// - f32
// + Buffer<f32>
#[test]
fn mended() {
    crosses::<Loss, f32>(&[]);
}

// advice: `[T; 1]` with `#[dlpack(data, copy)]`
// - (data)]
// - value: f32
// + (data, copy)] value: [f32; 1]
#[test]
fn mended_2() {
    crosses::<Loss, f32>(&[]);
}
