use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], builder)]
struct Row(#[dlpack(data)] Vec<f32>);

fn main() {}
