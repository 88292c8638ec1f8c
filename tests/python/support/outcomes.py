"""Tries a crossing, and says what happened in the words of docs/frameworks.md."""

import contextlib

import numpy as np
import probe
import pytest

from . import samples
from .counting import owned, ramp

BASE = ramp(4, 4)
LAYOUTS = {
    "contiguous": (BASE, {}),
    "read-only": (BASE, {"read_only": True}),
    "unaligned": (BASE.ravel()[1:7].reshape(2, 3), {}),
    "transposed": (BASE.T, {}),
    "gaps": (BASE[:, ::2], {}),
    "broadcast": (np.broadcast_to(BASE[0], (2, 4)), {}),
    "reversed": (BASE[::-1], {}),
}


def attempt(function, *arguments):
    """Each framework has exceptions of its own for a refusal. Gives `None` for one."""
    with contextlib.suppress(Exception):
        return function(*arguments)
    return None


def judge(framework, array, expected, address):
    if array is None:
        return "refused"
    contents = framework.contents(array)
    if contents != expected:
        return "wrong" if contents[0] == expected[0] else "narrowed"
    return "shares" if framework.address(array) == address else "copies"


def dtype_into_rust(framework, dtype):
    array = attempt(framework.make, dtype)
    if array is None or framework.contents(array)[0] != dtype:
        return "refused"
    expected = (dtype, (2, 4), samples.bytes_of(dtype))
    # Only the framework may refuse: Rust takes every dtype. NumPy's need no capsule.
    is_direct = isinstance(array, np.ndarray) and dtype in samples.TYPED
    if not is_direct and attempt(framework.capsule, array) is None:
        return "refused"
    seen = probe.read_dense(framework.offer(array))
    if seen.dtype != dtype:
        return f"as {seen.dtype}"
    assert (seen.dtype, tuple(seen.shape), seen.data) == expected
    if dtype in samples.TYPED:
        flat = probe.flatten(framework.offer(array))
        assert probe.typed(flat) == (seen.address, samples.values_of(dtype))
    return judge(framework, array, expected, seen.address)


def dtype_out_of_rust(framework, dtype, wrapper=None):
    data, layout = samples.bytes_of(dtype), ((2, 4), (4, 1), 0)
    tensor, address = probe.export(data, dtype, layout)
    array = (
        attempt(probe.give, tensor, wrapper)
        if wrapper
        else attempt(framework.take, tensor)
    )
    # TVM and OneFlow take a dtype that they lack, and raise when it is used.
    if attempt(framework.contents, array) is None:
        return "refused"
    return judge(framework, array, (dtype, (2, 4), data), address)


def layout_out_of_rust(framework, layout, wrapper=None):
    view, options = LAYOUTS[layout]
    result, address = owned(view, BASE, to=wrapper, **options)
    array = result if wrapper else attempt(framework.take, result)
    del result
    expected = samples.from_numpy(view)
    if array is not None and framework.contents(framework.compute(array)) != expected:
        return "wrong"
    return judge(framework, array, expected, address)


def mutable_into_rust(framework):
    array = framework.make("float32")
    before = framework.contents(array)
    if probe.describe(framework.offer(array)).read_only:
        argument = framework.offer(array)
        with pytest.raises(
            BufferError, match="expected a writable tensor.*allocate a writable array"
        ):
            probe.fill(argument, 7)
        assert framework.contents(array) == before
        return "refused"
    probe.fill(framework.offer(array), 7)
    assert framework.contents(array) == samples.from_numpy(
        np.full((2, 4), 7, np.float32)
    )
    return "shares"
