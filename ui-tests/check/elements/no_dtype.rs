use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Table {
    #[dlpack(data)]
    names: Vec<String>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
