//! One job done three ways: a rank-3 `f32` tensor behind an `Arc`, to and from a C pointer.

use std::hint::black_box;
use std::sync::Arc;

use dlpack_runtime::ffi::DLManagedTensorVersioned;

pub type Pointer = *mut DLManagedTensorVersioned;
pub type Data = Arc<Vec<f32>>;

pub trait Library {
    fn export(data: Data, shape: [usize; 3]) -> Pointer;

    /// Checks the tensor, shows its shape and slice to the optimiser's black box, and deletes it.
    ///
    /// # Safety
    ///
    /// The caller gives up a valid tensor.
    unsafe fn import(pointer: Pointer);
}

pub use derived::Derived;
mod derived {
    use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};

    use super::{Data, Library, Pointer, black_box};

    #[derive(IntoDlpack)]
    struct Outgoing {
        #[dlpack(data)]
        data: Data,
        #[dlpack(shape)]
        shape: [usize; 3],
    }

    #[derive(FromDlpack)]
    struct Incoming {
        #[dlpack(data)]
        data: Buffer<f32>,
        #[dlpack(shape)]
        shape: [usize; 3],
    }

    pub struct Derived;

    impl Library for Derived {
        #[inline(never)]
        fn export(data: Data, shape: [usize; 3]) -> Pointer {
            Outgoing { data, shape }.into_dlpack().unwrap().into_raw()
        }

        #[inline(never)]
        unsafe fn import(pointer: Pointer) {
            // SAFETY: the caller's promise is the same.
            let tensor = unsafe { ManagedTensor::from_raw(pointer) }.unwrap();
            let volume = Incoming::from_dlpack(tensor).unwrap();
            black_box((&*volume.data, volume.shape));
        }
    }
}

pub use peer::Dlpark;
mod peer {
    use dlpark::ffi::{DLDevice, DLManagedTensorVersioned};
    use dlpark::metadata::Fixed;
    use dlpark::{DlpackElement, Managed};

    use super::{Data, Library, Pointer, black_box};

    pub struct Dlpark;

    impl Library for Dlpark {
        #[inline(never)]
        fn export(data: Data, shape: [usize; 3]) -> Pointer {
            let address = data.as_ptr().cast_mut();
            let metadata = Fixed::new(shape, [shape[1] * shape[2], shape[2], 1]);
            let mut tensor =
                metadata.prepare_as::<DLManagedTensorVersioned>().unwrap().initialize(data);
            tensor.set_data(address.cast()).set_dtype(f32::DTYPE).set_device(DLDevice::CPU);
            // SAFETY: the context owns the data, and the benchmark's shapes fit it.
            unsafe { tensor.finish() }.into_raw().cast()
        }

        #[inline(never)]
        unsafe fn import(pointer: Pointer) {
            // SAFETY: the caller's promise is the same.
            let managed =
                unsafe { Managed::<DLManagedTensorVersioned>::from_raw(pointer.cast()) }.unwrap();
            let tensor = managed.validate().unwrap();
            let shape: [i64; 3] = tensor.shape().try_into().unwrap();
            // SAFETY: the tensor is alive, and nothing writes to it.
            black_box((unsafe { tensor.cpu_slice::<f32>() }.unwrap(), shape));
        }
    }
}

pub use by_hand::Floor;
mod by_hand {
    use dlpack_runtime::ffi::{DLManagedTensorVersioned, DLPackVersion, DLTensor};
    use dlpack_runtime::{DataType, Device};

    use super::{Data, Library, Pointer, black_box};

    /// Unsafe code for this one type, with one `Box` and the checks written out.
    pub struct Floor;

    #[repr(C)]
    struct Block {
        managed: DLManagedTensorVersioned,
        axes: [[i64; 3]; 2],
        _data: Data,
    }

    unsafe extern "C" fn delete(pointer: Pointer) {
        // SAFETY: `export` boxed the block.
        drop(unsafe { Box::from_raw(pointer.cast::<Block>()) });
    }

    impl Library for Floor {
        #[inline(never)]
        fn export(data: Data, shape: [usize; 3]) -> Pointer {
            let [a, b, c] = shape.map(|size| i64::try_from(size).unwrap());
            assert!(
                b.checked_mul(c).and_then(|plane| plane.checked_mul(a)) == Some(data.len() as i64)
            );
            let block = Box::into_raw(Box::<Block>::new_uninit()).cast::<Block>();
            // SAFETY: this only computes the address of a field.
            let axes = unsafe { &raw mut (*block).axes }.cast::<i64>();
            let dl_tensor = DLTensor {
                data: data.as_ptr().cast_mut().cast(),
                device: Device::CPU.into(),
                ndim: 3,
                dtype: DataType::F32.into(),
                shape: axes,
                strides: axes.wrapping_add(3),
                byte_offset: 0,
            };
            let version = DLPackVersion { major: 1, minor: 4 };
            let managed = DLManagedTensorVersioned {
                version,
                manager_ctx: block.cast(),
                deleter: Some(delete),
                flags: 1,
                dl_tensor,
            };
            // SAFETY: the block is new.
            unsafe {
                block.write(Block { managed, axes: [[a, b, c], [b * c, c, 1]], _data: data })
            };
            block.cast()
        }

        #[inline(never)]
        unsafe fn import(pointer: Pointer) {
            // SAFETY: the caller vouches for the tensor.
            let managed = unsafe { &*pointer };
            let tensor = &managed.dl_tensor;
            assert!(managed.version.major == 1 && tensor.ndim == 3 && !tensor.shape.is_null());
            assert!(tensor.dtype == DataType::F32.into() && tensor.device == Device::CPU.into());
            // SAFETY: it has three sizes.
            let shape = unsafe { *tensor.shape.cast::<[i64; 3]>() };
            // SAFETY: and three strides, or none.
            let strides = unsafe { tensor.strides.cast::<[i64; 3]>().as_ref() };
            let mut count = 1_i64;
            for k in (0..3).rev() {
                assert!(
                    shape[k] >= 0
                        && strides.is_none_or(|strides| shape[k] == 1 || strides[k] == count)
                );
                count = count.checked_mul(shape[k]).unwrap();
            }
            let first = tensor.data.wrapping_byte_add(tensor.byte_offset as usize).cast::<f32>();
            assert!(!first.is_null() && first.is_aligned() && count <= i64::MAX / 4);
            // SAFETY: the checks above, and the caller's promise.
            black_box((unsafe { std::slice::from_raw_parts(first, count as usize) }, shape));
            if let Some(deleter) = managed.deleter {
                // SAFETY: this is the one call.
                unsafe { deleter(pointer) };
            }
        }
    }
}
