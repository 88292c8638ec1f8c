"""No wrapper may abort its framework, or give it wrong values."""

import random

import numpy as np
import probe
from support import samples, views
from support.counting import owned, ramp, tensor


def test_random_views_arrive_with_the_right_values(framework, wrapper):
    for seed in range(120):
        rng = random.Random(seed)
        base = views.random_base(rng)
        view, _ = views.random_view(
            rng, base, permute=np.transpose, broadcast=np.broadcast_to, steps=[1, 2, -1]
        )
        from_rust, _ = owned(view, base, read_only=rng.random() < 0.3, to=wrapper)
        for array in (from_rust, probe.give(view, wrapper)):
            assert framework.contents(framework.compute(array)) == samples.from_numpy(
                view
            ), seed


def test_memory_at_an_odd_address_arrives_with_the_right_values(framework, wrapper):
    for dtype in ("float32", "complex128"):
        expected = ramp(40).astype(dtype)
        for offset in (1, 8):
            x = np.frombuffer(
                bytearray(offset) + expected.tobytes(), dtype, offset=offset
            )
            array = framework.compute(probe.give(x, wrapper))
            assert framework.contents(array) == samples.from_numpy(expected)


def test_a_kept_framework_returns_the_callers_type(framework, wrapper):
    argument = framework.make("float32")
    for source in (argument, {"n": 1, "x": argument, "y": ramp(2)}, wrapper.lower()):
        assert type(probe.KeptFramework(source).wrap([1.0])) is type(argument)


def test_like_returns_the_callers_type(framework, wrapper):
    argument = framework.make("float32")
    result, address = owned(ramp(2, 3), to=argument)
    assert type(result) is type(argument) is type(tensor(1, to=wrapper))
    assert framework.address(result) == address

    transposed = probe.transpose(argument)
    assert type(transposed) is type(argument)
    expected = samples.to_numpy("float32").reshape(2, 4).T
    assert framework.contents(transposed) == samples.from_numpy(expected)
