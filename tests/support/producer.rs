//! A foreign producer whose every header field a test can set.

use dlpack_runtime::ffi::{DLManagedTensor, DLManagedTensorVersioned, DLPackVersion, DLTensor};
use dlpack_runtime::{DataType, Device, Error, ManagedTensor};

use crate::floats::ramp;
use crate::{Drops, Token};

/// A tensor over `values`, which counts the calls of its deleter.
pub struct Producer {
    pub tensor: DLTensor,
    pub version: DLPackVersion,
    pub flags: u64,
    pub deletions: Drops,
    memory: Box<Memory>,
}

struct Memory {
    _values: Vec<f32>,
    _axes: [Vec<i64>; 2],
    _counter: Token,
}

impl Producer {
    /// A tensor over the values 0 to 63.
    pub fn new(shape: &[i64], strides: Option<&[i64]>) -> Self {
        Self::over(ramp(64), shape, strides)
    }

    pub fn over(mut values: Vec<f32>, shape: &[i64], strides: Option<&[i64]>) -> Self {
        let mut axes = [shape.to_vec(), strides.unwrap_or_default().to_vec()];
        let tensor = DLTensor {
            data: values.as_mut_ptr().cast(),
            device: Device::CPU.into(),
            ndim: shape.len() as i32,
            dtype: DataType::F32.into(),
            shape: axes[0].as_mut_ptr(),
            strides: strides.map_or(std::ptr::null_mut(), |_| axes[1].as_mut_ptr()),
            byte_offset: 0,
        };
        let deletions = Drops::default();
        let memory = Box::new(Memory { _values: values, _axes: axes, _counter: deletions.token() });
        Self { tensor, version: DLPackVersion { major: 1, minor: 4 }, flags: 0, deletions, memory }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn into_raw(self) -> *mut DLManagedTensorVersioned {
        unsafe extern "C" fn delete(managed: *mut DLManagedTensorVersioned) {
            // SAFETY: `into_raw` boxed the header.
            let managed = unsafe { Box::from_raw(managed) };
            // SAFETY: and its context.
            drop(unsafe { Box::from_raw(managed.manager_ctx.cast::<Memory>()) });
        }
        Box::into_raw(Box::new(DLManagedTensorVersioned {
            version: self.version,
            manager_ctx: Box::into_raw(self.memory).cast(),
            deleter: Some(delete),
            flags: self.flags,
            dl_tensor: self.tensor,
        }))
    }

    pub fn import(self) -> Result<ManagedTensor, Error> {
        // SAFETY: the tensor is new. Tests read only those whose layout lies inside the values.
        unsafe { ManagedTensor::from_raw(self.into_raw()) }
    }

    pub fn import_legacy(self) -> Result<ManagedTensor, Error> {
        unsafe extern "C" fn delete(managed: *mut DLManagedTensor) {
            // SAFETY: `import_legacy` boxed the header.
            let managed = unsafe { Box::from_raw(managed) };
            // SAFETY: and its context.
            drop(unsafe { Box::from_raw(managed.manager_ctx.cast::<Memory>()) });
        }
        let manager_ctx = Box::into_raw(self.memory).cast();
        let managed =
            DLManagedTensor { dl_tensor: self.tensor, manager_ctx, deleter: Some(delete) };
        // SAFETY: as in `import`.
        unsafe { ManagedTensor::from_raw_legacy(Box::into_raw(Box::new(managed))) }
    }
}
