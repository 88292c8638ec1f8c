use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [2, , 3])]
struct Image(#[dlpack(data)] Buffer<u8>);

fn main() {}

// advice: expected an expression here
// - , ,
// + , 4,
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 4, 3]);
}
