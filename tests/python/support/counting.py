"""Rust values that count their drops."""

import gc
import time

import numpy as np
import probe

from . import sanitizer

# Every test and script imports this module.
if sanitizer.IS_ON:
    sanitizer.bypass_numpys_cache()


def alive():
    """How many of the extension's counted values have not been dropped."""
    made, dropped = probe.counts()
    return made - dropped


def eventually(condition):
    """Waits for what the garbage collector or another thread does in its own time."""
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        gc.collect()
        time.sleep(0.001)


def address(array):
    # `__array_interface__` churns CPython's table of interned strings, which the soak would see as growth.
    return array.ctypes.data


def ramp(*shape):
    return np.arange(np.prod(shape, dtype=int), dtype=np.float32).reshape(shape)


def owned(array, base=None, dtype=None, **options):
    """Rebuilds `array`, a view of the contiguous `base`, in counted memory that Rust owns.

    Gives what `probe.export` does: the result, and the address of its first element.
    """
    base = array if base is None else base
    strides = [stride // array.itemsize for stride in array.strides]
    offset = (address(array) - address(base)) // array.itemsize if array.size else 0
    layout = (array.shape, strides, offset)
    return probe.export(base.tobytes(), dtype or array.dtype.name, layout, **options)


def tensor(*shape, **options):
    """A counted `Tensor` of 0, 1, 2, ..."""
    return owned(ramp(*shape), **options)[0]
