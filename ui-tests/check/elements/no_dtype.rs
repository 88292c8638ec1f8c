use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Table {
    #[dlpack(data)]
    names: Vec<String>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: use numbers
// - String
// + u32
#[test]
fn mended() {
    exports::<u32>(Table { names: count(6), shape: [2, 3] }, &[2, 3]);
}
