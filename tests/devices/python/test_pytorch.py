"""The real PyTorch, with tensors that only claim to be on a GPU. The GPU tests have real ones."""

import contextlib
import ctypes
from types import SimpleNamespace

import dlpack_devices as rust
import pytest
import torch
from peers import (
    CUDA,
    CUDA_HOST,
    MANAGED,
    READ_ONLY,
    ROCM,
    ROCM_HOST,
    TPU_HOST,
    Producer,
    TableProducer,
)

MEMORY = (ctypes.c_float * 4)(1, 2, 3, 4)
ADDRESS = ctypes.addressof(MEMORY)
PER_THREAD = 2


class OnGpu(torch.Tensor):
    """PyTorch's own `__dlpack__` judges each request. Then `producer` gives the capsule."""

    __torch_function__ = torch._C._disabled_torch_function_impl
    is_cuda = True

    @classmethod
    def make(cls, code=CUDA, index=0):
        self = torch.zeros(4).as_subclass(cls)
        self.producer = Producer(code, index=index)
        self.lend = self.producer.lend
        return self

    @property
    def device(self):
        return torch.device("cuda", self.producer.header.device[1])

    def __dlpack__(self, **keywords):
        super().__dlpack__(**keywords)
        return self.producer.__dlpack__(**keywords)


class WithTable(OnGpu):
    __dlpack_c_exchange_api__ = TableProducer.__dlpack_c_exchange_api__


class Before29(OnGpu):
    """Knows only `stream`, and orders nothing for `None`."""

    def __dlpack__(self, stream=None):
        return self.producer.__dlpack__(stream=stream)


@pytest.fixture
def cuda(monkeypatch):
    """Two devices, of which the first is current, and one stream."""
    state = SimpleNamespace(device=0)

    @contextlib.contextmanager
    def device(index):
        outer, state.device = state.device, index
        yield
        state.device = outer

    monkeypatch.setattr(torch.cuda, "device", device)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: state.device)
    for name in ("current_stream", "default_stream", "ExternalStream"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: "the stream")
    return state


@pytest.mark.parametrize("code", [CUDA_HOST, ROCM_HOST, TPU_HOST])
def test_pinned_memory_is_given_as_cpu_memory(code):
    for give in (rust.to_torch, lambda x: rust.to_kind_of(torch.zeros(1), x)):
        producer = Producer(code, ADDRESS)
        x = give(producer)
        assert (x.device.type, x.data_ptr(), x.tolist()) == (
            "cpu",
            ADDRESS,
            [1, 2, 3, 4],
        )
        assert producer.deleted == 0
        del x
        assert producer.deleted == 1

        copy = give(Producer(code, ADDRESS, flags=READ_ONLY))
        assert (copy.data_ptr() != ADDRESS, copy.tolist()) == (True, [1, 2, 3, 4])


def test_synchronised_managed_memory_is_given_as_cpu_memory():
    x = rust.to_torch(rust.Recorder().tensor(ADDRESS, (MANAGED, 0)), synchronize=True)
    assert (x.device.type, x.data_ptr()) == ("cpu", ADDRESS)


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("stream", [0, PER_THREAD, 0x80])
def test_the_table_and_the_hook_serve_any_stream(
    cuda, driver_log, table_stream, stream, index
):
    table_stream(0x70)
    x = WithTable.make(index=index)
    assert rust.see(rust.through_on_stream(x, stream)).stream == stream
    assert (driver_log(), x.producer.streams) == ([f"{stream:#x} waits for 0x70"], [])


@pytest.mark.parametrize("index", [0, 1])
def test_with_no_hook_pytorch_orders_the_streams(
    cuda, monkeypatch, table_stream, index
):
    monkeypatch.setattr(torch.version, "hip", "7.0")
    table_stream(0x70)
    x = WithTable.make(ROCM, index)
    assert rust.see(rust.through_on_stream(x, 0x80)).stream == 0x80
    assert (x.producer.streams, x.producer.deleted, cuda.device) == ([0x80], 2, 0)


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize(("stream", "number"), [(0, 1), (PER_THREAD, 1), (0x80, 0x80)])
def test_a_subclass_with_no_table_serves_any_stream(cuda, stream, number, index):
    x = OnGpu.make(index=index)
    assert rust.see(rust.through_on_stream(x, stream)).stream == stream
    assert (x.producer.streams, cuda.device) == ([number], 0)


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("kind", [OnGpu, Before29])
@pytest.mark.parametrize(("code", "hip", "number"), [(CUDA, None, 1), (ROCM, "7.0", 0)])
def test_an_argument_names_the_legacy_default(
    cuda, monkeypatch, code, hip, number, kind, index
):
    monkeypatch.setattr(torch.version, "hip", hip)
    x = kind.make(code, index)
    assert rust.see(x).device == (code, index)
    assert (x.producer.streams, cuda.device) == ([number], 0)


def test_a_refusal_leaves_the_current_device(cuda):
    with pytest.raises(BufferError, match="detach"):
        rust.see(OnGpu.make(index=1).requires_grad_())
    assert cuda.device == 0


def test_a_frozen_parameter_comes_by_the_table(monkeypatch):
    monkeypatch.setattr(torch.Tensor, "__dlpack__", None)
    x = torch.nn.Parameter(torch.zeros(4), requires_grad=False)
    assert rust.see(x).address == x.data_ptr()
