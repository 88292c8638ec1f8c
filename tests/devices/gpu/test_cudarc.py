"""cudarc alone, on two streams. These tests also run against the mock driver."""

import dlpack_devices as rust
import numpy as np
import pytest

SLOW_MS = 200


def test_an_allocation_crosses_with_its_address_and_stream(worker):
    tensor = worker.upload([1.0, 2.0, 3.0])
    assert (tensor.device, tensor.shape, tensor.dtype) == ("cuda:0", (3,), "float32")
    again = rust.through_cuda_only(tensor)
    assert rust.see(again).address == rust.see(tensor).address
    assert rust.see(again).stream == worker.stream
    assert worker.download(again) == [1.0, 2.0, 3.0]


def test_the_host_cannot_read_it(worker):
    with pytest.raises(BufferError, match="cuda:0"):
        rust.read_on_host(worker.upload([1.0]))


def test_a_slow_result_is_read_on_another_stream(worker, other_worker):
    result = worker.add(worker.upload([1.0, 2.0]), 20.0, SLOW_MS)
    assert other_worker.download(other_worker.add(result, 100.0)) == [121.0, 122.0]


def test_a_capsule_is_ready_on_the_stream_that_was_named(worker, other_worker):
    result = worker.add(worker.upload([1.0, 2.0]), 30.0, SLOW_MS)
    assert other_worker.download(result.__dlpack__(stream=1, max_version=(1, 0))) == [
        31.0,
        32.0,
    ]


def test_an_import_on_a_stream_waits(worker, other_worker):
    result = worker.add(worker.upload([1.0, 2.0]), 40.0, SLOW_MS)
    moved = rust.through_on_stream(result, other_worker.stream)
    assert rust.see(moved).stream == other_worker.stream
    assert other_worker.download(moved) == [41.0, 42.0]


def test_a_slow_write_is_seen_on_the_tensors_own_stream(worker, other_worker):
    out = worker.upload([0.0, 0.0])
    other_worker.add_into(out, worker.upload([1.0, 2.0]), 50.0, SLOW_MS)
    # This may get the memory of the input, which has just been freed.
    worker.upload([-1.0, -1.0])
    assert worker.download(out) == [51.0, 52.0]


def test_one_tensor_cannot_be_read_and_written(worker):
    x = worker.upload([1.0])
    with pytest.raises(BufferError, match="overlaps"):
        worker.add_into(x, x, 1.0)
    assert worker.download(x) == [1.0]


def test_managed_memory_is_read_after_a_slow_write(worker):
    out = worker.managed(2)
    worker.add_into(out, worker.upload([1.0, 2.0]), 60.0, SLOW_MS)
    with pytest.raises(BufferError, match="which a device may be using"):
        rust.read_on_host(out)
    assert rust.synchronize_and_read(out) == [61.0, 62.0]


@pytest.mark.parametrize(
    ("request_cpu", "shares"),
    [
        (np.from_dlpack, True),
        (lambda x: np.from_dlpack(x, device="cpu"), True),
        (lambda x: np.from_dlpack(x, device="cpu", copy=True), False),
        (lambda x: np.from_dlpack(x, copy=True), False),
        (rust.to_numpy, True),
    ],
)
def test_numpy_reads_managed_memory_after_a_slow_write(worker, request_cpu, shares):
    out, x = worker.managed(2), worker.upload([1.0, 2.0])
    assert out.device == "cuda_managed:0"
    for value in (70.0, 80.0):
        worker.add_into(out, x, value, SLOW_MS)
        array = request_cpu(out)
        assert array.tolist() == [value + 1, value + 2]
        assert (array.ctypes.data == rust.see(out).address) == shares
