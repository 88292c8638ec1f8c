"""The arguments that every host is given, and the result that each must get."""

import kernels
import numpy as np
import pytest


@pytest.fixture
def x():
    return (np.arange(12, dtype=np.float32).reshape(3, 4) - 5) / 4


@pytest.fixture
def weight():
    return np.array([0.5, 1, 1.5, 2], dtype=np.float32)


@pytest.fixture
def expected(x, weight):
    """With the default `eps`. The same code runs in every host, so compare exactly."""
    return kernels.rms_norm(x, weight)
