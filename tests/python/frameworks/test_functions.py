"""A function shares each framework's arrays, and answers in that framework."""

import numpy as np
import probe
from support import samples


def test_each_caller_gets_its_own_kind_back(framework, wrapper):
    x = framework.make("float32")
    plain = samples.to_numpy("float32").reshape(2, 4)
    weight = np.ones(4, "float32")
    for call in (
        lambda x: probe.rms_norm(x, weight),
        probe.swiglu,
        lambda x: probe.top_k(x, 2)[0],
    ):
        result = call(x)
        assert type(result) is type(x)
        assert framework.contents(result) == samples.from_numpy(call(plain))
    assert type(probe.nms(x, np.ones(2, "float32"), 0.5)) is type(x)
    assert type(probe.Neighbours(x).query(x)) is type(x)


def test_the_first_argument_with_a_framework_decides(framework, wrapper):
    x = framework.make("float32")
    assert (
        type(probe.rms_norm(memoryview(np.ones(4, "float32")), np.ones(4, "float32")))
        is np.ndarray
    )
    assert (
        type(probe.many_results(np.ones(1, "float32"), **{"in": 0})[1][0]) is np.ndarray
    )
    index = probe.Neighbours(np.ones((1, 4)))
    assert type(index.add(x)) is type(x)


def test_inputs_and_outputs_are_shared_by_address(framework, wrapper):
    x = framework.make("float32")
    assert probe.seen_addresses(x, x, x, x) == (framework.address(x),) * 4
    out = probe.own_address(x)
    low, high = np.asarray(out).tolist()
    assert (high << 32 | low) == framework.address(out)
