struct Image;

#[dlpack_derive::dlpack_methods(writable)]
impl Image {}

fn main() {}

// advice: the only option of `#[dlpack_methods]` is `crate = path`
// elsewhere: tests/python/protocol/test_class.py test_it_shares_its_memory_read_only
