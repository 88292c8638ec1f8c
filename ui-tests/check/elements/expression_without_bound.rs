use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], data = &self.v[..])]
struct Row<T> {
    v: Vec<T>,
}

fn main() {}

// advice: `T` has no DLPack dtype
// advice: consider restricting type parameter `T` with trait `Element`
// - Row<T>
// + Row<T: Element>
#[test]
fn mended() {
    exports::<u8>(Row { v: count::<u8>(3) }, &[3]);
}
