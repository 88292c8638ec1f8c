"""Puts this folder, with the extension module, on the path, and finds out whether there is a GPU."""

import ctypes

import dlpack_devices
import pytest


def pytest_addoption(parser):
    parser.addoption(
        "--require-gpu", action="store_true", help="fail if there is no GPU"
    )


def why_no_gpu():
    # In the order in which cudarc looks.
    for name in ("libcuda.so", "libcuda.so.1"):
        try:
            driver = ctypes.CDLL(name)
        except OSError:
            continue
        count = ctypes.c_int()
        status = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
        return (
            None if count.value else f"the CUDA driver has no device (status {status})"
        )
    return "no CUDA driver is installed"


@pytest.fixture(scope="session")
def gpu(request):
    reason = why_no_gpu()
    if reason:
        stop = pytest.fail if request.config.getoption("--require-gpu") else pytest.skip
        stop(f"no GPU, so the CUDA path was NOT tested: {reason}")


@pytest.fixture(scope="session")
def worker(gpu):
    """Runs the Rust kernel on a stream of its own, which does not wait for the default stream."""
    return dlpack_devices.Worker()


@pytest.fixture(scope="session")
def other_worker(gpu):
    return dlpack_devices.Worker()
