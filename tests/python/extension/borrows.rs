//! Borrows that overlap, outlive their call, move to another thread, or run without the GIL.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use dlpack_runtime::python::Arg;
use dlpack_runtime::{
    Buffer, BufferMut, DeviceBuffer, DeviceSliceMut, FromDlpack, IntoDlpack, ManagedTensor,
};
use pyo3::exceptions::{PyTimeoutError, PyValueError};
use pyo3::prelude::*;

use crate::arguments::{FloatsMut, Header};

crate::register!(dot, negate, assign, swap, kernel_target, increment, hold, hold_mut, fill_detached, spy; Held, Gate);

#[pyfunction]
fn dot(a: Buffer<f32>, b: Buffer<f32>) -> f32 {
    a.iter().zip(b.iter()).map(|(a, b)| a * b).sum()
}

/// A shared borrow, then a mutable one, both used without the GIL.
#[pyfunction]
fn negate<'py>(
    py: Python<'py>,
    x: Buffer<f32>,
    mut out: Arg<'py, BufferMut<f32>>,
) -> Arg<'py, BufferMut<f32>> {
    let target = &mut *out;
    py.detach(|| target.iter_mut().zip(x.iter()).for_each(|(y, x)| *y = -x));
    out
}

/// A mutable borrow, then a shared one.
#[pyfunction]
fn assign(mut target: BufferMut<f32>, source: Buffer<f32>) {
    target.copy_from_slice(&source);
}

#[pyfunction]
fn swap(mut a: BufferMut<f32>, mut b: BufferMut<f32>) {
    a.swap_with_slice(&mut b);
}

/// The address to which a kernel that reads `_source` may write.
#[pyfunction]
fn kernel_target(_source: DeviceBuffer<f32>, mut target: DeviceBuffer<f32>) -> PyResult<usize> {
    Ok(DeviceSliceMut::try_from(&mut target)?.as_mut_ptr().addr())
}

/// Works in place, and returns the adopted memory.
#[pyfunction]
fn increment(mut x: FloatsMut) -> FloatsMut {
    x.values.iter_mut().for_each(|value| *value += 1.0);
    x
}

/// An import that Rust keeps after the call has returned.
#[pyclass(frozen)]
struct Held(Mutex<Option<ManagedTensor>>);

#[pyfunction]
fn hold(x: ManagedTensor) -> Held {
    Held(Mutex::new(Some(x)))
}

/// The claim has to follow the memory out of the derived type.
#[pyfunction]
fn hold_mut(x: FloatsMut) -> PyResult<Held> {
    Ok(hold(x.into_dlpack()?))
}

impl Held {
    fn with<R>(&self, work: impl FnOnce(&mut ManagedTensor) -> PyResult<R>) -> PyResult<R> {
        work(self.0.lock().unwrap().as_mut().ok_or_else(released)?)
    }
}

fn released() -> PyErr {
    PyValueError::new_err("the tensor was released")
}

#[pymethods]
impl Held {
    fn header(&self) -> PyResult<Header> {
        self.with(|tensor| Ok(Header::of(tensor)))
    }

    fn floats(&self) -> PyResult<Vec<f32>> {
        self.with(|tensor| Ok(tensor.view().as_slice()?.to_vec()))
    }

    fn upgrade(&self) -> PyResult<()> {
        self.with(|tensor| Ok(tensor.view_mut().map(drop)?))
    }

    /// Hands the tensor to Python.
    fn take(&self) -> PyResult<ManagedTensor> {
        self.0.lock().unwrap().take().ok_or_else(released)
    }

    fn release(&self) -> PyResult<()> {
        self.take().map(drop)
    }

    fn release_detached(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.release())
    }

    /// Keeps the GIL meanwhile, so this never returns if the other thread waits for it.
    fn release_on_thread(&self) -> PyResult<()> {
        let tensor = self.take()?;
        thread::spawn(|| drop(tensor)).join().expect("dropping does not panic");
        Ok(())
    }

    /// Returns at once.
    fn release_later(&self, microseconds: u64) -> PyResult<()> {
        let tensor = self.take()?;
        thread::spawn(move || {
            thread::sleep(Duration::from_micros(microseconds));
            drop(tensor);
        });
        Ok(())
    }
}

/// Lets Python see that a function has started, and let it go on.
#[pyclass(frozen)]
#[derive(Default)]
struct Gate {
    reached: AtomicBool,
    open: AtomicBool,
}

#[pymethods]
impl Gate {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn is_reached(&self) -> bool {
        self.reached.load(Ordering::SeqCst)
    }

    fn open(&self) {
        self.open.store(true, Ordering::SeqCst);
    }
}

/// Only another Python thread can open the gate, which it can do only if the GIL was released.
#[pyfunction]
fn fill_detached(py: Python<'_>, mut x: BufferMut<f32>, value: f32, gate: &Gate) -> PyResult<()> {
    py.detach(|| {
        gate.reached.store(true, Ordering::SeqCst);
        let start = Instant::now();
        while !gate.open.load(Ordering::SeqCst) {
            if start.elapsed() > Duration::from_secs(60) {
                return Err(PyTimeoutError::new_err("nobody opened the gate"));
            }
            thread::sleep(Duration::from_millis(1));
        }
        x.fill(value);
        Ok(())
    })
}

/// Tells a Python function how many elements its `Drop` could still reach.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], python)]
struct Spy {
    #[dlpack(data)]
    values: BufferMut<f32>,
    #[dlpack(default)]
    report: Option<Py<PyAny>>,
}

impl Drop for Spy {
    fn drop(&mut self) {
        if let Some(report) = self.report.take() {
            Python::attach(|py| report.call1(py, (self.values.len(),)).expect("it can be called"));
        }
    }
}

#[pyfunction]
fn spy(mut x: Spy, report: Py<PyAny>) -> Spy {
    x.report = Some(report);
    x
}
