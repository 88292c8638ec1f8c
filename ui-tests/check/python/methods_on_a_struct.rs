#[dlpack_derive::dlpack_methods]
struct Image;

fn main() {}
