"""`like` and `Framework` on NumPy's own kinds."""

from types import MappingProxyType

import numpy as np
import probe
import pytest
from support.counting import address, owned, ramp


@pytest.mark.parametrize(
    "scalar", [np.float32(1), np.float64(1), np.bool_(True), np.arange(3).sum()]
)
def test_a_numpy_scalar_gets_a_numpy_array(scalar):
    result, expected = owned(ramp(3), to=scalar)
    assert (type(result), address(result)) == (np.ndarray, expected)


@pytest.mark.parametrize(
    "mapping",
    [
        {"count": 3, "name": "x", "x": ramp(2)},
        {"empty": {}, "inner": {"x": ramp(2)}},
        MappingProxyType({"x": ramp(2)}),
    ],
)
def test_a_mapping_stands_for_its_first_array(mapping):
    assert str(probe.KeptFramework(mapping)) == "numpy"
    result, expected = owned(ramp(3), to=mapping)
    assert (type(result), address(result)) == (np.ndarray, expected)


def test_what_has_no_framework_gets_a_tensor():
    endless = {}
    endless.update({key: endless for key in range(100)})
    for other in (1.5, None, [ramp(2)], b"ab", {}, {"count": 3}, endless):
        framework = probe.KeptFramework(other)
        assert str(framework) == "dlpack"
        assert type(framework.wrap([1.0])) is probe.Tensor


def test_a_framework_parses_from_its_name():
    for name in ("numpy", "torch", "jax", "tensorflow", "cupy", "dlpack"):
        assert str(probe.KeptFramework(name)) == name
    assert probe.KeptFramework("numpy").wrap([1.0, 2.0]).tolist() == [1.0, 2.0]
    with pytest.raises(ValueError, match='one of "numpy", "torch", .* got "pytorch"'):
        probe.KeptFramework("pytorch")
