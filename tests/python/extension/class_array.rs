//! Classes with `#[dlpack_methods]` that NumPy may already know how to read. Each holds one 1.

use dlpack_runtime::{AsDlpack, dlpack_methods};
use half::bf16;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

crate::register!(; Plain, Own, OwnRenamed, OwnAttribute, OwnElsewhere, Base, Heir, Sequence, Indexable, Immutable);

macro_rules! class {
    ($name:ident($($option:tt)*) { $($method:tt)* }) => {
        #[pyclass($($option)*)]
        #[derive(AsDlpack)]
        #[dlpack(shape = [1])]
        struct $name(#[dlpack(data)] [f32; 1]);

        #[dlpack_methods]
        #[pymethods]
        impl $name {
            $($method)*
        }
    };
    ($name:ident($($option:tt)*) new { $($method:tt)* }) => {
        class!($name($($option)*) {
            #[new]
            fn new() -> Self {
                Self([1.0])
            }

            $($method)*
        });
    };
}

class!(Plain(subclass) new {});

class!(Own() new {
    fn __array__(&self) -> &'static str {
        "own"
    }
});

class!(OwnRenamed() new {
    #[pyo3(name = "__array__")]
    fn to_array(&self) -> &'static str {
        "own"
    }
});

class!(OwnAttribute() new {
    #[classattr]
    fn __array__() -> &'static str {
        "own"
    }
});

class!(OwnElsewhere() new {});

#[cfg(feature = "abi3")]
#[pymethods]
impl OwnElsewhere {
    fn __array__(&self) -> &'static str {
        "own"
    }
}

#[pyclass(subclass)]
struct Base;

#[pymethods]
impl Base {
    fn __array__(&self) -> &'static str {
        "own"
    }
}

class!(Heir(extends = Base) {
    #[new]
    fn new() -> PyClassInitializer<Self> {
        PyClassInitializer::from(Base).add_subclass(Self([1.0]))
    }
});

class!(Sequence(sequence) new {
    fn __len__(&self) -> usize {
        1
    }

    fn __getitem__(&self, index: usize) -> PyResult<f32> {
        self.0.get(index).copied().ok_or_else(|| PyIndexError::new_err(index))
    }

    fn clear(&mut self) {
        self.0 = [0.0];
    }
});

// Without PyO3's `sequence`, NumPy does not take it for one.
class!(Indexable() new {
    fn __len__(&self) -> usize {
        1
    }

    fn __getitem__(&self, index: usize) -> PyResult<f32> {
        self.0.get(index).copied().ok_or_else(|| PyIndexError::new_err(index))
    }
});

#[cfg_attr(not(feature = "abi3"), pyclass(frozen, immutable_type))]
#[cfg_attr(feature = "abi3", pyclass(frozen))]
#[derive(AsDlpack)]
#[dlpack(shape = [1])]
struct Immutable(#[dlpack(data)] [bf16; 1]);

#[dlpack_methods]
#[pymethods]
impl Immutable {
    #[new]
    fn new() -> Self {
        Self([bf16::ONE])
    }
}
