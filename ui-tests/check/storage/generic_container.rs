use dlpack_runtime::IntoDlpack;

struct MyStore<T>(Vec<T>);

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
pub struct Row<T> {
    #[dlpack(data)]
    values: MyStore<T>,
}

fn main() {}

// advice: use `Buffer<T>`
// - values: MyStore<T>
// + values: Buffer<T>
#[test]
fn mended() {
    exports::<u8>(Row { values: count::<u8>(3).into() }, &[3]);
}

// advice: give it the same derives
// - struct MyStore<T>(
// + #[derive(IntoDlpack)] #[dlpack(shape = [_])] struct MyStore<T>(#[dlpack(data)]
// - pub struct
// + struct
#[test]
fn mended_2() {
    exports::<u8>(Row { values: MyStore(count::<u8>(3)) }, &[3]);
}

// advice: write `#[dlpack(data = expr)]` on the type
// - pub struct Row<T> {
// - #[dlpack(data)]
// + #[dlpack(data = &self.values.0)] struct Row<T: Element> {
#[test]
fn mended_3() {
    exports::<u8>(Row { values: MyStore(count::<u8>(3)) }, &[3]);
}
