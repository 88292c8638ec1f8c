//! The feature `python`, in an embedded interpreter that has NumPy.

use std::ffi::CStr;
use std::fmt::Debug;

use dlpack_runtime::ndarray::{ArrayHandle, ArrayHandleMut};
use dlpack_runtime::python::*;
use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, DeviceBuffer, Error, FromDlpack, IntoDlpack, ManagedTensor,
    Rejected, Stream, dlpack_methods,
};
use ndarray::Ix2;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{IntoPyObjectExt, PyClass};

use crate::own_impls::Samples;

implements!(ManagedTensor, Buffer<u8>, BufferMut<u8>, DeviceBuffer<u8>, ArrayHandle<u8, Ix2>, ArrayHandleMut<u8, Ix2>, Image<u8>:
    for<'a, 'py> FromPyObject<'a, 'py, Error = PyErr>
    + for<'py> IntoPyObject<'py, Target = Tensor, Output = Bound<'py, Tensor>, Error = PyErr>);
implements!(Numpy<Vec<u8>>, Torch<Vec<u8>>, Jax<Vec<u8>>, Tensorflow<Vec<u8>>, Cupy<Vec<u8>>:
    Debug + Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe
    + for<'py> IntoPyObject<'py, Target = PyAny, Output = Bound<'py, PyAny>, Error = PyErr>);
implements!(Arg<'static, Buffer<u8>>: Debug + Unpin + std::panic::UnwindSafe + FromPyObjectOwned<'static>);
implements!(Tensor: PyClass + Debug + Send + Sync + Unpin);
implements!(PyErr: From<Error> + From<Rejected<*mut u8>>);

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width], python, check = Self::is_wide)]
struct Image<T> {
    #[dlpack(data)]
    pixels: Buffer<T>,
    height: usize,
    width: usize,
}

/// These are reached through an `Arg`, which has functions of some of the same names.
impl<T> Image<T> {
    fn is_wide(&self) -> Result<(), &'static str> {
        if self.width >= self.height { Ok(()) } else { Err("too tall") }
    }

    fn object(&self) -> usize {
        self.height
    }

    fn framework(&self) -> usize {
        self.width
    }
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
enum Audio {
    Pcm(Buffer<i16>),
    Float(Buffer<f32>),
}

#[pyfunction]
fn invert<'py>(py: Python<'py>, image: Arg<'py, Image<u8>>) -> PyResult<Bound<'py, PyAny>> {
    let (height, width, source) = (image.object(), image.framework(), &image.pixels);
    let pixels = py.detach(|| source.iter().map(|value| !value).collect());
    like(&image, Image { pixels, height, width })
}

#[pyfunction]
fn assign<'py>(x: Buffer<u8>, mut out: Arg<'py, BufferMut<u8>>) -> Arg<'py, BufferMut<u8>> {
    assert!(Arg::object(&out).is(out.as_ref()));
    out.copy_from_slice(&x);
    out
}

#[pyfunction]
fn echo(audio: Audio) -> Audio {
    audio
}

/// The traits of `Samples` are written by hand.
#[pyfunction]
fn by_hand(samples: Arg<'_, Samples>) -> Numpy<Samples> {
    Numpy(Arg::into_inner(samples))
}

#[pyfunction]
fn on_stream(object: &Bound<'_, PyAny>) -> PyResult<ManagedTensor> {
    import_on_stream::<ManagedTensor>(object, Stream::LEGACY_DEFAULT)
}

#[pyclass]
#[derive(AsDlpack)]
#[dlpack(shape = [_])]
struct Recording(#[dlpack(data)] Vec<f32>);

#[dlpack_methods]
#[pymethods]
impl Recording {
    fn push(&mut self, sample: f32) {
        self.0.push(sample);
    }
}

/// It has the methods that the macro might learn to add.
#[pyclass]
#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Opinionated(#[dlpack(data)] Vec<u8>);

#[dlpack_methods(crate = dlpack_runtime)]
#[pymethods]
impl Opinionated {
    fn __array__(&self) -> &'static str {
        "mine"
    }

    fn __len__(&self) -> usize {
        7
    }

    #[getter]
    fn shape(&self) -> &'static str {
        "round"
    }

    #[getter(__array_interface__)]
    fn interface(&self) -> &'static str {
        "mine too"
    }
}

const SCRIPT: &CStr = cr#"
import numpy as np

def raises(kind, call, *arguments):
    try:
        call(*arguments)
    except kind:
        return True
    return False

image = np.arange(6, dtype=np.uint8).reshape(2, 3)
assert type(invert(image)) is np.ndarray and (invert(image) == ~image).all()
assert raises(TypeError, invert, image.astype(np.float64))
assert raises(TypeError, invert, image.tolist())
assert raises(ValueError, invert, image[0])
assert raises(ValueError, invert, image.reshape(3, 2))
assert raises(BufferError, invert, image[:, ::2])

t = invert(memoryview(image))
assert (type(t).__name__, t.shape, t.dtype, t.device) == ("Tensor", (2, 3), "uint8", "cpu")
assert f"{t.dtype}" == "uint8" and {"uint8": 1}[t.dtype] == 1
assert t.__dlpack_device__() == (1, 0) and hasattr(t, "__dlpack_c_exchange_api__")
assert t and t in {t} and (t == t) is True
for array in np.from_dlpack(t), np.asarray(t), np.from_dlpack(t, copy=True), memoryview(t):
    assert array.tolist() == (~image).tolist()
capsule = t.__dlpack__(stream=None, max_version=(1, 0), dl_device=(1, 0))
assert memoryview(invert(capsule)).tolist() == image.tolist()

out = bytearray(2)
assert assign(b"ab", out) is out and out == b"ab"
assert raises(BufferError, assign, out, out)
assert raises(BufferError, assign, b"ab", b"cd")

samples = np.ones(2, np.float32)
assert np.shares_memory(np.from_dlpack(echo(samples)), samples)
assert raises(TypeError, echo, np.ones(2))
assert by_hand(b"ab").tolist() == [97, 98]
assert on_stream(image).shape == (2, 3)

lent = np.from_dlpack(recording)
assert lent.tolist() == [0.5] and not lent.flags.writeable
assert raises(RuntimeError, recording.push, 1.0)
del lent
recording.push(1.0)
assert np.from_dlpack(recording).tolist() == [0.5, 1.0] and recording.__dlpack_device__() == (1, 0)

assert (own.__array__(), len(own), own.shape, own.__array_interface__) == ("mine", 7, "round", "mine too")
assert np.from_dlpack(own).tolist() == [3]
"#;

#[test]
fn a_python_caller_gets_what_it_got() -> PyResult<()> {
    Python::initialize();
    Python::attach(|py| {
        let names = PyDict::new(py);
        names.set_item("invert", wrap_pyfunction!(invert, py)?)?;
        names.set_item("assign", wrap_pyfunction!(assign, py)?)?;
        names.set_item("echo", wrap_pyfunction!(echo, py)?)?;
        names.set_item("by_hand", wrap_pyfunction!(by_hand, py)?)?;
        names.set_item("on_stream", wrap_pyfunction!(on_stream, py)?)?;
        names.set_item("recording", Recording(vec![0.5]))?;
        names.set_item("own", Opinionated(vec![3]))?;
        py.run(SCRIPT, Some(&names), None).inspect_err(|error| error.display(py))
    })
}

/// The value is refused before its framework is imported, so none needs to be installed.
#[test]
fn every_wrapper_takes_any_type_that_exports() {
    fn wrap<T: IntoDlpack>(
        py: Python<'_>,
        make: impl Fn() -> T,
    ) -> [PyResult<Bound<'_, PyAny>>; 6] {
        [
            Numpy(Numpy(make()).0).into_bound_py_any(py),
            Torch(Torch(make()).0).into_bound_py_any(py),
            Jax(Jax(make()).0).into_bound_py_any(py),
            Tensorflow(Tensorflow(make()).0).into_bound_py_any(py),
            Cupy(Cupy(make()).0).into_bound_py_any(py),
            like(&py.None().into_bound(py), make()),
        ]
    }

    Python::initialize();
    Python::attach(|py| {
        for result in wrap(py, || Image { pixels: Buffer::<u8>::zeroed(1), height: 2, width: 2 }) {
            assert!(result.unwrap_err().is_instance_of::<PyValueError>(py));
        }
    });
}
