"""Makes the kernels in src/rms_norm.rs a PyTorch operator with a gradient."""

from typing import Any

import torch
from torch import Tensor

from dlpack_example import rms_norm_backward, rms_norm_forward, torch_op


def save_input(ctx: Any, inputs: tuple[Tensor, float], output: Tensor) -> None:
    x, ctx.eps = inputs
    ctx.save_for_backward(x)


def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
    return rms_norm_backward(grad, ctx.saved_tensors[0], ctx.eps), None


# torch.compile traces the backward pass too, so both are operators.
torch_op(rms_norm_backward)
torch_op(rms_norm_forward).register_autograd(backward, setup_context=save_input)

if __name__ == "__main__":
    sample = torch.randn(4, 8, dtype=torch.float64, requires_grad=True)
    print(
        "gradcheck:",
        torch.autograd.gradcheck(lambda x: rms_norm_forward(x, 1e-6), sample),
    )
