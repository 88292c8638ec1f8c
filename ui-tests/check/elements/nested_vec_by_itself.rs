use dlpack_runtime::{IntoDlpack, ManagedTensor};

fn send(rows: Vec<Vec<f32>>) -> ManagedTensor {
    IntoDlpack::into_dlpack(rows).unwrap()
}

fn main() {}

// advice: with `concat()`
// - (rows)
// + (rows.concat())
#[test]
fn mended() {
    exports::<f32>(send(vec![vec![0.0, 1.0], vec![2.0, 3.0]]), &[4]);
}
