use dlpack_runtime::{Buffer, DataType, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Weights {
    #[dlpack(data)]
    values: Buffer<f32>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(dtype)]
    dtype: DataType,
}

fn main() {}
