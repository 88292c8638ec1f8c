use dlpack_runtime::{AsDlpackMut, Buffer};

#[derive(AsDlpackMut)]
#[dlpack(shape = [_])]
struct Row(#[dlpack(data)] std::sync::Arc<Buffer<u8>>);

fn main() {}

// advice: derive only `AsDlpack`
// - derive(AsDlpackMut)
// + derive(AsDlpack)
#[test]
fn mended() {
    assert_ramp::<u8>(Row(std::sync::Arc::new(count(3).into())).as_dlpack().unwrap(), &[3]);
}
