//! A producer and a consumer that use only the C types.

use std::ptr;
use std::sync::Arc;

use dlpack_runtime::ffi::{
    self, DLDataType, DLDevice, DLDeviceType, DLManagedTensorVersioned, DLPackVersion, DLTensor,
};
use dlpack_runtime::{DataType, ManagedTensor};

/// An address in the first pages, which are never mapped.
pub const UNMAPPED: usize = 0x1000;

/// What a C header says.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub device: (i32, i32),
    pub data: usize,
    pub byte_offset: u64,
    pub dtype: DLDataType,
    pub shape: Vec<i64>,
    pub strides: Vec<i64>,
    pub flags: u64,
}

#[repr(C)]
struct Block(DLManagedTensorVersioned, Header, Arc<()>);

impl Header {
    /// A writable `float32[2, 3]` on device 0 of its kind.
    pub fn matrix(code: i32) -> Self {
        Self {
            device: (code, 0),
            data: UNMAPPED,
            byte_offset: 0,
            dtype: DataType::F32.into(),
            shape: vec![2, 3],
            strides: vec![3, 1],
            flags: 0,
        }
    }

    pub fn vector(code: i32) -> Self {
        Self { shape: vec![6], strides: vec![1], ..Self::matrix(code) }
    }

    pub fn produce(&self) -> ManagedTensor {
        self.produce_counted(&Arc::new(()))
    }

    /// The tensor holds a clone of `alive` until its deleter runs.
    pub fn produce_counted(&self, alive: &Arc<()>) -> ManagedTensor {
        unsafe extern "C" fn delete(managed: *mut DLManagedTensorVersioned) {
            // SAFETY: it is the first field of the block that is boxed below.
            drop(unsafe { Box::from_raw(managed.cast::<Block>()) });
        }
        let mut header = self.clone();
        let managed = DLManagedTensorVersioned {
            version: DLPackVersion { major: ffi::DLPACK_MAJOR_VERSION, minor: 0 },
            manager_ctx: ptr::null_mut(),
            deleter: Some(delete),
            flags: self.flags,
            dl_tensor: DLTensor {
                data: ptr::with_exposed_provenance_mut(self.data),
                device: DLDevice {
                    device_type: DLDeviceType(self.device.0),
                    device_id: self.device.1,
                },
                ndim: self.shape.len() as i32,
                dtype: self.dtype,
                shape: header.shape.as_mut_ptr(),
                strides: header.strides.as_mut_ptr(),
                byte_offset: self.byte_offset,
            },
        };
        let block = Box::into_raw(Box::new(Block(managed, header, Arc::clone(alive))));
        // SAFETY: the block is new. Where a test reads the memory, it gives a real address.
        unsafe { ManagedTensor::from_raw(block.cast()) }.unwrap()
    }

    /// Reads the header that a C consumer gets, and calls its deleter.
    pub fn consume(tensor: ManagedTensor) -> Self {
        let pointer = tensor.into_raw();
        // SAFETY: `into_raw` gives a live tensor.
        let DLManagedTensorVersioned { flags, deleter, dl_tensor: raw, .. } =
            unsafe { pointer.read() };
        // SAFETY: an export has `ndim` sizes and strides.
        let list =
            |values| unsafe { std::slice::from_raw_parts(values, raw.ndim as usize) }.to_vec();
        let header = Self {
            device: (raw.device.device_type.0, raw.device.device_id),
            data: raw.data.addr(),
            byte_offset: raw.byte_offset,
            dtype: raw.dtype,
            shape: list(raw.shape),
            strides: list(raw.strides),
            flags,
        };
        // SAFETY: this is the consumer's one call.
        unsafe { deleter.unwrap()(pointer) };
        header
    }
}
