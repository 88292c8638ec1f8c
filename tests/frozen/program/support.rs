use std::fmt::Debug;

use dlpack_runtime::{AsDlpack, Element, Error, ErrorKind, IntoDlpack, ManagedTensor};

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Fails to build unless each type has all the bounds.
macro_rules! implements {
    ($($type:ty),+ : $($bounds:tt)+) => {
        const _: fn() = || {
            fn check<T: ?Sized + $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

/// A writable, row-major tensor of 0, 1, 2 and so on.
pub fn ramp<T: Element + From<u8>>(shape: &[usize]) -> ManagedTensor {
    let len = u8::try_from(shape.iter().product::<usize>()).unwrap();
    Vec::from_iter((0..len).map(T::from)).into_builder().shape(shape).build().unwrap()
}

/// The elements in row-major order, whatever the layout.
pub fn values<T: Element>(tensor: &(impl AsDlpack + ?Sized)) -> Vec<T> {
    tensor.as_dlpack().unwrap().copy().unwrap().view().as_slice().unwrap().to_vec()
}

#[track_caller]
pub fn refusal<T, E: Into<Error> + Debug>(result: Result<T, E>) -> ErrorKind {
    result.map(drop).expect_err("it should be refused").into().kind()
}
