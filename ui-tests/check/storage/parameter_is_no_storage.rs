use dlpack_runtime::{IntoDlpack, ManagedTensor};

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Row<S> {
    #[dlpack(data)]
    values: S,
}

fn export(row: Row<String>) -> ManagedTensor {
    IntoDlpack::into_dlpack(row).unwrap()
}

fn main() {}

// advice: use `Vec<T>`
// - String
// + Vec<u8>
#[test]
fn mended() {
    exports::<u8>(export(Row { values: count(3) }), &[3]);
}
