"""Every device code crosses through Python, and only host memory is read."""

import ctypes

import dlpack_devices as rust
import numpy as np
import pytest
from peers import (
    ADDRESSED,
    CPU,
    CUDA,
    HOST,
    IS_COPIED,
    MANAGED,
    ONEAPI,
    OPAQUE,
    READ_ONLY,
    Producer,
    TableProducer,
    consume,
    consume_by_table,
)

VALUES = [1.0, 2.0, 3.0, 4.0]
MEMORY = (ctypes.c_float * 4)(*VALUES)


@pytest.mark.parametrize("flags", [0, READ_ONLY])
@pytest.mark.parametrize("kind", [Producer, TableProducer])
@pytest.mark.parametrize("code", HOST + ADDRESSED + OPAQUE)
def test_every_code_crosses_and_is_deleted_once(code, kind, flags):
    producer = kind(code, flags=flags, index=0 if code == CPU else 1)
    tensor = rust.through(producer)
    assert tensor.__dlpack_device__() == producer.header.device
    assert consume(tensor) == producer.header
    assert consume_by_table(tensor) == (producer.header, 0)
    assert producer.deleted == 0
    del tensor
    assert producer.deleted == 1


@pytest.mark.parametrize("code", HOST + ADDRESSED)
def test_an_address_takes_in_the_offset(code):
    producer = Producer(code, byte_offset=64)
    header = consume(rust.through(producer))
    assert (header.data, header.byte_offset) == (producer.header.data + 64, 0)


@pytest.mark.parametrize("code", OPAQUE)
def test_an_opaque_handle_is_never_offset(code):
    producer = Producer(code, data=7, byte_offset=64)
    seen = rust.see(producer)
    assert (seen.address, seen.byte_offset) == (7, 64)
    assert consume(rust.through(producer)) == producer.header


@pytest.mark.parametrize("code", ADDRESSED + OPAQUE)
def test_no_route_reads_device_memory(code):
    producer = Producer(code)
    tensor = rust.through(producer)
    routes = [
        lambda: rust.read_on_host(producer),
        lambda: rust.read_on_host(tensor),
        lambda: memoryview(tensor),
    ]
    if code == MANAGED:
        # A request for the CPU waits for the device instead: see test_managed.py.
        routes.append(lambda: consume(tensor, stream=1, copy=True))
    else:
        routes += [
            lambda: consume(tensor, copy=True),
            lambda: consume(tensor, dl_device=(CPU, 0)),
            lambda: consume(tensor, dl_device=(CPU, 0), copy=True),
            lambda: rust.to_numpy(tensor),
        ]
    for route in routes:
        with pytest.raises(BufferError, match=tensor.device):
            route()
    assert f"device={tensor.device}" in repr(tensor)


@pytest.mark.parametrize("code", HOST)
def test_pinned_memory_is_host_memory(code):
    producer = Producer(code, ctypes.addressof(MEMORY))
    assert rust.read_on_host(producer) == VALUES
    array = np.from_dlpack(rust.through(producer), device="cpu")
    assert (array.tolist(), array.ctypes.data) == (VALUES, ctypes.addressof(MEMORY))


def test_managed_memory_is_host_memory_once_it_is_synchronised():
    recorder = rust.Recorder()
    tensor = recorder.tensor(ctypes.addressof(MEMORY), (MANAGED, 0), ready=0x70)
    assert rust.synchronize_and_read(tensor) == VALUES
    assert recorder.take() == ["host waits for 0x70"]
    # Python has had it since, and may have started more work.
    with pytest.raises(BufferError, match="which a device may be using"):
        rust.read_on_host(tensor)


@pytest.mark.parametrize("code", HOST + ADDRESSED + OPAQUE)
def test_a_type_for_cuda_takes_only_cuda(code):
    producer = Producer(code)
    if code == CUDA:
        assert consume(rust.through_cuda_only(producer)) == producer.header
    else:
        with pytest.raises(BufferError, match="expected a tensor on cuda"):
            rust.through_cuda_only(producer)
    assert producer.deleted == 1


@pytest.mark.parametrize("code", ADDRESSED + OPAQUE)
def test_device_memory_is_claimed(code):
    out = Producer(code)
    address = out.header.data
    with pytest.raises(BufferError, match="overlaps"):
        rust.address_to_write(out, Producer(code, address, byte_offset=12))
    neighbour = Producer(code, address, byte_offset=16)
    if code in OPAQUE and code != ONEAPI:
        # A handle is claimed whole.
        with pytest.raises(BufferError, match="overlaps"):
            rust.address_to_write(out, neighbour)
    else:
        assert rust.address_to_write(out, neighbour) == address
    assert rust.address_to_write(out, Producer(code)) == address
    with pytest.raises(BufferError, match="read-only"):
        rust.address_to_write(Producer(code, flags=READ_ONLY), out)


@pytest.mark.parametrize("code", [*ADDRESSED, ONEAPI])
def test_a_view_with_an_address_of_its_own_is_claimed(code):
    """PyTorch exports `x[1:]` like this."""
    out = Producer(code)
    address = out.header.data
    with pytest.raises(BufferError, match="overlaps"):
        rust.address_to_write(out, Producer(code, address + 4))
    assert rust.address_to_write(out, Producer(code, address + 16)) == address


@pytest.mark.parametrize("kind", [Producer, TableProducer])
@pytest.mark.parametrize("code", [CPU, CUDA])
def test_a_producers_copy_is_not_written_to(code, kind):
    with pytest.raises(BufferError, match="read-only"):
        rust.address_to_write(kind(code, flags=IS_COPIED), Producer(code))
