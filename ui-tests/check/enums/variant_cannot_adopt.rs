use dlpack_runtime::FromDlpack;

#[derive(FromDlpack)]
enum Samples {
    U8(Vec<u8>),
}

fn main() {}

// advice: use `Buffer<T>`
// - Vec
// + Buffer
#[test]
fn mended() {
    let Samples::U8(bytes) = imported::<Samples, u8>(&[2]);
    assert_eq!(*bytes, [0, 1]);
}
