use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 3])]
struct Corners {
    #[dlpack(data)]
    coordinates: [f32; 8],
}

fn main() {}

// advice: change either
// - 8
// + 9
#[test]
fn mended() {
    exports::<f32>(Corners { coordinates: count(9).try_into().unwrap() }, &[3, 3]);
}
