use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Row<'a> {
    #[dlpack(data)]
    values: &'a [f32],
}

fn main() {
    let values = vec![1.0, 2.0];
    let _tensor = Row { values: &values }.into_dlpack();
}
