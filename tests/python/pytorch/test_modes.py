"""Tensors under PyTorch's modes and transforms, and those with no plain memory."""

import sys

import probe
import pytest
import torch
from support import routes
from support.counting import tensor
from support.process import exits_cleanly
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.dlpack import ReadOnlyTensorWrapper


class Overriding(torch.Tensor):
    def __dlpack__(self, **keywords):
        return super().__dlpack__(**keywords)


def overriding(x):
    return x.as_subclass(Overriding)


def negated(x):
    return probe.negate(x, out=torch.empty(x.shape))


@torch.library.custom_op("probe_modes::negated", mutates_args=())
def operator(x: torch.Tensor) -> torch.Tensor:
    return negated(x)


operator.register_fake(torch.empty_like)


@pytest.mark.parametrize("route", [routes.itself, overriding])
@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_a_parameter_is_shared_while_grad_mode_is_off(route, mode):
    weight = route(torch.nn.Parameter(torch.ones(2)))
    assert weight.requires_grad
    with mode():
        assert probe.read(weight).address == weight.data_ptr()
        probe.fill(weight, 3)
    assert weight.tolist() == [3, 3]
    with pytest.raises(BufferError, match="detach"):
        probe.read(weight)


@pytest.mark.parametrize("route", [routes.itself, overriding])
def test_the_other_states_are_still_refused_while_grad_mode_is_off(route):
    z = torch.tensor([1 + 2j], requires_grad=True).conj()
    for x, remedy in [(route(z), "resolve_conj"), (route(z.imag), "resolve_neg")]:
        with torch.no_grad(), pytest.raises(BufferError, match=remedy):
            probe.read(x)


@pytest.mark.parametrize("dtype", [torch.int32, torch.float32, torch.complex64])
def test_a_read_only_wrapper_is_read(dtype):
    x = torch.ones(2, dtype=dtype)
    seen = probe.describe(ReadOnlyTensorWrapper(x))
    assert (seen.address, seen.read_only) == (x.data_ptr(), True)


@pytest.mark.parametrize(
    ("x", "remedy"),
    [
        (torch.ones(2), "writable"),
        (torch.ones(2, requires_grad=True), "detach"),
        (torch.tensor([1 + 2j]).conj().imag, "resolve_neg"),
    ],
)
def test_a_read_only_wrapper_is_refused_for_what_it_wraps(x, remedy):
    with pytest.raises(BufferError, match=remedy):
        probe.fill(ReadOnlyTensorWrapper(x), 0)


@pytest.mark.filterwarnings("ignore:`torch.jit.script`")
@pytest.mark.parametrize("route", [routes.itself, overriding, ReadOnlyTensorWrapper])
def test_a_dual_tensor_is_refused_with_its_remedy(route):
    with forward_ad.dual_level():
        x = forward_ad.make_dual(torch.ones(2), torch.ones(2))
        with pytest.raises(BufferError, match=r"dual tensor.*`detach\(\)`"):
            probe.floats(route(x))
        assert probe.floats(route(x.detach())) == [1, 1]
    assert probe.floats(route(x)) == [1, 1]


def test_a_function_with_its_own_derivatives_can_call_rust():
    class Negate(torch.autograd.Function):
        forward = staticmethod(lambda _, x: negated(x))
        backward = jvp = staticmethod(lambda _, change: negated(change.contiguous()))

    x = torch.ones(2, requires_grad=True)
    Negate.apply(x).sum().backward()
    assert x.grad.tolist() == [-1, -1]
    with forward_ad.dual_level():
        y = Negate.apply(forward_ad.make_dual(torch.ones(2), torch.ones(2) * 3))
        assert forward_ad.unpack_dual(y).tangent.tolist() == [-3, -3]


def refusal(call, *arguments):
    """The message and its notes, each of which must be there once."""
    with pytest.raises((BufferError, RuntimeError)) as caught:
        call(*arguments)
    lines = [str(caught.value), *getattr(caught.value, "__notes__", [])]
    assert len(set(lines)) == len(lines)
    return "\n".join(lines)


@pytest.mark.filterwarnings("ignore:Sparse CSR")
@pytest.mark.parametrize("convert", ["to_sparse", "to_sparse_csr", "to_mkldnn"])
def test_a_tensor_that_is_not_dense_has_a_note(convert):
    x = getattr(torch.eye(2), convert)()
    assert "`to_dense()`" in refusal(probe.floats, x)
    assert probe.floats(x.to_dense()) == [1, 0, 0, 1]


@pytest.mark.filterwarnings("ignore:The PyTorch API of nested")
@pytest.mark.parametrize("layout", [torch.strided, torch.jagged])
def test_a_nested_tensor_has_a_note(layout):
    x = torch.nested.nested_tensor([torch.ones(1), torch.ones(2)], layout=layout)
    assert "`unbind()`, or to read it `to_padded_tensor(0)`" in refusal(probe.floats, x)
    assert [probe.floats(row) for row in x.unbind()] == [[1], [1, 1]]
    assert probe.floats(x.to_padded_tensor(0)) == [1, 0, 1, 1]


@pytest.mark.filterwarnings("ignore:There is a performance drop")
def test_a_tensor_inside_vmap_has_a_note():
    x = torch.ones(2, 2)
    assert "`torch.library.custom_op`" in refusal(torch.vmap(negated), x)
    assert torch.vmap(operator)(x).tolist() == [[-1, -1], [-1, -1]]


@pytest.mark.filterwarnings("ignore:Accessing the data pointer")
@pytest.mark.parametrize("start", [0, 1])
def test_a_fake_tensor_is_named(start):
    with FakeTensorMode():
        x = torch.ones(4)[start:]
        message = refusal(probe.floats, x)
        assert operator(x).shape == x.shape
    assert "got a FakeTensor" in message
    assert "`torch.library.custom_op` that has a `register_fake`" in message


@pytest.mark.filterwarnings("ignore:The PyTorch API of MaskedTensors")
def test_a_masked_tensor_is_named():
    x = torch.masked.masked_tensor(torch.ones(2), torch.tensor([True, False]))
    message = refusal(probe.floats, x)
    assert "got a MaskedTensor" in message
    assert "`to_tensor(fill)`" in message
    assert probe.floats(x.to_tensor(0)) == [1, 0]


def test_any_other_wrapper_is_named():
    class Wrapper(torch.Tensor):
        @classmethod
        def __torch_dispatch__(cls, *_):
            return NotImplemented

    message = refusal(probe.floats, torch.Tensor._make_wrapper_subclass(Wrapper, [2]))
    assert "got a Wrapper" in message
    assert "the plain tensor that it wraps" in message


def test_a_distributed_tensor_is_named():
    # This process group opens no socket, and lasts as long as its process.
    script = """
        import probe, torch, torch.distributed as dist
        from torch.distributed.tensor import Shard, distribute_tensor, init_device_mesh
        from torch.testing._internal.distributed.fake_pg import FakeStore

        dist.init_process_group("fake", store=FakeStore(), rank=0, world_size=1)
        x = distribute_tensor(torch.ones(2), init_device_mesh("cpu", (1,)), [Shard(0)])
        try:
            probe.floats(x)
        except BufferError as error:
            print(error)
        print(probe.floats(x.to_local()), probe.floats(x.full_tensor()))
    """
    message, values = exits_cleanly(script)
    assert "got a DTensor" in message
    assert "`to_local()`, or to read it `full_tensor()`" in message
    assert values == "[1.0, 1.0] [1.0, 1.0]"


def test_the_hazard_of_asarray():
    assert torch.asarray(tensor(2, 3)).shape == (6,)
    assert torch.asarray(tensor(2), dtype=torch.int32).tolist() == [0, 0x3F800000]
    assert torch.from_dlpack(tensor(2, 3)).shape == (2, 3)


def test_the_hazard_of_tracing():
    def through_rust(x):
        return probe.give(probe.negate(x, out=probe.ramp(2)), "Torch")

    traced_with, later = torch.ones(2), torch.ones(2) * 5
    assert make_fx(through_rust)(traced_with)(later).tolist() == [-1, -1]
    assert make_fx(lambda x: operator(x))(traced_with)(later).tolist() == [-5, -5]


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the library found")
def test_the_negative_bit_of_a_plain_tensor_is_read_with_no_call_into_python():
    class Recorder(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            called.append(function.__name__)
            return function(*args, **kwargs or {})

    plain, negative, called = torch.ones(2), torch.ones(2)._neg_view(), []
    with Recorder():
        assert not plain.is_neg()
        probe.read(plain)
        with pytest.raises(BufferError, match="resolve_neg"):
            probe.read(negative)
    assert called.count("is_neg") == 1
