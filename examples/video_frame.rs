//! Finds what moved between two video frames whose rows are padded, as a decoder's are, and crops
//! to it. No pixel is copied.

#![forbid(unsafe_code)]

use dlpack_runtime::{AsDlpack, Buffer, BufferMut, Error, FromDlpack, IntoDlpack};
use ndarray::{ArrayView2, Zip};

/// Ten-bit luma. Each row starts `pitch` bytes after the one before.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width], strides = [pitch, _], bytes)]
struct Frame {
    #[dlpack(data)]
    samples: Buffer<u16>,
    width: usize,
    height: usize,
    pitch: usize,
}

/// Stands in for a decoder: a grey frame with a bright square of side 8, in rows padded to 64 bytes.
fn decode(top: usize, left: usize) -> Frame {
    let (width, height) = (100, 60);
    let pitch = (width * size_of::<u16>()).next_multiple_of(64);
    let mut samples = BufferMut::zeroed(height * pitch / size_of::<u16>());
    for (y, row) in samples.chunks_mut(pitch / size_of::<u16>()).enumerate() {
        row[..width].fill(200);
        if (top..top + 8).contains(&y) {
            row[left..left + 8].fill(900);
        }
    }
    Frame { samples: samples.into(), width, height, pitch }
}

/// The first and the last row and column that differ, if any do.
fn changed_box(before: &Frame, after: &Frame) -> Result<Option<[[usize; 2]; 2]>, Error> {
    let before = ArrayView2::<u16>::from_dlpack(before.as_dlpack()?)?;
    let after = ArrayView2::<u16>::from_dlpack(after.as_dlpack()?)?;
    Ok(Zip::indexed(before).and(after).fold(None, |found, (y, x), old, new| {
        let [[top, left], [bottom, right]] = found.unwrap_or([[y, x]; 2]);
        let grown = [[top.min(y), left.min(x)], [bottom.max(y), right.max(x)]];
        if old == new { found } else { Some(grown) }
    }))
}

fn main() -> Result<(), Error> {
    let (before, after) = (decode(20, 30), decode(24, 36));
    println!("the frames are {} x {}, with a pitch of {}", after.width, after.height, after.pitch);

    let changed = changed_box(&before, &after)?.expect("the square has moved");
    assert_eq!(changed, [[20, 30], [31, 43]]);
    let [[top, left], [bottom, right]] = changed;
    println!("rows {top} to {bottom} and columns {left} to {right} changed");

    // The builder keeps the frame's strides, and exports a window of the same memory.
    let offset = top * after.pitch / size_of::<u16>() + left;
    let corner = &raw const after.samples[offset];
    let window = after.into_builder().shape([bottom - top + 1, right - left + 1]).offset(offset);
    let crop = Frame::from_dlpack(window.build()?)?;
    println!("the crop is {} x {}, with a pitch of {}", crop.width, crop.height, crop.pitch);
    assert_eq!((crop.samples.as_ptr(), crop.pitch), (corner, 256));

    let pixels = ArrayView2::<u16>::from_dlpack(crop.as_dlpack()?)?;
    assert_eq!(pixels.iter().filter(|&&luma| luma == 900).count(), 8 * 8);
    Ok(())
}
