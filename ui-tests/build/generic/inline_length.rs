use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(shape = [N, N])]
struct Square<const N: usize> {
    #[dlpack(data)]
    cells: [f32; 16],
}

fn main() {
    let _ = Square::<3> { cells: [0.0; 16] }.as_dlpack();
}
