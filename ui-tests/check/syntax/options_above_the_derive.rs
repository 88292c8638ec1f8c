use dlpack_runtime::IntoDlpack;

#[dlpack(shape = [_])]
#[derive(IntoDlpack)]
struct Row {
    #[dlpack(data)]
    values: Vec<u8>,
}

fn main() {}

// advice: used before it is introduced
// - #[dlpack(shape = [_])]
// - #[derive(IntoDlpack)]
// + #[derive(IntoDlpack)] #[dlpack(shape = [_])]
#[test]
fn mended() {
    exports::<u8>(Row { values: count(3) }, &[3]);
}
