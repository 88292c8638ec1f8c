"""`like` on NumPy's own kinds."""

import numpy as np
import pytest
from support.counting import address, owned, ramp


@pytest.mark.parametrize(
    "scalar", [np.float32(1), np.float64(1), np.bool_(True), np.arange(3).sum()]
)
def test_a_numpy_scalar_gets_a_numpy_array(scalar):
    result, expected = owned(ramp(3), to=scalar)
    assert (type(result), address(result)) == (np.ndarray, expected)
