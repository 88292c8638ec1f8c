use dlpack_runtime::{FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Row<'a> {
    #[dlpack(data)]
    values: &'a [f32],
}

fn read(tensor: ManagedTensor) {
    let _ = Row::from_dlpack(tensor);
}

fn main() {}
