//! Making tensors of ordinary values, and reading them.

use dlpack_runtime::{Element, IntoDlpack, ManagedTensor, TensorView};

use crate::{Drops, Token};

/// `0, 1, 2, ...`, so that each value tells its position.
pub fn ramp<T: From<u8>>(len: u8) -> Vec<T> {
    (0..len).map(T::from).collect()
}

/// A writable, row-major tensor.
pub fn tensor<T: Element>(values: Vec<T>, shape: &[usize]) -> ManagedTensor {
    values.into_builder().shape(shape).build().unwrap()
}

/// A writable view of `values`.
pub fn strided<T: Element>(
    values: Vec<T>,
    shape: &[usize],
    strides: &[isize],
    offset: usize,
) -> ManagedTensor {
    values.into_builder().shape(shape).strides(strides).offset(offset).build().unwrap()
}

/// The elements in row-major order.
pub fn values<T: Element>(view: TensorView<'_>) -> Vec<T> {
    view.copy().unwrap().view().as_slice().unwrap().to_vec()
}

/// The address of the first element.
pub fn address(tensor: &ManagedTensor) -> usize {
    tensor.data_ptr().addr()
}

/// The same tensor, with a count of the calls to its deleter.
pub fn counted(tensor: ManagedTensor) -> (ManagedTensor, Drops) {
    #[derive(IntoDlpack)]
    struct Counted {
        #[dlpack(data)]
        tensor: ManagedTensor,
        _token: Token,
    }
    let drops = Drops::default();
    (Counted { tensor, _token: drops.token() }.into_dlpack().unwrap(), drops)
}
