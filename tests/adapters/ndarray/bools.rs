//! The check of `bool`s in layouts that overlap and have gaps.

use std::collections::BTreeSet;

use dlpack_runtime::{Buffer, DataType, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor};
use dlpack_test_support::assert_refused;
use ndarray::ArrayViewD;

/// The layout is laid over all of `bytes`, which is its span.
fn bools(bytes: &[u8], axes: &[(i64, i64)]) -> ManagedTensor {
    #[derive(IntoDlpack)]
    struct Bools {
        #[dlpack(data)]
        bytes: Buffer<u8>,
        #[dlpack(dtype)]
        dtype: DataType,
        #[dlpack(shape)]
        shape: Vec<i64>,
        #[dlpack(strides)]
        strides: Vec<i64>,
        #[dlpack(offset)]
        offset: i64,
    }
    let (shape, strides) = axes.iter().copied().unzip();
    let offset = axes.iter().map(|&(size, stride)| (size - 1) * (-stride).max(0)).sum();
    let (bytes, dtype) = (Buffer::copy_of(bytes), DataType::BOOL);
    Bools { bytes, dtype, shape, strides, offset }.into_dlpack().unwrap()
}

/// A check that visited each of the 2⁶⁰ elements would never end.
#[test]
fn a_vast_overlapping_layout_is_checked_in_the_time_of_its_span() {
    let axes = [(2, 2); 60];
    let mut bytes: Vec<u8> = (0..121).map(|at| [1, 200][at % 2]).collect();
    assert_eq!(
        ArrayViewD::<bool>::from_dlpack(bools(&bytes, &axes).view()).unwrap().len(),
        1 << 60
    );
    bytes[120] = 2;
    let bad = bools(&bytes, &axes);
    assert_refused(ArrayViewD::<bool>::from_dlpack(bad.view()), ErrorKind::Value, "a byte of 2:");
}

#[test]
fn a_bad_byte_is_refused_exactly_where_an_element_lies() {
    let mut overlapping_with_gaps = 0;
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let axes: Vec<_> =
            (0..random.usize(1..6)).map(|_| (random.i64(1..7), random.i64(-24..25))).collect();
        let elements = axes.iter().fold(BTreeSet::from([0]), |starts, &(size, stride)| {
            let along = |start| (0..size).map(move |k| start + (k * stride.abs()) as usize);
            starts.into_iter().flat_map(along).collect()
        });
        let span = elements.last().unwrap() + 1;
        let count = axes.iter().map(|&(size, _)| size as usize).product::<usize>();
        overlapping_with_gaps += usize::from(count > span && elements.len() < span);
        for at in 0..span {
            let mut bytes = vec![1; span];
            bytes[at] = 2;
            let refused = ArrayViewD::<bool>::from_dlpack(bools(&bytes, &axes).view()).is_err();
            assert_eq!(refused, elements.contains(&at), "byte {at} of {axes:?}");
        }
    }
    assert!(overlapping_with_gaps > 10, "{overlapping_with_gaps}");
}
