"""The function under `torch.compile`, and a model that trains with the Rust gradient."""

import kernels
import pytest
import torch
from torch import nn

# Inductor would otherwise spend most of its time in preparing the C++ compiler.
QUICK = {"cpp.vec_isa_ok": False, "cpp_cache_precompile_headers": False}


def save_inputs(ctx, inputs, output):
    x, weight, ctx.eps = inputs
    ctx.save_for_backward(x, weight)


def backward(ctx, grad):
    return *kernels.rms_norm_backward(grad, *ctx.saved_tensors, ctx.eps), None


kernels.torch_op(kernels.rms_norm_backward)
kernels.torch_op(kernels.rms_norm).register_autograd(
    backward, setup_context=save_inputs
)


def test_torch_compile_gets_the_same_result(x, weight, expected):
    @torch.compile(fullgraph=True, options=QUICK)
    def normalise(x, weight):
        return kernels.rms_norm(x, weight)

    result = normalise(torch.from_numpy(x), torch.from_numpy(weight))
    assert result.tolist() == expected.tolist()


def pytorchs_rms_norm(x, weight):
    return nn.functional.rms_norm(x, weight.shape, weight, 1e-6)


class Model(nn.Module):
    def __init__(self, rms_norm):
        super().__init__()
        self.first, self.last = nn.Linear(4, 16), nn.Linear(16, 1)
        self.weight = nn.Parameter(torch.ones(16))
        self.rms_norm = rms_norm

    def forward(self, x):
        return self.last(self.rms_norm(self.first(x), self.weight).tanh())


def train(rms_norm, is_compiled=False):
    """The loss at each step."""
    torch.manual_seed(0)
    x = torch.randn(64, 4, dtype=torch.float64)
    target = x[:, :1].sin() + x[:, 1:2] * x[:, 2:3]
    model = Model(rms_norm).double()
    if is_compiled:
        model.compile(backend="aot_eager", fullgraph=True)
    optimiser, losses = torch.optim.SGD(model.parameters(), 0.05, momentum=0.9), []
    for _ in range(100):
        optimiser.zero_grad()
        loss = nn.functional.mse_loss(model(x), target)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_model_trains_to_the_same_loss(is_compiled):
    ours = train(kernels.rms_norm, is_compiled)
    assert ours == pytest.approx(train(pytorchs_rms_norm), rel=1e-9)
    assert ours[-1] < ours[0] / 10
