use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 3])]
struct Corners {
    #[dlpack(data)]
    coordinates: [f32; 8],
}

fn main() {}
