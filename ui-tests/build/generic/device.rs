use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], device = "cuda")]
struct Row<S> {
    #[dlpack(data)]
    values: S,
}

fn main() {
    let _ = Row { values: vec![1.0_f32] }.into_dlpack();
}

// advice: use `DeviceBuffer<T>`
// - vec![1.0_f32]
// + DeviceBuffer::<f32>::from_dlpack(ramp::<f32>(&[2])).unwrap()
// - let _ =
// + let refusal =
// - into_dlpack();
// + into_dlpack().err().unwrap(); assert_eq!(refusal.error().kind(), ErrorKind::Device);
#[test]
fn mended() {
    main();
}
