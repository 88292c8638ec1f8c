"""Functions whose callers use PyTorch or JAX, and what only those frameworks demand."""

import jax
import jax.numpy as jnp
import numpy as np
import probe
import pytest
import torch


def test_top_k_gives_the_indices_that_each_framework_uses():
    x = torch.randn(3, 9, generator=torch.Generator().manual_seed(0))
    for ours, theirs in zip(probe.top_k(x, 4), torch.topk(x, 4), strict=True):
        torch.testing.assert_close(ours, theirs)
    for wide in (False, True):
        with jax.enable_x64(wide):
            values, indices = probe.top_k(jnp.asarray(x.numpy()), 4)
            assert isinstance(indices, jax.Array)
            assert indices.dtype == ("int64" if wide else "int32")
            np.testing.assert_array_equal(
                (values, indices), jax.lax.top_k(x.numpy(), 4)
            )
    narrow = torch.empty(3, 4, dtype=torch.int32)
    assert probe.top_k(x, 4, indices=narrow)[1] is narrow


def test_an_output_that_jax_would_narrow_is_refused_before_the_run():
    with (
        jax.enable_x64(False),
        pytest.raises(TypeError, match="`out`: .*jax_enable_x64"),
    ):
        probe.add_any(jnp.ones(1, "int8"), np.ones(1))


def test_a_jax_array_is_never_written():
    x = jnp.ones(4)
    with pytest.raises(BufferError, match="`out`: "):
        probe.rms_norm(np.ones(4, x.dtype), np.ones(4, x.dtype), out=x)
    assert (x == 1).all()


def test_the_activation_splits_its_last_axis():
    x = torch.randn(2, 3, 8)
    gate, value = x.chunk(2, -1)
    torch.testing.assert_close(probe.swiglu(x), torch.nn.functional.silu(gate) * value)
    with pytest.raises(ValueError, match=r"`x` has 2 \* d = 7, but no size gives that"):
        probe.swiglu(torch.ones(7))


@pytest.mark.parametrize("weights", [torch.float32, torch.float64])
@pytest.mark.parametrize("gradients", [torch.float32, torch.bfloat16])
def test_an_optimiser_steps_in_place_over_two_dtypes(weights, gradients):
    ours, theirs = (
        torch.nn.Parameter(torch.ones(2, 3, dtype=weights)) for _ in range(2)
    )
    optimiser, velocity = torch.optim.SGD([theirs], 0.1, 0.5), torch.zeros_like(ours)
    for _ in range(3):
        gradient = torch.randn(3, 2).to(gradients).T
        theirs.grad = gradient.to(weights).clone()
        optimiser.step()
        assert probe.sgd_step(ours.detach(), velocity, gradient, 0.1) is None
    torch.testing.assert_close(ours, theirs)


def test_autograd_learns_of_a_write_and_not_of_a_refusal_or_a_read():
    def backward_after(use):
        leaf, saved = torch.ones(4, requires_grad=True), torch.ones(4)
        loss = (leaf * saved).sum()
        use(saved)
        loss.backward()

    def expecting(kind, call):
        with pytest.raises(kind):
            call()

    ones = torch.ones(4)
    backward_after(lambda saved: probe.rms_norm(saved, ones))
    backward_after(
        lambda saved: expecting(
            ValueError, lambda: probe.rms_norm(ones, ones[:3], out=saved)
        )
    )
    for write in (
        lambda saved: probe.rms_norm(ones, ones, out=saved),
        lambda saved: probe.sgd_step(saved, torch.ones(4), ones, 0.1),
        lambda saved: expecting(KeyError, lambda: probe.ends_badly(saved, "exception")),
        lambda saved: expecting(
            BaseException, lambda: probe.ends_badly(saved, "panic")
        ),
    ):
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            backward_after(write)


def test_an_inference_tensor_has_no_version_to_raise():
    with torch.inference_mode():
        out = torch.empty(4)
        assert (
            probe.rms_norm(torch.ones(4), torch.ones(4), 0, out=out).tolist() == [1] * 4
        )


def test_a_tensor_that_requires_grad_is_refused_by_name():
    with pytest.raises(BufferError, match="`weight`: .*detach"):
        probe.rms_norm(torch.ones(4), torch.ones(4, requires_grad=True))


@pytest.mark.parametrize("host", ["jit", "operator"])
def test_the_check_of_an_output_never_sees_what_a_framework_left_in_it(host):
    call, x = {
        "jit": lambda: (jax.jit(probe.onto_blank), jnp.ones(300, "float32")),
        "operator": lambda: (probe.torch_op(probe.onto_blank), torch.ones(300)),
    }[host]()
    # Each output is freed at once, so a later one gets its memory.
    for _ in range(20):
        assert np.asarray(call(x)).sum() == 300
