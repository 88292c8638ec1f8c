import pytest
import torch

from custom_op import rms_norm_backward, rms_norm_forward, torch_op


def sample(*shape, dtype=torch.float64):
    generator = torch.Generator().manual_seed(0)
    return torch.randn(shape, dtype=dtype, generator=generator, requires_grad=True)


@pytest.mark.parametrize("shape", [(7,), (4, 8), (2, 3, 5)])
def test_gradcheck(shape):
    assert torch.autograd.gradcheck(rms_norm_forward, (sample(*shape), 0.1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_it_agrees_with_pytorch_on_strided_inputs_and_broadcast_gradients(dtype):
    x = sample(6, 4, dtype=dtype)
    ours = rms_norm_forward(x.T, 1e-3)
    theirs = torch.nn.functional.rms_norm(x.T, (6,), eps=1e-3)
    torch.testing.assert_close(ours, theirs)
    gradients = [torch.autograd.grad(y.sum(), x) for y in (ours, theirs)]
    torch.testing.assert_close(*gradients)


def test_it_is_a_well_formed_operator():
    results = torch.library.opcheck(torch_op(rms_norm_forward), (sample(3, 4), 0.1))
    assert set(results.values()) == {"SUCCESS"}


def test_both_passes_compile_as_one_graph():
    def loss(x):
        return rms_norm_forward(x, 0.1).sin().sum()

    x, compiled = sample(3, 4), torch.compile(loss, backend="aot_eager", fullgraph=True)
    torch.testing.assert_close(
        *[torch.autograd.grad(f(x), x) for f in (compiled, loss)]
    )


def test_empty_rows_give_empty_rows():
    assert rms_norm_forward(sample(3, 0), 0.1).shape == (3, 0)


def test_bad_arguments_are_refused():
    x = torch.ones(2, 3)
    with pytest.raises(TypeError, match="expected float32 or float64, got int32"):
        rms_norm_forward(x.int(), 0.0)
    with pytest.raises(
        ValueError, match=r"expected float32\[..batch, d\], got float32\[\]"
    ):
        rms_norm_forward(sample(dtype=torch.float32), 0.0)
    with pytest.raises(ValueError, match="`x` has d = 3, but `grad` has d = 2"):
        rms_norm_backward(x.T, x, 0.0)
    with pytest.raises(
        TypeError, match="`x` has T = float32, but `grad` has T = float64"
    ):
        rms_norm_backward(x.double(), x, 0.0)
