//! Every twin: a case with its error's advice followed. `build.rs` writes the modules.

use dlpack_runtime as dlpack;

#[allow(
    dead_code,
    unused_imports,
    clippy::all,
    reason = "a twin differs from its case only by its edits"
)]
mod twins {
    include!(concat!(env!("OUT_DIR"), "/modules.rs"));
}

/// What a twin's test has in scope, beside the runtime. A ramp holds 0, 1, 2 and so on.
mod support {
    use dlpack_runtime::{AsDlpack, Element, FromDlpack, IntoDlpack, ManagedTensor, TensorView};
    use dlpack_runtime::{Device, DeviceBuffer, FromTensors, IntoTensors, Stream, Tensors};
    use std::fmt::Debug;

    pub trait Number: Element + From<u8> + PartialEq + Debug {}

    impl<T: Element + From<u8> + PartialEq + Debug> Number for T {}

    /// The elements of a ramp.
    pub fn count<T: Number>(len: u8) -> Vec<T> {
        (0..len).map(T::from).collect()
    }

    pub fn ramp<T: Number>(shape: &[u8]) -> ManagedTensor {
        count::<T>(shape.iter().product()).into_builder().shape(shape).build().unwrap()
    }

    #[track_caller]
    pub fn assert_ramp<T: Number>(view: TensorView<'_>, shape: &[u8]) {
        #[derive(FromDlpack)]
        struct Copied<T>(#[dlpack(data, copy)] Vec<T>, #[dlpack(shape)] Vec<u8>);

        let Copied(values, sizes) = Copied::<T>::from_dlpack(view).unwrap();
        assert_eq!((&sizes[..], values), (shape, count(shape.iter().product())));
    }

    /// Asserts that `value` exports as a ramp.
    #[track_caller]
    pub fn exports<T: Number>(value: impl IntoDlpack, shape: &[u8]) {
        let tensor = value.into_dlpack().unwrap_or_else(|refusal| panic!("{refusal}"));
        assert_ramp::<T>(tensor.view(), shape);
    }

    /// Asserts that `V` imports six bytes that claim to be on a GPU, and exports them at the same address.
    #[track_caller]
    pub fn crosses_on_cuda<V: FromDlpack + AsDlpack>(shape: &[u8]) -> V {
        let pointer = std::ptr::without_provenance_mut::<u8>(0x1000);
        // SAFETY: nothing reads device memory in these tests, so an address stands for an allocation.
        let buffer = unsafe {
            DeviceBuffer::from_raw_parts(pointer, 6, Device::cuda(1), Stream::LEGACY_DEFAULT, ())
        };
        let value = V::from_dlpack(buffer.into_builder().shape(shape).build().unwrap()).unwrap();
        let view = value.as_dlpack().unwrap();
        assert_eq!((view.device(), view.data_ptr()), (Device::cuda(1), pointer.cast()));
        drop(view);
        value
    }

    pub fn imported<V: FromDlpack, T: Number>(shape: &[u8]) -> V {
        V::from_dlpack(ramp::<T>(shape)).unwrap()
    }

    /// Imports a ramp, and asserts that the value shows the same one.
    #[track_caller]
    pub fn crosses<V: FromDlpack + AsDlpack, T: Number>(shape: &[u8]) -> V {
        let value = imported::<V, T>(shape);
        assert_ramp::<T>(value.as_dlpack().unwrap(), shape);
        value
    }

    /// Asserts that `R` imports `float32` ramps of these names and shapes, and exports the same.
    #[track_caller]
    pub fn record_crosses<R: FromTensors + IntoTensors>(shapes: &[(&str, &[u8])]) -> R {
        let ramps =
            || Tensors::from_iter(shapes.iter().map(|&(name, shape)| (name, ramp::<f32>(shape))));
        let tensors = R::from_tensors(ramps()).unwrap().into_tensors().unwrap();
        assert_eq!(tensors.len(), shapes.len());
        for (name, shape) in shapes {
            assert_ramp::<f32>(tensors.get(name).unwrap().view(), shape);
        }
        R::from_tensors(ramps()).unwrap()
    }
}
