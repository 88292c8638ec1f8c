//! A comma inside an expression does not end it.
#![forbid(unsafe_code)]
#![deny(warnings)]

use dlpack_runtime::{AsDlpack, Buffer, FromDlpack, IntoDlpack};
use std::collections::HashMap;

const fn sum<const A: usize, const B: usize>() -> usize {
    A + B
}

#[derive(IntoDlpack)]
#[dlpack(
    shape = [
        sum::<1, 1>(),
        <usize as TryFrom<u8>>::try_from(self.rows)?,
        [1, 2].iter().fold(0, |a, b| a + b + self.rows as usize - 1),
        if self.rows < 2 { 1 } else { 2 },
        1 << 1,
        match self.rows { 0 | 1 => 1, _ => 2 },
    ],
    read_only,
)]
struct Block {
    #[dlpack(data)]
    values: Vec<u8>,
    rows: u8,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(check = |row: &Self| if row.values.is_empty() { Err("empty") } else { Ok(()) }, shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Buffer<u8>,
    #[dlpack(default = HashMap::<u8, u8>::with_capacity(4))]
    counts: HashMap<u8, u8>,
    #[dlpack(default = |a, b| a | b)]
    merge: fn(u8, u8) -> u8,
}

#[derive(IntoDlpack)]
#[dlpack(
    shape = [self.raw | 1, usize::from(matches!(Some(self.raw), Some(raw) if raw < 2))],
    strides = [1, 3_000_000_000],
    data = &self.values,
)]
struct Column {
    values: Vec<u8>,
    raw: u8,
}

fn main() {
    assert_eq!(Column { values: vec![0], raw: 0 }.as_dlpack().unwrap().shape(), [1, 1]);

    let block = Block { values: vec![0; 12], rows: 1 };
    assert_eq!(block.as_dlpack().unwrap().shape(), [2, 1, 3, 1, 2, 1]);

    let row = Row::from_dlpack(block.values.into_dlpack().unwrap()).unwrap();
    assert!(row.counts.capacity() >= 4);
    assert_eq!((row.merge)(1, 2), 3);
}
