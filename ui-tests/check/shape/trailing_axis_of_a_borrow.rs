use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
#[dlpack(shape = [_, 2])]
struct Cloud<'a> {
    #[dlpack(data)]
    points: &'a [[f32; 3]],
}

fn main() {}

// advice: write 3 there
// - _, 2
// + _, 3
#[test]
fn mended() {
    assert_ramp::<f32>(Cloud { points: &[[0.0, 1.0, 2.0]] }.as_dlpack().unwrap(), &[1, 3]);
}
