//! Long chains of tensors, in which each owns the one before.

use std::thread;

use dlpack_runtime::{IntoDlpack, ManagedTensor};

use crate::inputs::counted;

/// Far more links than the stack of [`on_a_small_stack`] has room to drop by recursion.
pub const LINKS: usize = 20_000;

pub fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

/// Passes a `uint8` tensor of this shape through `link` many times. Checks that it is still the
/// same memory, and that this is freed once, when the end of the chain is dropped.
pub fn assert_chain_drops<T: IntoDlpack>(shape: &[i64], mut link: impl FnMut(ManagedTensor) -> T) {
    let (first, drops) = counted(vec![1_u8; shape.iter().product::<i64>() as usize], shape);
    let address = first.data_ptr();
    let last = (0..LINKS).fold(first, |tensor, _| link(tensor).into_dlpack().unwrap());
    assert_eq!((last.data_ptr(), drops.count()), (address, 0));
    on_a_small_stack(|| drop(last));
    assert_eq!(drops.count(), 1);
}
