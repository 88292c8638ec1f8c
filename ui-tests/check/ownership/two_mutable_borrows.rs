use dlpack_runtime::{FromDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Row<'a> {
    #[dlpack(data)]
    values: &'a mut [f32],
}

fn double(mut tensor: ManagedTensor) {
    let a = Row::from_dlpack(tensor.view_mut().unwrap()).unwrap();
    let b = Row::from_dlpack(tensor.view_mut().unwrap()).unwrap();
    a.values[0] += b.values[0];
}

fn main() {}
