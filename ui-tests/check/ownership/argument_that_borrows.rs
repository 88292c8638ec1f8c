use dlpack_runtime::{FromDlpack, ManagedTensor};

fn argument<T: FromDlpack>(tensor: ManagedTensor) -> T {
    T::from_dlpack(tensor).unwrap()
}

fn sum(tensor: ManagedTensor) -> f32 {
    argument::<&[f32]>(tensor).iter().sum()
}

fn main() {}

// advice: take `Buffer<T>` for a slice or a `Vec`
// - &[f32]
// + Buffer<f32>
#[test]
fn mended() {
    assert_eq!(sum(ramp::<f32>(&[3])), 3.0);
}

// advice: `dlpack_runtime::ndarray::ArrayHandle<T, D>` for an ndarray view
// elsewhere: tests/python/protocol/test_arguments.py test_ndarray_handles_are_arguments_and_results
