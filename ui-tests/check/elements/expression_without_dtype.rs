use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], data = &self.names[..])]
struct Row {
    names: Vec<String>,
}

fn main() {}

// advice: use an integer
// - String
// + u8
#[test]
fn mended() {
    exports::<u8>(Row { names: count(3) }, &[3]);
}
