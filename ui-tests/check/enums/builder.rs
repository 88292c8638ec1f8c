use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(builder)]
enum Samples {
    U8(Row),
}

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Vec<u8>,
}

fn main() {}

// advice: put `builder` on the types that it holds
// - #[dlpack(builder)]
// +
// - [_]
// + [_], builder
#[test]
fn mended() {
    exports::<u8>(Samples::U8(Row::builder().values(count(3)).build().unwrap()), &[3]);
}
