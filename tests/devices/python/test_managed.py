"""A request for managed memory on the CPU. The GPU tests have the same with real work."""

import ctypes

import dlpack_devices as rust
import numpy as np
import pytest
from peers import CPU, IS_COPIED, MANAGED, READ_ONLY, consume

MEMORY = (ctypes.c_float * 4)(1, 2, 3, 4)
ADDRESS = ctypes.addressof(MEMORY)


def test_each_request_waits_and_the_memory_is_released_once():
    recorder = rust.Recorder()
    tensor = recorder.tensor(ADDRESS, (MANAGED, 0), ready=0x70)
    assert consume(tensor, dl_device=(CPU, 0)) == ((CPU, 0), ADDRESS, 0, 0)
    assert consume(rust.read_only(tensor), dl_device=(CPU, 0)).flags == READ_ONLY
    copy = consume(tensor, dl_device=(CPU, 0), copy=True)
    assert (copy.device, copy.flags) == ((CPU, 0), IS_COPIED)
    assert copy.data != ADDRESS

    array = np.from_dlpack(tensor, device="cpu")
    del tensor
    assert recorder.take() == ["host waits for 0x70"] * 4
    del array
    assert recorder.take() == ["drop"]


def test_with_no_hook_a_request_for_the_cpu_is_refused():
    tensor = rust.Recorder().tensor(ADDRESS, (MANAGED, 0), hooks=False)
    for request in (lambda x: np.from_dlpack(x, device="cpu"), rust.to_numpy):
        with pytest.raises(BufferError, match="nothing can wait for the device"):
            request(tensor)


def test_a_failed_wait_is_raised(driver, worker):
    tensor = worker.managed(4)
    driver.mock_set_capturing(1)
    try:
        with pytest.raises(BufferError, match="CAPTURE"):
            np.from_dlpack(tensor)
    finally:
        driver.mock_set_capturing(0)


def test_the_wait_releases_the_gil(driver, driver_log, worker):
    tensor = worker.managed(4)
    driver.mock_set_probe(ctypes.pythonapi.PyGILState_Check)
    np.from_dlpack(tensor, device="cpu")
    driver.mock_set_probe(None)
    assert driver_log()[-1] == "probe says 0"


@pytest.mark.parametrize("read", [np.asarray, list, lambda tensor: tensor.tolist()])
def test_each_read_of_a_tensors_elements_waits_first(read):
    recorder = rust.Recorder()
    tensor = recorder.tensor(ADDRESS, (MANAGED, 0), ready=0x70)
    for _ in range(2):
        assert list(read(tensor)) == list(MEMORY)
        assert recorder.take() == ["host waits for 0x70"]
    with pytest.raises(TypeError, match="cuda_managed"):
        read(rust.Recorder().tensor(ADDRESS, (MANAGED, 0), hooks=False))


@pytest.mark.parametrize("read", [np.asarray, memoryview, list, lambda t: t.numpy()])
def test_a_read_waits_even_if_rust_has_waited_before(read):
    recorder = rust.Recorder()
    tensor = rust.synchronized(recorder.tensor(ADDRESS, (MANAGED, 0), ready=0x70))
    # This consumer may start a kernel.
    consume(tensor, stream=0x70)
    recorder.take()
    assert list(read(tensor)) == list(MEMORY)
    assert recorder.take() == ["host waits for 0x70"]


def test_the_remedy_for_a_legacy_consumer_works():
    x = rust.read_only(rust.Recorder().tensor(ADDRESS, (MANAGED, 0)))
    with pytest.raises(BufferError, match=r"numpy\.from_dlpack\(x, copy=True\)"):
        x.__dlpack__()
    assert rust.read_on_host(np.from_dlpack(x, copy=True).__dlpack__()) == [1, 2, 3, 4]
