//! The quick ways to read an array, against the general one.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ptr;

use fastrand::Rng;

use super::{Array, Fields, WARN_ON_WRITE, WRITEABLE, format};
use crate::value::samples::{self, one_of};

#[test]
fn describe_usual_gives_what_describe_does() {
    let dtypes = Vec::from_iter((0..=255).filter_map(format::dtype_of));
    let (mut rng, mut taken) = (Rng::with_seed(5), 0);
    for _ in 0..40_000 {
        let dtype = one_of(&mut rng, &dtypes);
        let (shape, strides) = samples::axes(&mut rng, i64::from(dtype.bits() / 8));
        let [shape, strides] =
            [shape, strides].map(|list| Vec::from_iter(list.into_iter().map(|n| n as isize)));
        let fields = Fields {
            data: samples::address(&mut rng).cast(),
            rank: shape.len() as _,
            shape: shape.as_ptr(),
            strides: strides.as_ptr(),
            base: ptr::null_mut(),
            dtype: ptr::null(),
            flags: one_of(&mut rng, &[0, WRITEABLE, WRITEABLE | WARN_ON_WRITE]),
        };
        let array = Array { fields, dtype, object: PhantomData };
        #[cfg(feature = "function")]
        if let Some((first, sizes, count)) = array.row_major() {
            let layout = super::Layout::new(shape.len(), |k, _| {
                (shape[k] as i64, (strides[k] / isize::from(dtype.bits() / 8)) as i64)
            });
            let layout = layout.unwrap();
            assert!(layout.is_row_major() && first == fields.data.cast(), "{shape:?} {strides:?}");
            assert_eq!((sizes, count), (layout.shape(), layout.count()));
        }
        let Some(quick) = array.describe_usual() else { continue };
        let general = array.describe().ok().map(|general| general.descriptor.summary());
        assert_eq!(general, Some(quick.summary()), "{shape:?} {strides:?}");
        taken += 1;
    }
    assert!(taken > 5_000, "only {taken} took the quick way");
}
