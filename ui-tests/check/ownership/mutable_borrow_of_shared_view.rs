use dlpack_runtime::{FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Row<'a> {
    #[dlpack(data)]
    values: &'a mut [f32],
}

fn clear(tensor: &ManagedTensor) {
    let _ = Row::from_dlpack(tensor.view());
}

fn main() {}
