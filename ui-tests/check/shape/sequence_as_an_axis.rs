use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [batch, 3])]
struct Cloud {
    #[dlpack(data)]
    points: Buffer<u8>,
    batch: Vec<usize>,
}

fn main() {}

// advice: write `..batch` in the list
// - [batch
// + [..batch
#[test]
fn mended() {
    assert_eq!(crosses::<Cloud, u8>(&[2, 4, 3]).batch, [2, 4]);
}

// advice: make it one integer
// - Vec<usize>
// + usize
#[test]
fn mended_2() {
    assert_eq!(crosses::<Cloud, u8>(&[2, 3]).batch, 2);
}
