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

// advice: Borrowers need one
// - let _ = Row::from_dlpack(tensor);
// + assert_eq!(Row::from_dlpack(tensor.view()).unwrap().values, [0.0, 1.0]);
#[test]
fn mended() {
    read(ramp::<f32>(&[2]));
}
