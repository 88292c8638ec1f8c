//! The extension module whose work `jobs.py` counts.

#![forbid(unsafe_code)]

use dlpack_runtime::prelude::*;
use dlpack_runtime::{Tensors, dlpack_function};
use dlpack_test_support::allocator::{Counting, tally};
use dlpack_test_support::tensor;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Calls `work`, and gives how often Rust allocated and how many bytes.
#[pyfunction]
fn allocations(work: &Bound<'_, PyAny>) -> PyResult<(usize, usize)> {
    let (outcome, tally) = tally(|| work.call0());
    outcome.map(|_| (tally.allocations, tally.bytes))
}

/// Its `check` refuses only once every member has been taken.
macro_rules! record {
    ($Record:ident: $($member:ident)*) => {
        #[derive(IntoTensors, FromTensors)]
        #[dlpack(python, deny_unknown, check = |record: &Self| is_short(record.n))]
        struct $Record {
            $(#[dlpack(shape = [n])] $member: Buffer<f32>,)*
            n: usize,
        }

        impl Record for $Record {
            fn spoil(&mut self) {
                let [.., last] = [$(&mut self.$member),*];
                *last = Buffer::zeroed(3);
            }
        }
    };
}

fn is_short(n: usize) -> Result<(), &'static str> {
    if n < 5 { Ok(()) } else { Err("too long") }
}

record!(Layer: weight bias);
record!(Ten: m0 m1 m2 m3 m4 m5 m6 m7 m8 m9);
record!(Hundred:
    m0 m1 m2 m3 m4 m5 m6 m7 m8 m9 m10 m11 m12 m13 m14 m15 m16 m17 m18 m19
    m20 m21 m22 m23 m24 m25 m26 m27 m28 m29 m30 m31 m32 m33 m34 m35 m36 m37 m38 m39
    m40 m41 m42 m43 m44 m45 m46 m47 m48 m49 m50 m51 m52 m53 m54 m55 m56 m57 m58 m59
    m60 m61 m62 m63 m64 m65 m66 m67 m68 m69 m70 m71 m72 m73 m74 m75 m76 m77 m78 m79
    m80 m81 m82 m83 m84 m85 m86 m87 m88 m89 m90 m91 m92 m93 m94 m95 m96 m97 m98 m99
);

#[derive(IntoTensors, FromTensors)]
#[dlpack(python, deny_unknown)]
struct Model {
    #[dlpack(nested)]
    layers: Vec<Layer>,
}

trait Record:
    IntoTensors + FromTensors + for<'py> FromPyObjectOwned<'py> + Send + Sync + 'static
{
    /// Gives the last member another length, so that an export is refused at its very end.
    fn spoil(&mut self);
}

impl Record for Model {
    fn spoil(&mut self) {
        self.layers.last_mut().unwrap().spoil();
    }
}

/// Work whose input is ready. It gives the message of any refusal.
#[pyclass]
struct Job(Option<Box<dyn FnOnce() -> Option<String> + Send + Sync>>);

#[pymethods]
impl Job {
    fn __call__(&mut self) -> Option<String> {
        self.0.take().expect("a job runs once")()
    }
}

/// Calls `$generic::<R>(..)` for the record that Python names.
macro_rules! by_name {
    ($record:ident, $generic:ident $arguments:tt) => {
        match $record {
            "Ten" => $generic::<Ten> $arguments,
            "Hundred" => $generic::<Hundred> $arguments,
            "Model" => $generic::<Model> $arguments,
            other => panic!("no record is called {other}"),
        }
    };
}

fn extract<R: Record>(object: &Bound<'_, PyAny>) -> PyResult<R> {
    object.extract().map_err(Into::into)
}

/// `from_tensors`, on tensors of these names and lengths.
#[pyfunction]
fn import_job(record: &str, members: Vec<(String, usize)>) -> Job {
    fn job<R: Record>(tensors: Tensors) -> Job {
        Job(Some(Box::new(|| R::from_tensors(tensors).err().map(|error| error.to_string()))))
    }
    let make = |(name, len)| (name, tensor(vec![0_f32; len], &[len]));
    by_name!(record, job(members.into_iter().map(make).collect()))
}

/// `into_tensors`, on the record that `object` holds.
#[pyfunction]
fn export_job(record: &str, object: &Bound<'_, PyAny>, is_spoilt: bool) -> PyResult<Job> {
    fn job<R: Record>(object: &Bound<'_, PyAny>, is_spoilt: bool) -> PyResult<Job> {
        let mut record = extract::<R>(object)?;
        if is_spoilt {
            record.spoil();
        }
        Ok(Job(Some(Box::new(|| record.into_tensors().err().map(|error| error.to_string())))))
    }
    by_name!(record, job(object, is_spoilt))
}

/// Takes a record from Python, and returns it.
#[pyfunction]
fn echo(record: &str, object: &Bound<'_, PyAny>) -> PyResult<Tensors> {
    fn echo<R: Record>(object: &Bound<'_, PyAny>) -> PyResult<Tensors> {
        Ok(extract::<R>(object)?.into_tensors()?)
    }
    by_name!(record, echo(object))
}

#[dlpack_function(python)]
fn to_bytes(#[dlpack(shape = [..], cast)] x: &[u8]) -> Vec<u8> {
    x.into()
}

/// Writes nothing, so all the work is the call's.
#[dlpack_function(python)]
fn outputs(
    #[dlpack(shape = [..axes], copy)] _x: &[f32],
    #[dlpack(shape = [..axes], output)] numbers: &mut [f32],
    #[dlpack(shape = [..axes], output)] flags: &mut [bool],
) {
    let _ = (numbers, flags);
}

#[pyo3::pymodule]
mod growth {
    #[pymodule_export]
    use super::{allocations, echo, export_job, import_job, outputs, to_bytes};
}
