use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], device = "cuda")]
struct Row<S> {
    #[dlpack(data)]
    values: S,
}

fn main() {
    let _ = Row { values: vec![1.0_f32] }.into_dlpack();
}
