use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};

#[derive(FromDlpack)]
#[dlpack(shape = [_, 3])]
struct Cloud<P: Element> {
    #[dlpack(data)]
    points: Buffer<P>,
}

fn main() {
    let tensor = IntoDlpack::into_dlpack(vec![0.0_f32; 4]).unwrap();
    let _ = Cloud::<[f32; 2]>::from_dlpack(tensor);
}

// advice: write 2 there
// - _, 3]
// + _, 2]
#[test]
fn mended() {
    assert_eq!(imported::<Cloud<[f32; 2]>, f32>(&[2, 2]).points[1], [2.0, 3.0]);
}
