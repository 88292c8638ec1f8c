"""A function over device slices as an operator of the real PyTorch, against the mock driver.

PyTorch cannot use the mock. So its dispatcher is given CPU tensors that export the mock's memory,
and `torch.empty` is replaced to make them. The GPU tests have real ones.
"""

import dlpack_devices as rust
import pytest
import torch
from peers import CUDA, TableProducer
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx

GPU = torch.device("cuda", 0)


class OnMock(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
    __dlpack_c_exchange_api__ = TableProducer.__dlpack_c_exchange_api__
    device = GPU

    @classmethod
    def make(cls, worker, values):
        self = torch.zeros(4).as_subclass(cls)
        self.memory = worker.upload(values)
        worker.download(self.memory)
        self.lend = TableProducer(CUDA, rust.see(self.memory).address).lend
        return self


@pytest.fixture
def operator():
    return rust.torch_op(rust.add_on_stream)


@pytest.fixture
def graph(operator):
    """It is traced from a call of the function itself, with a fake CUDA tensor."""
    with FakeTensorMode():
        x = torch.empty(4, device=GPU)
    return make_fx(lambda x: rust.add_on_stream(x, 10), tracing_mode="fake")(x)


def test_a_traced_output_is_on_the_device_of_the_input(graph):
    [call] = [node for node in graph.graph.nodes if node.op == "call_function"]
    assert call.target is torch.ops.dlpack_devices.add_on_stream.default
    assert (call.meta["val"].device, call.meta["val"].shape) == (GPU, (4,))


@pytest.mark.parametrize("is_traced", [False, True])
def test_it_runs_on_pytorchs_stream(
    operator, graph, worker, other_worker, table_stream, driver_log, is_traced
):
    x, out = (OnMock.make(worker, values) for values in ([1, 2, 3, 4], [9] * 4))

    def empty(shape, dtype, device):
        assert (shape, dtype, device) == ([4], torch.float32, GPU)
        return out

    table_stream(other_worker.stream)
    driver_log()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch, "empty", empty)
        assert (graph(x) if is_traced else operator(x, 10)) is out
    assert driver_log() == []
    # The mock runs a kernel only once something waits for its stream.
    assert worker.download(out.memory) == [9] * 4
    other_worker.download(other_worker.upload([0]))
    assert worker.download(out.memory) == [11, 12, 13, 14]


def test_a_tensor_on_the_host_is_refused(operator):
    with pytest.raises(BufferError, match="`x`: expected a tensor on cuda, got one on"):
        operator(torch.ones(4), 10)
