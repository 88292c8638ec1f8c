"""What only JAX does."""

import jax
import numpy as np
import probe
import pytest
import torch
from support.counting import owned


@pytest.mark.parametrize("dtype", ["int64", "uint64", "float64", "complex128"])
def test_the_wrapper_refuses_what_jax_would_narrow(dtype):
    with jax.enable_x64(False):
        for to in ("Jax", jax.numpy.zeros(1)):
            with pytest.raises(TypeError, match=f"{dtype}.*jax_enable_x64"):
                owned(np.ones(2, dtype), to=to)


def test_a_bare_tensor_is_narrowed():
    with jax.enable_x64(False):
        array = jax.numpy.from_dlpack(owned(np.int64([2**40 + 1]))[0])
    assert (array.dtype, array.tolist()) == (np.int32, [1])


def test_wrappers_nest_in_tuples_dicts_and_lists():
    features, extras, (count,) = probe.nested()
    assert (type(features), features.tolist()) == (torch.Tensor, [0.5, 1.5])
    assert (type(extras["labels"]), extras["labels"].tolist()) == (np.ndarray, [7, 8])
    assert isinstance(count, jax.Array)
    assert count.tolist() == [9]


def test_a_deleted_array_raises_its_own_error():
    x = jax.numpy.ones(3)
    x.delete()
    with pytest.raises(RuntimeError, match="deleted"):
        probe.describe(x)
