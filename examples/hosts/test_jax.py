"""The function under `jax.jit`, and a model that trains with the Rust gradient."""

from pathlib import Path

import jax
import jax.numpy as jnp
import kernels
import numpy as np
import pytest


@jax.custom_vjp
def rms_norm(x, weight):
    return kernels.rms_norm(x, weight)


rms_norm.defvjp(
    lambda x, weight: (rms_norm(x, weight), (x, weight)),
    lambda inputs, grad: kernels.rms_norm_backward(grad, *inputs),
)


def test_jit_gets_the_same_result(x, weight, expected):
    assert jax.jit(kernels.rms_norm)(x, weight).tolist() == expected.tolist()


def jaxs_rms_norm(x, weight):
    return x * jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-6) * weight


def train(rms_norm):
    """The loss at each step."""
    normal = np.random.default_rng(0).normal
    x = normal(size=(64, 4))
    target = np.sin(x[:, :1]) + x[:, 1:2] * x[:, 2:3]
    model = [normal(size=(4, 16)), normal(size=16), np.ones(16), np.zeros((16, 1))]

    def loss(model):
        first, bias, weight, last = model
        hidden = jnp.tanh(rms_norm(x @ first + bias, weight))
        return ((hidden @ last - target) ** 2).mean()

    def step(state, _):
        model, velocity = state
        value, gradient = jax.value_and_grad(loss)(model)
        velocity = jax.tree.map(lambda v, g: 0.9 * v + g, velocity, gradient)
        model = jax.tree.map(lambda w, v: w - 0.05 * v, model, velocity)
        return (model, velocity), value

    start = model, jax.tree.map(np.zeros_like, model)
    return jax.lax.scan(step, start, length=300)[1].tolist()


def test_a_model_trains_to_the_same_loss():
    with jax.enable_x64(True):
        ours, theirs = train(rms_norm), train(jaxs_rms_norm)
    assert ours == pytest.approx(theirs, rel=1e-9)
    assert ours[-1] < ours[0] / 10


def test_the_manuals_code_runs(x, weight, expected):
    page = Path(__file__).parents[2] / "docs" / "hosts.md"
    section = page.read_text(encoding="utf-8").split("\n## JAX\n")[1].split("\n## ")[0]
    names = {"x": x, "weight": weight}
    for block in section.split("```")[1::2]:
        exec(block.removeprefix("python"), names)  # noqa: S102

    assert names["y"].tolist() == expected.tolist()
    gradient = jax.grad(lambda weight: jaxs_rms_norm(x, weight).sum())(weight)
    np.testing.assert_allclose(names["gradient"], gradient, rtol=1e-5, atol=1e-6)
    assert names["exported"].call(x, weight).tolist() == expected.tolist()
