//! Derived types that tests of the runtime share.

use dlpack_runtime::{AsDlpackMut, Buffer, BufferMut, Device, FromDlpack, IntoDlpack};

use crate::floats::ramp;
use crate::{Drops, Token};

#[derive(Debug, IntoDlpack, FromDlpack)]
pub struct Matrix {
    #[dlpack(data)]
    pub values: Buffer<f32>,
    #[dlpack(shape)]
    pub shape: [usize; 2],
    #[dlpack(device)]
    pub device: Device,
}

#[derive(Debug, IntoDlpack, FromDlpack, AsDlpackMut)]
pub struct Writable {
    #[dlpack(data)]
    pub values: BufferMut<f32>,
    #[dlpack(shape)]
    pub shape: Vec<usize>,
    #[dlpack(strides)]
    pub strides: Vec<isize>,
    #[dlpack(offset)]
    pub offset: usize,
}

/// The values 0 to 5 as a 2 by 3 matrix, which counts its drop.
#[derive(IntoDlpack, AsDlpackMut)]
#[dlpack(shape = [2, 3])]
pub struct Counted {
    #[dlpack(data)]
    pub values: Vec<f32>,
    _counter: Token,
}

impl Counted {
    pub fn new() -> (Self, Drops) {
        let count = Drops::default();
        (Self { values: ramp(6), _counter: count.token() }, count)
    }
}
