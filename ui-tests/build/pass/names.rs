//! A renamed crate, raw identifiers, deprecated and `cfg`'d fields, and types made by a macro.
#![forbid(unsafe_code)]
#![deny(warnings)]

mod facade {
    pub use dlpack_runtime as tensors;
}
use facade::tensors::{AsDlpack, Buffer, Element, FromDlpack, IntoDlpack};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
#[dlpack(crate = facade::tensors)]
#[repr(C)]
struct Pair {
    r#in: f32,
    #[deprecated]
    out: f32,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(crate = facade::tensors, shape = [r#type, r#loop, 2], builder)]
struct r#Grid {
    #[dlpack(data)]
    r#box: Buffer<Pair>,
    r#type: usize,
    r#loop: usize,
    #[cfg(any())]
    #[dlpack(data)]
    absent: Missing,
    #[cfg_attr(all(), dlpack(default = 7))]
    r#fn: u8,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [len], builder)]
struct Old {
    #[deprecated]
    #[dlpack(data)]
    values: Buffer<f32>,
    #[deprecated]
    len: usize,
}

macro_rules! tensor {
    ($(#[$option:meta])* $name:ident, $storage:ty, $role:meta, $columns:expr) => {
        #[derive(IntoDlpack)]
        $(#[$option])*
        #[dlpack(shape = [self.values.len() / $columns, $columns], builder)]
        struct $name {
            #[dlpack($role)]
            values: $storage,
        }
    };
}

tensor!(
    #[dlpack(offset = self.values.len() - 6)]
    Table,
    Vec<u8>,
    data,
    1 + 2
);

fn main() {
    let grid = Grid::builder().r#box(Buffer::zeroed(6)).r#type(2).r#loop(3).build().unwrap();
    let grid = Grid::from_dlpack(grid.into_dlpack().unwrap()).unwrap();
    assert_eq!((grid.r#type, grid.r#loop, grid.r#fn), (2, 3, 7));

    let old = Old::builder().values(Buffer::zeroed(4)).len(4).build().unwrap();
    assert_eq!(old.as_dlpack().unwrap().shape(), [4]);

    let table = Table::builder().values(vec![0; 6]).build().unwrap();
    assert_eq!(table.as_dlpack().unwrap().shape(), [2, 3]);
}
