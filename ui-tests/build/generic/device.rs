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
// + crosses_on_cuda::<DeviceBuffer<u8>>(&[6])
// - let _ =
// + let tensor =
// - into_dlpack();
// + into_dlpack().ok().unwrap(); assert_eq!(tensor.device(), Device::cuda(1));
#[test]
fn mended() {
    main();
}
