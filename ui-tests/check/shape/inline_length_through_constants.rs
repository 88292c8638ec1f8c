use dlpack_runtime::IntoDlpack;

const ROWS: usize = 3;
type Cells = [f32; 16];

#[derive(IntoDlpack)]
#[dlpack(shape = [ROWS, Self::COLUMNS])]
struct Matrix {
    #[dlpack(data)]
    cells: Cells,
}

impl Matrix {
    const COLUMNS: usize = 4;
}

fn main() {}

// advice: make them equal
// - 16
// + 12
#[test]
fn mended() {
    exports::<f32>(Matrix { cells: count(12).try_into().unwrap() }, &[3, 4]);
}
