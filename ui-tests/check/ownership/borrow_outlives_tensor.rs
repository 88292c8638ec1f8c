use dlpack_runtime::{FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Row<'a> {
    #[dlpack(data)]
    values: &'a [f32],
}

fn first(tensor: ManagedTensor) -> f32 {
    let row = Row::from_dlpack(tensor.view()).unwrap();
    drop(tensor);
    row.values[0]
}

fn main() {}
