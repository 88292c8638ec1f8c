use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Named<S> {
    #[dlpack(data)]
    values: S,
}

fn main() {
    let _ = Named { values: vec![1.0_f32] }.into_dlpack();
}

// advice: `shape = [_]` for a vector
// - struct
// + #[dlpack(shape = [_])] struct
#[test]
fn mended() {
    exports::<f32>(Named { values: count::<f32>(3) }, &[3]);
}
