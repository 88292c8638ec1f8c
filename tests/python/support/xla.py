"""What the tests of traced calls share."""

import importlib

import jax
import numpy as np

ffi = importlib.import_module("jax.ffi" if hasattr(jax, "ffi") else "jax.extend.ffi")


def numbers(*shape, dtype="float32"):
    values = np.random.default_rng(0).normal(size=shape) * 10
    return jax.numpy.asarray(values.astype(dtype))


def jit(function, *tensors, **constants):
    """Traces the tensors, and waits for the program."""
    program = jax.jit(lambda *tensors: function(*tensors, **constants))
    return jax.block_until_ready(program(*tensors))


def trace(function, *tensors, **constants):
    """Runs nothing."""
    return jax.eval_shape(lambda *tensors: function(*tensors, **constants), *tensors)


def contents(arrays):
    return jax.tree.map(lambda array: (str(array.dtype), array.tolist()), arrays)


def text(array):
    return bytes(np.asarray(array)).rstrip(b"\0").decode()
