"""`Cupy<T>` against a mock of the `cupy` module. The real one is in the GPU tests."""

import ctypes
import sys
from types import SimpleNamespace

import dlpack_devices as rust
import pytest
from peers import CPU, CUDA, READ_ONLY, ROCM, Header, Producer, consume, forbidden_page


class MockDevice:
    def __init__(self, cupy, index):
        self.cupy, self.index = cupy, index

    def __enter__(self):
        self.outer, self.cupy.device = self.cupy.device, self.index

    def __exit__(self, *_):
        self.cupy.device = self.outer


class MockArray:
    def __init__(self, cupy, header, source=None):
        self.cupy, self.header, self.source = cupy, header, source
        self.device = MockDevice(cupy, header.device[1])

    def copy(self):
        """As in CuPy, the copy is on the current device."""
        self.cupy.calls.append("copy")
        device = (self.header.device[0], self.cupy.device)
        return MockArray(self.cupy, Header(device, forbidden_page()))


class MockCupy:
    """As CuPy does, it passes its current stream, ignores the read-only flag and refuses the host."""

    def __init__(self):
        self.calls = []
        self.current = 1
        self.device = 0
        stream = SimpleNamespace(
            synchronize=lambda: self.calls.append(f"synchronize {self.device}")
        )
        self.cuda = SimpleNamespace(get_current_stream=lambda: stream)

    def from_dlpack(self, tensor):
        code, _ = tensor.__dlpack_device__()
        if code == CPU:
            raise TypeError("not a GPU array")
        return MockArray(self, consume(tensor, stream=self.current, copy=None), tensor)

    def array(self, values):
        return ("uploaded", values.tolist())


@pytest.fixture
def cupy(monkeypatch):
    mock = MockCupy()
    monkeypatch.setitem(sys.modules, "cupy", mock)
    return mock


@pytest.mark.parametrize("code", [CUDA, ROCM])
def test_writable_memory_is_shared_on_the_current_stream(cupy, code):
    recorder, address = rust.Recorder(), forbidden_page()
    cupy.current = 0x80
    array = rust.to_cupy(recorder.tensor(address, (code, 0), ready=0x70))
    assert (array.header.device, array.header.data) == ((code, 0), address)
    assert (recorder.take(), cupy.calls) == (["0x80 waits for 0x70"], [])
    del array
    assert recorder.take() == ["drop"]


def test_read_only_memory_is_copied_before_it_is_released(cupy):
    producer = Producer(CUDA, flags=READ_ONLY)
    deleted_at_wait = []
    cupy.cuda.get_current_stream().synchronize = lambda: deleted_at_wait.append(
        producer.deleted
    )
    array = rust.to_cupy(producer)
    assert array.header.data != producer.header.data
    assert (cupy.calls, deleted_at_wait, producer.deleted) == (["copy"], [0], 1)


def test_the_copy_is_made_and_awaited_on_the_tensors_device(cupy):
    array = rust.to_cupy(Producer(CUDA, flags=READ_ONLY, index=1))
    assert (array.header.device, cupy.calls) == ((CUDA, 1), ["copy", "synchronize 1"])
    assert cupy.device == 0


def test_host_memory_is_uploaded(cupy):
    memory = (ctypes.c_float * 4)(1, 2, 3, 4)
    assert rust.to_cupy(Producer(CPU, ctypes.addressof(memory))) == (
        "uploaded",
        [1, 2, 3, 4],
    )


def test_another_stream_needs_a_hook(cupy):
    recorder = rust.Recorder()
    with pytest.raises(BufferError, match="nothing can make it wait"):
        rust.to_cupy(
            recorder.tensor(forbidden_page(), (CUDA, 0), ready=0x70, hooks=False)
        )


def test_without_cupy_the_tensor_is_released(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    producer = Producer(CUDA)
    with pytest.raises(ImportError, match="cupy"):
        rust.to_cupy(producer)
    assert producer.deleted == 1
