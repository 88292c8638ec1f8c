use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    obs: Buffer<f32>,
    #[dlpack(rename = "obs")]
    next: Buffer<f32>,
}

fn main() {}

// advice: give one another name
// - "obs"
// + "next.obs"
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2]), ("next.obs", &[3])]);
}
