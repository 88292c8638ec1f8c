use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 0])]
struct Cloud {
    #[dlpack(data)]
    points: Vec<[f32; 0]>,
}

fn main() {}
