use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(shape = [_, 2])]
struct Cloud<'a> {
    #[dlpack(data)]
    points: &'a [[f32; 3]],
}

fn main() {}
