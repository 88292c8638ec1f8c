struct Image;

#[dlpack_runtime::dlpack_methods(writable)]
impl Image {}

fn main() {}
