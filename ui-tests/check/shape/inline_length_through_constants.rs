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
