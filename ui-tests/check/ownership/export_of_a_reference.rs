use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn send(row: &Row) -> ManagedTensor {
    row.into_dlpack().unwrap()
}

fn main() {}

// advice: you could clone this value
// - struct
// + #[derive(Clone)] struct
// - row.into
// + row.clone().into
#[test]
fn mended() {
    exports::<f32>(send(&imported::<Row, f32>(&[3])), &[3]);
}
