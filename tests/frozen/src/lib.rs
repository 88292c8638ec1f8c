//! A user's library with no `std`, no prelude and no `unsafe`, which knows the runtime by another name.

#![no_std]
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

extern crate alloc;
extern crate dlpack_runtime as tensors;

use alloc::vec::Vec;
use tensors::{AsDlpackMut, BufferMut, FromDlpack, IntoDlpack};

/// Rows of samples.
#[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(crate = tensors, shape = [rows, r#type], builder)]
pub struct Table {
    /// The samples.
    #[dlpack(data)]
    pub cells: BufferMut<i16>,
    /// The first size.
    pub rows: usize,
    /// The second size.
    pub r#type: u8,
}

/// A copy of any vector of samples.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(crate = tensors, shape = [_])]
pub struct Column(#[dlpack(data, copy)] pub Vec<i16>);

/// Either of them.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(crate = tensors)]
pub enum Samples {
    /// Two axes.
    Table(Table),
    /// One axis.
    Column(Column),
}
