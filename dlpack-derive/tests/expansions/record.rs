#[derive(IntoTensors, FromTensors)]
#[dlpack(python, deny_unknown)]
struct Graph {
    #[dlpack(shape = [nodes + 1], cast)]
    offsets: Buffer<i32>,
    #[dlpack(shape = [nodes], rename = "node.weights")]
    weights: Option<Buffer<f32>>,
    #[dlpack(nested)]
    layers: Vec<Layer>,
    nodes: usize,
}
