use dlpack_runtime::AsDlpackMut;

#[derive(AsDlpackMut)]
struct Image {
    #[dlpack(data)]
    pixels: std::sync::Arc<[u8]>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: use `Vec<T>`
// - std::sync::Arc<[u8]>
// + Vec<u8>
#[test]
fn mended() {
    let mut image = Image { pixels: count(6), shape: [2, 3] };
    assert_ramp::<u8>(image.as_dlpack_mut().unwrap().view(), &[2, 3]);
}

// advice: derive only `AsDlpack`
// - derive(AsDlpackMut)
// + derive(AsDlpack)
#[test]
fn mended_2() {
    let image = Image { pixels: count(6).into(), shape: [2, 3] };
    assert_ramp::<u8>(image.as_dlpack().unwrap(), &[2, 3]);
}
