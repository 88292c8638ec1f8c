"""PyTorch has four-bit floats only in pairs."""

import probe
import pytest
import torch

DATA = bytes(range(1, 7))


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("to", ["Torch", torch.zeros(1)])
def test_the_last_axis_is_halved(to, read_only):
    x, address = probe.export(
        DATA, "float4_e2m1fn", ((3, 4), (4, 1), 0), to=to, read_only=read_only
    )
    assert (x.dtype, x.view(torch.uint8).tolist()) == (
        torch.float4_e2m1fn_x2,
        [[1, 2], [3, 4], [5, 6]],
    )
    assert (x.data_ptr() == address) != read_only


def test_an_empty_tensor_keeps_its_other_axes():
    x, _ = probe.export(b"", "float4_e2m1fn", ((0, 4), (4, 1), 0), to="Torch")
    assert (x.dtype, x.shape) == (torch.float4_e2m1fn_x2, (0, 2))


@pytest.mark.parametrize("layout", [((4, 3), (3, 1), 0), ((), (), 0)])
def test_a_pair_cannot_span_two_rows(layout):
    with pytest.raises(TypeError, match="last axis of even size.*reshape"):
        probe.export(DATA, "float4_e2m1fn", layout, to="Torch")
    x, _ = probe.export(DATA, "float4_e2m1fn", ((12,), (1,), 0), to="Torch")
    assert bytes(x.view(torch.uint8).tolist()) == DATA
