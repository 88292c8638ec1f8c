//! Image operations that return the caller's kind of array, or fill its `out`.
//!
//! `copy` lets a slice or a transpose in. A contiguous image is still shared.

use dlpack_runtime::dlpack_function;

/// The luma of an RGB image, by the weights of Rec. 709.
#[dlpack_function(python)]
pub fn grayscale(
    #[dlpack(shape = [height, width, 3], copy)] image: &[[u8; 3]],
    #[dlpack(shape = [height, width], output)] out: &mut [u8],
) {
    for (luma, pixel) in out.iter_mut().zip(image) {
        let [r, g, b] = pixel.map(u32::from);
        *luma = ((2126 * r + 7152 * g + 722 * b + 5000) / 10_000) as u8;
    }
}

/// The mean of the square of pixels within `radius` of each. The edge repeats outwards.
#[dlpack_function(python)]
pub fn blur(
    #[dlpack(shape = [height, width, 3], copy)] image: &[[u8; 3]],
    #[dlpack(default = 1)] radius: u8,
    #[dlpack(shape = [height, width, 3], output)] out: &mut [[u8; 3]],
    height: usize,
    width: usize,
) {
    let radius = usize::from(radius);
    if image.is_empty() {
        return;
    }
    let near = |centre: usize, len: usize| {
        (centre..=centre + 2 * radius).map(move |k| k.saturating_sub(radius).min(len - 1))
    };
    let area = (2 * radius as u32 + 1).pow(2);
    let mut columns = vec![[0_u32; 3]; width];
    for (y, row) in out.chunks_mut(width).enumerate() {
        columns.fill([0; 3]);
        for source in near(y, height) {
            let values = image[source * width..][..width].as_flattened();
            for (sum, &value) in columns.as_flattened_mut().iter_mut().zip(values) {
                *sum += u32::from(value);
            }
        }
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = std::array::from_fn(|channel| {
                let sum: u32 = near(x, width).map(|source| columns[source][channel]).sum();
                ((sum + area / 2) / area) as u8
            });
        }
    }
}
