use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(shape = [_], python)]
struct Row(#[dlpack(data)] Vec<f32>);

fn main() {}
