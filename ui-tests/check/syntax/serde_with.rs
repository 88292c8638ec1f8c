use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Text {
    #[dlpack(data, with = "str::as_bytes")]
    text: String,
}

fn main() {}

// advice: `#[dlpack(data = expr)]` on the type
// advice: `#[dlpack(data = function(&self.field))]`
// - struct Text {
// - #[dlpack(data, with = "str::as_bytes")]
// + #[dlpack(data = str::as_bytes(&self.text))] struct Text {
#[test]
fn mended() {
    exports::<u8>(Text { text: "\0\u{1}".into() }, &[2]);
}
