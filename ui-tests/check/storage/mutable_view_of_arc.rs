use dlpack_runtime::AsDlpackMut;

#[derive(AsDlpackMut)]
struct Image {
    #[dlpack(data)]
    pixels: std::sync::Arc<[u8]>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
