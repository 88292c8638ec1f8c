use dlpack_runtime::{FromDlpack, ManagedTensor};

fn read(tensor: ManagedTensor) -> Vec<f32> {
    FromDlpack::from_dlpack(tensor).unwrap()
}

fn main() {}

// advice: take `Buffer<T>` for a slice or a `Vec`
// - -> Vec<f32>
// + -> Buffer<f32>
#[test]
fn mended() {
    assert_eq!(*read(ramp::<f32>(&[2])), [0.0, 1.0]);
}
