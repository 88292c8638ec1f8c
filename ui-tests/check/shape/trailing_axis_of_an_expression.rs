use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(data = &self.points[..self.count], shape = [_, 2])]
struct Cloud {
    points: Vec<[f32; 3]>,
    count: usize,
}

fn main() {}
