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
