"""Registers the kernels in src/rms_norm.rs as a PyTorch operator with a gradient."""

from typing import Any

import torch
from torch import Tensor

from dlpack_example import rms_norm_backward, rms_norm_forward


# DLPack cannot carry a gradient, so Rust is given detached tensors, which share memory.
@torch.library.custom_op("example::rms_norm", mutates_args=(), device_types="cpu")
def rms_norm(x: Tensor, eps: float = 1e-6) -> Tensor:
    return rms_norm_forward(x.detach(), eps)


@torch.library.custom_op("example::rms_norm_grad", mutates_args=(), device_types="cpu")
def rms_norm_grad(grad: Tensor, x: Tensor, eps: float) -> Tensor:
    return rms_norm_backward(grad.detach(), x.detach(), eps)


def save_input(ctx: Any, inputs: tuple[Tensor, float], output: Tensor) -> None:
    x, ctx.eps = inputs
    ctx.save_for_backward(x)


def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
    return rms_norm_grad(grad, ctx.saved_tensors[0], ctx.eps), None


rms_norm.register_autograd(backward, setup_context=save_input)

# torch.compile traces with tensors that have no memory, so it needs only the shapes.
rms_norm.register_fake(lambda x, eps=1e-6: x.new_empty(x.shape))
rms_norm_grad.register_fake(lambda grad, x, eps: x.new_empty(x.shape))

if __name__ == "__main__":
    sample = torch.randn(4, 8, dtype=torch.float64, requires_grad=True)
    print("gradcheck:", torch.autograd.gradcheck(rms_norm, (sample,)))
