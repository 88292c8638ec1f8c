use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Named<S> {
    #[dlpack(data)]
    values: S,
}

fn main() {
    let _ = Named { values: vec![1.0_f32] }.into_dlpack();
}
