//! Many cart-poles that step together. Actions come as a dict, and results go back as one, in
//! buffers that return to a pool when the caller drops them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dlpack_runtime::prelude::*;
use dlpack_runtime::python::{Arg, Framework, like};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(FromTensors)]
#[dlpack(deny_unknown)]
struct Actions {
    /// The force on each cart, in newtons.
    #[dlpack(shape = [n], cast)]
    force: Buffer<f32>,
    /// The carts to start again.
    #[dlpack(shape = [n], copy)]
    restart: Option<Buffer<bool>>,
    n: usize,
}

#[derive(IntoTensors)]
struct Step {
    #[dlpack(shape = [n, 4])]
    obs: Pooled<State>,
    #[dlpack(shape = [n])]
    reward: Pooled<f32>,
    #[dlpack(shape = [n])]
    done: Pooled<bool>,
}

/// A cart's position and speed, and its pole's angle and spin.
type State = [f32; 4];

const START: State = [0.0, 0.0, 0.01, 0.0];

/// A cart of 1 kg and a pole of 0.1 kg and 1 m, after 20 ms.
fn advance([x, speed, angle, spin]: State, force: f32) -> State {
    let (sin, cos) = angle.sin_cos();
    let push = (force + 0.05 * spin * spin * sin) / 1.1;
    let turn = (9.8 * sin - cos * push) / (0.5 * (4.0 / 3.0 - 0.1 * cos * cos / 1.1));
    let gain = push - 0.05 * turn * cos / 1.1;
    [x + 0.02 * speed, speed + 0.02 * gain, angle + 0.02 * spin, spin + 0.02 * turn]
}

fn has_failed(&[x, _, angle, _]: &State) -> bool {
    x.abs() > 2.4 || angle.abs() > 0.21
}

/// Idle buffers of one length. They are aligned, so that JAX and TensorFlow share them too.
#[derive(Clone, Default)]
struct Pool<T>(Arc<Mutex<Vec<BufferMut<T>>>>);

impl<T> Pool<T> {
    fn idle(&self) -> MutexGuard<'_, Vec<BufferMut<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Element> Pool<T> {
    fn fill(&self, values: impl ExactSizeIterator<Item = T>) -> Pooled<T> {
        let idle = self.idle().pop();
        let mut buffer = idle.unwrap_or_else(|| BufferMut::zeroed(values.len()));
        buffer.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        Pooled(buffer, self.clone())
    }
}

/// A record has no `Drop`, because its members leave apart. So each member has its own.
#[derive(IntoDlpack)]
#[dlpack(shape = [_, ..element])]
struct Pooled<T>(#[dlpack(data)] BufferMut<T>, Pool<T>);

impl<T> Drop for Pooled<T> {
    fn drop(&mut self) {
        self.1.idle().push(std::mem::take(&mut self.0));
    }
}

/// `n` carts, each with a pole to keep upright.
#[pyclass(module = "dlpack_example")]
pub struct CartPoles {
    states: Vec<State>,
    pools: (Pool<State>, Pool<f32>, Pool<bool>),
}

#[pymethods]
impl CartPoles {
    #[new]
    fn new(n: u16) -> Self {
        Self { states: vec![START; n.into()], pools: Default::default() }
    }

    /// Starts every cart again, and returns what a step does, in the framework of this name.
    #[pyo3(signature = (framework = "numpy"))]
    fn reset<'py>(&mut self, py: Python<'py>, framework: &str) -> PyResult<Bound<'py, PyAny>> {
        let framework: Framework = framework.parse()?;
        self.states.fill(START);
        framework.wrap(py, self.observe())
    }

    /// Takes `force` and perhaps `restart`, and returns `obs`, `reward` and `done` in their framework.
    /// A cart that is done starts again at the next step.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: Arg<'py, Actions>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (Actions { force, restart, n }, carts) = (&*actions, self.states.len());
        if *n != carts {
            return Err(PyValueError::new_err(format!("expected {carts} actions, got {n}")));
        }
        let step = py.detach(|| {
            for (k, state) in self.states.iter_mut().enumerate() {
                let restarts = has_failed(state) || restart.as_ref().is_some_and(|all| all[k]);
                *state = if restarts { START } else { advance(*state, force[k]) };
            }
            self.observe()
        });
        like(&actions, step)
    }

    /// How many buffers of the pool no array is using.
    #[getter]
    fn idle(&self) -> usize {
        self.pools.0.idle().len() + self.pools.1.idle().len() + self.pools.2.idle().len()
    }
}

impl CartPoles {
    fn observe(&self) -> Step {
        let done = self.states.iter().map(has_failed);
        Step {
            obs: self.pools.0.fill(self.states.iter().copied()),
            reward: self.pools.1.fill(done.clone().map(|done| f32::from(!done))),
            done: self.pools.2.fill(done),
        }
    }
}
