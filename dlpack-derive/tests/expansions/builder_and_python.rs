#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [len], builder, python)]
struct Signal {
    #[dlpack(data)]
    samples: Buffer<f32>,
    len: usize,
    #[dlpack(default = 48_000)]
    rate: u32,
}
