use dlpack_runtime::{FromDlpack, dlpack_function};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
pub struct Row(#[dlpack(data, copy)] pub Vec<u8>);

#[dlpack_function]
fn fill(#[dlpack(shape = [2], output)] mut row: Row) {
    row.0.fill(7);
}

fn main() {}

// advice: or to write `&mut [T]`
// - mut row: Row
// + row: &mut [u8]
// - row.0.fill
// + row.fill
#[test]
fn mended() {
    let mut row = [0; 2];
    fill(&mut row);
    assert_eq!(row, [7, 7]);
}
