use dlpack_runtime::{FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(copy)]
    reward: std::rc::Rc<[f32]>,
}

fn main() {}

// advice: `Arc` for `Rc`
// - rc::Rc
// + sync::Arc
#[test]
fn mended() {
    record_crosses::<Step>(&[("reward", &[2])]);
}
