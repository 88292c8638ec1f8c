use dlpack_runtime::IntoDlpack;
use std::sync::{Arc, Mutex};

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Arc<Mutex<Vec<f32>>>,
}

fn main() {}

// advice: use `Arc<Buffer<T>>`
// - Mutex<Vec<f32>>
// + Buffer<f32>
#[test]
fn mended() {
    exports::<f32>(Row { values: Arc::new(count(3).into()) }, &[3]);
}

// advice: data_mut = Arc::get_mut(&mut self.values).ok_or("still shared")?.get_mut()?
// - struct Row {
// - #[dlpack(data)]
// + #[dlpack(data_mut = Arc::get_mut(&mut self.values).ok_or("still shared")?.get_mut()?)]
// + struct Row {
#[test]
fn mended_2() {
    exports::<f32>(Row { values: Arc::new(count(3).into()) }, &[3]);
}
