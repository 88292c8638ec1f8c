#[dlpack_runtime::dlpack_methods]
struct Image;

fn main() {}
