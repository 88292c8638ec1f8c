struct Image;

#[dlpack_derive::dlpack_methods(writable)]
impl Image {}

fn main() {}
