"""The mock driver's side of the tests. These fixtures fail with any other driver."""

import ctypes

import pytest
from peers import TableProducer


@pytest.fixture
def driver():
    return ctypes.CDLL("libcuda.so")


@pytest.fixture
def driver_log(driver):
    """The waits and frees since the last call."""
    take = driver.mock_take_log
    take.restype = ctypes.c_char_p
    take()
    return lambda: take().decode().splitlines()


@pytest.fixture
def table_stream(monkeypatch):
    return lambda handle: monkeypatch.setattr(TableProducer, "current", handle)
