//! The records under test. `model` describes them a second time.

use dlpack_runtime::{Buffer, FromTensors, IntoTensors};

#[derive(IntoTensors, FromTensors)]
#[dlpack(check = Self::is_short)]
pub struct Linear {
    #[dlpack(shape = [n + 1])]
    w: Buffer<f32>,
    #[dlpack(shape = [n])]
    b: Option<Buffer<f32>>,
}

impl Linear {
    /// This refuses after memory has been taken.
    fn is_short(&self) -> Result<(), &'static str> {
        if self.w.len() < 4 { Ok(()) } else { Err("too long") }
    }
}

#[derive(IntoTensors, FromTensors)]
#[dlpack(deny_unknown)]
pub struct Block {
    #[dlpack(nested)]
    heads: Option<Vec<Linear>>,
    #[dlpack(rename = "norm.w")]
    norm: Option<Buffer<f32>>,
    #[dlpack(rename = "0")]
    zero: Option<Buffer<f32>>,
}

#[derive(IntoTensors, FromTensors)]
pub struct Model {
    #[dlpack(nested, rename = "encoder.layers")]
    layers: Vec<Block>,
    #[dlpack(nested)]
    head: Option<Linear>,
    /// Its name lies among those of `head`.
    #[dlpack(rename = "head.scale")]
    scale: Option<Buffer<f32>>,
    #[dlpack(nested)]
    heads: Linear,
    #[dlpack(nested)]
    tail: Option<Vec<Linear>>,
}

#[derive(IntoTensors, FromTensors)]
#[dlpack(deny_unknown)]
pub struct Strict {
    #[dlpack(nested)]
    layers: Vec<Linear>,
    #[dlpack(nested, rename = "é")]
    inner: Option<Model>,
}
