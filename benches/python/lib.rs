//! The functions that `rows.py` times: a rank-3 `f32` tensor in or out, by us and by the peers.
//!
//! An argument is checked, and shown as a slice to the optimiser's black box. A result is a new
//! vector.

mod copies;
mod functions;

use pyo3::prelude::*;

const SHAPE: [usize; 3] = [2, 2, 2];

fn elements() -> Vec<f32> {
    vec![1.0; SHAPE.iter().product()]
}

#[pymodule]
mod contenders {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{copies::packing, functions::functions, ours, with_dlpark, with_rust_numpy};

    #[pyfunction]
    fn empty(_argument: &Bound<'_, PyAny>) {}
}

#[pymodule(submodule)]
mod ours {
    use std::hint::black_box;

    use dlpack_runtime::python::{Numpy, Torch};
    use dlpack_runtime::{Buffer, BufferMut, FromDlpack, IntoDlpack, ManagedTensor};
    use pyo3::prelude::*;

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(python)]
    struct Volume {
        #[dlpack(data)]
        data: Buffer<f32>,
        #[dlpack(shape)]
        shape: [usize; 3],
    }

    #[derive(FromDlpack)]
    #[dlpack(python)]
    struct VolumeMut {
        #[dlpack(data)]
        data: BufferMut<f32>,
        #[dlpack(shape)]
        shape: [usize; 3],
    }

    #[pyfunction]
    fn read(volume: Volume) {
        black_box((&*volume.data, volume.shape));
    }

    #[pyfunction]
    fn write(mut volume: VolumeMut) {
        black_box((&mut *volume.data, volume.shape));
    }

    #[pyfunction]
    fn bare() -> Volume {
        Volume { data: super::elements().into(), shape: super::SHAPE }
    }

    #[pyfunction]
    fn to_numpy() -> Numpy<Volume> {
        Numpy(bare())
    }

    #[pyfunction]
    fn to_torch() -> Torch<Volume> {
        Torch(bare())
    }

    /// Keeps an import, and its claim, alive.
    #[pyclass(frozen)]
    struct Held {
        _tensor: ManagedTensor,
    }

    #[pyfunction]
    fn hold(mut tensor: ManagedTensor, mutable: bool) -> PyResult<Held> {
        if mutable {
            tensor.view_mut()?;
        }
        Ok(Held { _tensor: tensor })
    }
}

#[pymodule(submodule)]
mod with_rust_numpy {
    use std::hint::black_box;

    use numpy::ndarray::Array3;
    use numpy::{PyArray3, PyReadonlyArray3, PyReadwriteArray3, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    #[pyfunction]
    fn read(volume: PyReadonlyArray3<'_, f32>) -> PyResult<()> {
        black_box((volume.as_slice()?, volume.shape()));
        Ok(())
    }

    #[pyfunction]
    fn write(mut volume: PyReadwriteArray3<'_, f32>) -> PyResult<()> {
        black_box(volume.shape());
        black_box(volume.as_slice_mut()?);
        Ok(())
    }

    #[pyfunction]
    fn to_numpy(py: Python<'_>) -> Bound<'_, PyArray3<f32>> {
        PyArray3::from_owned_array(
            py,
            Array3::from_shape_vec(super::SHAPE, super::elements()).unwrap(),
        )
    }
}

#[pymodule(submodule)]
mod with_dlpark {
    use std::hint::black_box;
    use std::sync::Mutex;

    use dlpark::ffi::{DLDevice, DLManagedTensorVersioned};
    use dlpark::metadata::Fixed;
    use dlpark::{DlpackElement, Managed};
    use pyo3::prelude::*;

    use super::SHAPE;

    #[pyfunction]
    fn read(volume: &Bound<'_, PyAny>) -> PyResult<()> {
        let imported = dlpark::python::from_dlpack(volume.as_borrowed(), None, None)?;
        let tensor = imported.validate().unwrap();
        let shape: [i64; 3] = tensor.shape().try_into().unwrap();
        // SAFETY: the tensor is alive, and nothing writes to it.
        black_box((unsafe { tensor.cpu_slice::<f32>() }.unwrap(), shape));
        Ok(())
    }

    /// PyTorch takes a bare capsule, which is dlpark's cheapest result.
    #[pyfunction]
    fn capsule() -> Managed<DLManagedTensorVersioned> {
        let mut data = Box::new(super::elements());
        let address = data.as_mut_ptr();
        let metadata = Fixed::new(SHAPE, [SHAPE[1] * SHAPE[2], SHAPE[2], 1]);
        let mut tensor =
            metadata.prepare_as::<DLManagedTensorVersioned>().unwrap().initialize(data);
        tensor.set_data(address.cast()).set_dtype(f32::DTYPE).set_device(DLDevice::CPU);
        // SAFETY: the context owns the data, and the shape fits it.
        unsafe { tensor.finish() }
    }

    /// NumPy needs an object. This is the least one: it ignores the keywords, and exports once.
    #[pyclass(frozen)]
    struct Once(Mutex<Option<Py<PyAny>>>);

    #[pymethods]
    impl Once {
        #[pyo3(signature = (*, max_version = None, dl_device = None, copy = None))]
        fn __dlpack__(
            &self,
            max_version: Option<&Bound<'_, PyAny>>,
            dl_device: Option<&Bound<'_, PyAny>>,
            copy: Option<&Bound<'_, PyAny>>,
        ) -> Option<Py<PyAny>> {
            let _ = (max_version, dl_device, copy);
            self.0.lock().unwrap().take()
        }
    }

    #[pyfunction]
    fn bare(py: Python<'_>) -> PyResult<Once> {
        Ok(Once(Mutex::new(Some(capsule().into_pyobject(py)?.unbind()))))
    }
}
