"""The arguments that every host is given, and the result that each must get."""

import subprocess
from pathlib import Path

import kernels
import numpy as np
import pytest


@pytest.fixture
def x():
    return (np.arange(12, dtype=np.float32).reshape(3, 4) - 5) / 4


@pytest.fixture
def weight():
    return np.array([0.5, 1, 1.5, 2], dtype=np.float32)


@pytest.fixture(scope="session")
def built():
    """The folder in which `run` leaves what it builds."""
    return Path(kernels.__file__).parent


@pytest.fixture(scope="session")
def result_of():
    """Runs a program that has the same arguments, and reads the numbers that it prints."""

    def run(*command):
        printed = subprocess.check_output(command, text=True)
        return np.array(printed.split(), dtype=np.float32).reshape(3, 4)

    return run


@pytest.fixture
def expected(built, result_of):
    """From a plain Rust call. The same code runs in every host, so compare exactly."""
    return result_of(built / "from_rust")
