//! Reads tensors whose dtypes are known only from an index, out of one shared blob, and finds the
//! largest magnitude in each with typed code. No element is copied.

#![forbid(unsafe_code)]

use std::error::Error;
use std::sync::Arc;

use dlpack_runtime::{Buffer, DataType, FromDlpack, IntoDlpack};

/// One tensor in a blob. The `dtype` field makes the storage bytes.
#[derive(IntoDlpack)]
#[dlpack(data = &self.blob[..])]
struct Entry {
    blob: Arc<Buffer<u8>>,
    #[dlpack(dtype)]
    dtype: DataType,
    #[dlpack(offset, bytes)]
    start: usize,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

impl Entry {
    /// Reads a line of the index: the dtype, the first byte, and the sizes.
    fn parse(line: &str, blob: &Arc<Buffer<u8>>) -> Result<Self, Box<dyn Error>> {
        let mut words = line.split(' ');
        let dtype = words.next().ok_or("no dtype")?.parse()?;
        let start = words.next().ok_or("no offset")?.parse()?;
        let shape = words.map(str::parse).collect::<Result<_, _>>()?;
        Ok(Self { blob: Arc::clone(blob), dtype, start, shape })
    }
}

#[derive(FromDlpack)]
#[dlpack(shape = [_, _])]
struct Matrix<T>(#[dlpack(data)] Buffer<T>);

/// An import picks the first variant that fits.
#[derive(FromDlpack)]
enum Weights {
    Full(Matrix<f32>),
    Quantised(Matrix<i8>),
}

fn largest_magnitude(entry: Entry) -> Result<f32, dlpack_runtime::Error> {
    let first = entry.blob.as_ptr().addr() + entry.start;
    let tensor = entry.into_dlpack()?;
    assert_eq!(tensor.data_ptr().addr(), first);

    let largest = |most: f32, value: f32| most.max(value.abs());
    Ok(match Weights::from_dlpack(tensor)? {
        Weights::Full(Matrix(values)) => values.iter().copied().fold(0.0, largest),
        Weights::Quantised(Matrix(values)) => values.iter().map(|&v| v.into()).fold(0.0, largest),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let floats = [0.5_f32, -1.5, 0.25, 1.0].map(f32::to_ne_bytes).concat();
    let integers = [3_i8, -128, 40, 7, 0, 99].map(i8::to_ne_bytes).concat();
    // Unlike a `Vec<u8>`, this copy is aligned for every dtype.
    let blob = Arc::new(Buffer::copy_of(&[floats, integers].concat()));

    for (line, expected) in [
        ("float32 0 2 2", Some(1.5)),
        ("int8 16 2 3", Some(128.0)),
        ("int8 16 3 3", None),
        ("float32 2 2 2", None),
        ("float16 0 2 4", None),
    ] {
        let result = largest_magnitude(Entry::parse(line, &blob)?);
        match &result {
            Ok(largest) => println!("{line}: the largest magnitude is {largest}"),
            Err(error) => println!("{line}: {error}"),
        }
        assert_eq!(result.ok(), expected);
    }
    assert_eq!(Arc::strong_count(&blob), 1, "each tensor has let go of the blob");
    Ok(())
}
