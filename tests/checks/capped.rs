//! Copies that an ordinary machine could make, under the cap of 256 MiB that `tests/sanitize` sets.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use dlpack_runtime::{Buffer, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor};

#[derive(FromDlpack)]
#[dlpack(shape = [_, _])]
struct Copied<S>(#[dlpack(data, copy)] S);

fn sevens(len: usize) -> ManagedTensor {
    vec![7_u8; 1 << 16].into_builder().shape([len >> 16, 1 << 16]).strides([0, 1]).build().unwrap()
}

/// The last element of a copy.
fn copy<S: Deref<Target = [u8]>>(len: usize) -> Result<u8, ErrorKind>
where
    Copied<S>: FromDlpack,
{
    let copied = Copied::<S>::from_dlpack(sevens(len));
    copied.map(|Copied(data)| data[len - 1]).map_err(|rejected| rejected.error().kind())
}

fn copies(len: usize) -> [Result<u8, ErrorKind>; 5] {
    [copy::<Buffer<u8>>, copy::<Vec<u8>>, copy::<Box<[u8]>>, copy::<Arc<[u8]>>, copy::<Rc<[u8]>>]
        .map(|copy| copy(len))
}

#[test]
fn a_copy_too_large_for_the_cap_is_an_error() {
    assert_eq!(copies(1 << 30), [Err(ErrorKind::OutOfMemory); 5]);
    assert_eq!(sevens(1 << 30).view().copy().unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert_eq!(Buffer::<u8>::try_zeroed(1 << 30).unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn a_copy_too_large_to_fit_twice_is_made() {
    assert_eq!(copies(130 << 20), [Ok(7); 5]);
}
