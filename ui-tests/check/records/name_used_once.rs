use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
struct Step {
    #[dlpack(shape = [rows, 4])]
    obs: Buffer<f32>,
    #[dlpack(shape = [rows])]
    done: Buffer<f32>,
    #[dlpack(shape = [row])]
    reward: Buffer<f32>,
}

fn main() {}

// advice: did you mean `rows`?
// - [row]
// + [rows]
#[test]
fn mended() {
    record_crosses::<Step>(&[("obs", &[2, 4]), ("done", &[2]), ("reward", &[2])]);
}

// advice: Otherwise write `_` for any size
// - [row]
// + [_]
#[test]
fn mended_2() {
    record_crosses::<Step>(&[("obs", &[2, 4]), ("done", &[2]), ("reward", &[5])]);
}
