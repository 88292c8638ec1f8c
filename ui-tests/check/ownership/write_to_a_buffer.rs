use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn clear(row: &mut Row) {
    row.values[0] = 0.0;
}

fn main() {}
