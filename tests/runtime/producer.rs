//! A foreign producer whose every header field a test can set, and the types that tests share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_runtime::ffi::{DLManagedTensor, DLManagedTensorVersioned, DLPackVersion, DLTensor};
use dlpack_runtime::{
    AsDlpackMut, Buffer, BufferMut, DataType, Device, Error, FromDlpack, IntoDlpack, ManagedTensor,
};

#[derive(Debug, IntoDlpack, FromDlpack)]
pub struct Matrix {
    #[dlpack(data)]
    pub values: Buffer<f32>,
    #[dlpack(shape)]
    pub shape: [usize; 2],
    #[dlpack(device)]
    pub device: Device,
}

#[derive(Debug, IntoDlpack, FromDlpack, AsDlpackMut)]
pub struct Writable {
    #[dlpack(data)]
    pub values: BufferMut<f32>,
    #[dlpack(shape)]
    pub shape: Vec<usize>,
    #[dlpack(strides)]
    pub strides: Vec<isize>,
    #[dlpack(offset)]
    pub offset: usize,
}

/// The values 0 to 5 as a 2 by 3 matrix, which counts its drop.
#[derive(IntoDlpack, AsDlpackMut)]
#[dlpack(shape = [2, 3])]
pub struct Counted {
    #[dlpack(data)]
    pub values: Vec<f32>,
    _counter: Tick,
}

impl Counted {
    pub fn new() -> (Self, Count) {
        let count = Count::default();
        (Self { values: ramp(6), _counter: Tick(count.clone()) }, count)
    }
}

pub fn ramp(len: usize) -> Vec<f32> {
    (0..len).map(|value| value as f32).collect()
}

#[derive(Clone, Default)]
pub struct Count(Arc<AtomicUsize>);

impl Count {
    pub fn get(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

/// Adds one to its count when dropped.
pub struct Tick(pub Count);

impl Drop for Tick {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Ordering::SeqCst);
    }
}

/// A tensor over `values`, which counts the calls of its deleter.
pub struct Producer {
    pub tensor: DLTensor,
    pub version: DLPackVersion,
    pub flags: u64,
    pub deletions: Count,
    memory: Box<Memory>,
}

struct Memory {
    _values: Vec<f32>,
    _axes: [Vec<i64>; 2],
    _counter: Tick,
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
        let deletions = Count::default();
        let memory =
            Box::new(Memory { _values: values, _axes: axes, _counter: Tick(deletions.clone()) });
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
