use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
enum Floats {
    Single(Buffer<f32>),
    Double(Buffer<f64>),
}

#[derive(IntoDlpack, FromDlpack)]
struct Weights {
    #[dlpack(data, cast)]
    values: Floats,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(dtype)]
    dtype: dlpack_runtime::DataType,
}

fn main() {}

// advice: remove one of the two
// - , cast
// +
#[test]
fn mended() {
    assert_eq!(crosses::<Weights, f64>(&[2, 3]).dtype, DataType::F64);
}

// advice: remove one of the two
// - #[dlpack(dtype)]
// - dtype: dlpack_runtime::DataType,
// +
#[test]
fn mended_2() {
    assert!(matches!(crosses::<Weights, f64>(&[2, 3]).values, Floats::Double(_)));
}
