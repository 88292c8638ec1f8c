"""PyTorch tensors as arguments, with the states that DLPack cannot express."""

import functools
import random

import numpy as np
import probe
import pytest
import torch
from support import naming, routes, views
from support.counting import owned, ramp, tensor
from torch._subclasses import FakeTensorMode


class Plain(torch.Tensor):
    """Inherits the exchange table."""


class Overriding(torch.Tensor):
    """Must be asked through `__dlpack__`."""

    def __dlpack__(self, **keywords):
        return super().__dlpack__(**keywords)


def plain(x):
    return x.as_subclass(Plain)


def overriding(x):
    return x.as_subclass(Overriding)


# On these routes Rust sees the tensor itself, and not only what it exports.
AS_TENSOR = [routes.itself, plain, overriding]
WRITABLE = [*routes.DLPACK, plain, overriding]
ALL = [*WRITABLE, *routes.LEGACY, torch.utils.dlpack.to_dlpack]
as_tensor = pytest.mark.parametrize("route", AS_TENSOR)


def test_random_torch_views_agree_on_every_route():
    covered = set()
    for seed in range(250):
        rng = random.Random(seed)
        base = torch.tensor(views.random_base(rng))
        view, done = views.random_view(
            rng,
            base,
            permute=torch.permute,
            broadcast=torch.broadcast_to,
            steps=[1, 2, 3],
        )
        covered |= done
        for route in ALL:
            try:
                source = functools.partial(route, view)
                views.check_reading(source, view.numpy(), view.data_ptr())
                if route in WRITABLE and view.dtype == torch.float32:
                    views.check_writing(source, view.numpy(), base.numpy())
            except BaseException as error:
                error.add_note(
                    f"seed {seed}, route {route.__name__}, {view.shape} {view.stride()}"
                )
                raise
    assert covered >= {"sliced", "transposed", "broadcast", "empty"}


def test_a_tensor_comes_by_its_exchange_table(monkeypatch):
    x = torch.arange(3.0)
    monkeypatch.setattr(torch.Tensor, "__dlpack__", None)
    assert probe.read(x).address == x.data_ptr()


@pytest.mark.parametrize("route", WRITABLE)
@pytest.mark.parametrize(
    "x",
    [torch.ones(3).expand(2, 3), torch.ones(4).as_strided((2, 3), (1, 1))],
    ids=["expanded", "windows"],
)
def test_overlapping_elements_are_not_mutable(route, x):
    for write in (lambda x: probe.fill(x, 0), probe.fill_view):
        with pytest.raises(BufferError, match="overlap"):
            write(route(x))
    assert x.sum() == 6


@as_tensor
@pytest.mark.parametrize("start", [0, 2], ids=["whole", "view"])
def test_a_tensor_whose_storage_was_freed_is_refused(route, start):
    x = route(torch.ones(8)[start:])
    x.untyped_storage().resize_(0)
    with pytest.raises(BufferError, match="storage freed"):
        probe.describe(x)


@as_tensor
@pytest.mark.parametrize(
    ("make", "remedy"),
    [
        (lambda: torch.ones(2, requires_grad=True), "detach"),
        (lambda: torch.ones(2, dtype=torch.bfloat16, requires_grad=True) * 2, "detach"),
        (lambda: torch.ones(2, dtype=torch.complex64, requires_grad=True), "detach"),
        (lambda: torch.tensor([1 + 2j]).conj(), "resolve_conj"),
        (lambda: torch.tensor([1 + 2j]).conj().imag, "resolve_neg"),
    ],
)
def test_a_hidden_state_is_refused_with_its_remedy(route, make, remedy):
    x = route(make())
    with pytest.raises(BufferError) as raised:
        probe.read(x)
    assert f"`{remedy}()`" in naming.message(raised.value, "x")
    assert probe.give(getattr(x, remedy)(), "Torch").tolist() == make().tolist()


@pytest.mark.parametrize("dtype", [torch.int64, torch.uint8, torch.float32])
def test_the_negative_bit_is_refused_for_every_dtype(dtype):
    with pytest.raises(BufferError, match="resolve_neg"):
        probe.read(torch._neg_view(torch.arange(3, dtype=dtype)))


@pytest.mark.filterwarnings("ignore:Accessing the data pointer")
@pytest.mark.parametrize("start", [0, 1])
def test_a_tensor_that_only_stands_for_values_is_refused(start):
    def refuse(x):
        with pytest.raises(BufferError, match="null `data`"):
            probe.read(x[start:])
        return x

    with FakeTensorMode():
        fake = torch.ones(4)
    refuse(fake)
    refuse(torch._efficientzerotensor(4))
    torch.func.functionalize(refuse)(torch.ones(4))


def test_a_parameter_is_refused_until_it_is_frozen():
    weight = torch.nn.Parameter(torch.ones(2))
    with pytest.raises(BufferError, match="detach"):
        probe.floats(weight)
    assert probe.read(weight.requires_grad_(False)).address == weight.data_ptr()


@pytest.mark.parametrize(
    "make", [lambda: torch.eye(2).to_sparse(), lambda: torch.ones(2, device="meta")]
)
def test_a_tensor_with_no_plain_memory_is_refused(make):
    with pytest.raises(BufferError):
        probe.describe(make())


def test_an_override_of_dlpack_is_called():
    class Doubling(torch.Tensor):
        def __dlpack__(self, **keywords):
            return (self.as_subclass(torch.Tensor).detach() * 2).__dlpack__(**keywords)

    class Child(Doubling):
        pass

    for kind in (Doubling, Child):
        assert probe.floats(torch.ones(2, requires_grad=True).as_subclass(kind)) == [
            2,
            2,
        ]


@pytest.mark.parametrize("route", ALL)
def test_reshaping_in_place_does_not_change_the_import(route):
    x = torch.arange(6.0).reshape(2, 3)
    argument = route(x)
    held = probe.hold(argument)
    for changed in (x, argument):
        if isinstance(changed, torch.Tensor):
            changed.unsqueeze_(0).transpose_(0, 2)
    assert (held.header().shape, held.header().strides) == ([2, 3], [3, 1])
    assert torch.from_dlpack(probe.give(held.take(), "Torch")).shape == (2, 3)


@pytest.mark.parametrize(
    "alias", [routes.itself, np.from_dlpack, torch.Tensor.numpy, overriding]
)
def test_an_alias_in_another_framework_conflicts(alias):
    x = torch.ones(3)
    with pytest.raises(BufferError, match="overlaps"):
        probe.negate(alias(x), out=x)


def test_out_returns_the_callers_tensor():
    out = torch.zeros(3)
    assert probe.negate(ramp(3), out=out) is out
    assert out.tolist() == [0, -1, -2]


def test_read_only_memory_does_not_come_back_mutable_through_pytorch():
    x, at = owned(ramp(3), read_only=True)
    laundered = torch.from_dlpack(x)
    del x
    assert probe.describe(laundered).address == at
    assert not probe.describe(laundered).read_only
    with pytest.raises(BufferError, match="read-only export"):
        probe.fill(laundered, 9)


def test_a_writable_export_comes_back_mutable():
    x = tensor(3, to="Torch")
    probe.fill(x, 9)
    assert x.tolist() == [9, 9, 9]


def test_like_knows_subclasses():
    image = torch.zeros(1, 1, 3, dtype=torch.uint8)
    for route in AS_TENSOR:
        assert type(probe.mirror_negative_like(route(image))) is torch.Tensor
