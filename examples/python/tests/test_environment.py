import gc

import jax.numpy as jnp
import numpy as np
import pytest
import torch

import balancing
from dlpack_example import CartPoles

START = [0, 0, 0.01, 0]


def advance(obs, force):
    """Solves the equations of motion as a linear system, in float64."""
    cart, pole, half = 1.0, 0.1, 0.5
    _, speed, angle, spin = obs.astype(np.float64)
    coupling = pole * half * np.cos(angle)
    inertia = [[cart + pole, coupling], [coupling, 4 / 3 * pole * half**2]]
    pull = pole * half * np.sin(angle)
    gain, turn = np.linalg.solve(inertia, [force + pull * spin**2, pull * 9.8])
    return obs + 0.02 * np.array([speed, gain, spin, turn])


def addresses(step):
    return {name: np.from_dlpack(array).ctypes.data for name, array in step.items()}


def test_a_step_follows_the_equations_and_a_fallen_pole_starts_again():
    carts, random, falls = CartPoles(5), np.random.default_rng(0), 0
    before = carts.reset()
    for _ in range(100):
        force, restart = random.normal(0, 10, 5), random.random(5) < 0.01
        step = carts.step({"force": force, "restart": restart})
        expected = np.array(list(map(advance, before["obs"], force)))
        expected[before["done"] | restart] = START
        np.testing.assert_allclose(step["obs"], expected, atol=1e-5)
        np.testing.assert_array_equal(step["done"], abs(step["obs"][:, 2]) > 0.21)
        np.testing.assert_array_equal(step["reward"], ~step["done"])
        before, falls = step, falls + step["done"].sum()
    assert falls > 0


@pytest.mark.parametrize("convert", [np.array, torch.tensor, jnp.array])
def test_each_caller_gets_its_own_kind_over_the_pools_memory(convert):
    carts = CartPoles(3)
    pooled = addresses(carts.reset())
    assert carts.idle == 3

    force = convert([1.0, 0.0, -1.0])
    step = carts.step({"force": force})
    assert list(step) == ["obs", "reward", "done"]
    assert {type(array) for array in step.values()} == {type(force)}
    assert (addresses(step), carts.idle) == (pooled, 0)

    del step["obs"]
    gc.collect()
    assert carts.idle == 1


@pytest.mark.parametrize("framework", ["numpy", "torch", "jax"])
def test_the_policy_balances_with_a_few_buffers(framework):
    carts = CartPoles(8)
    assert balancing.mean_reward(carts, framework) == 1
    gc.collect()
    assert 6 <= carts.idle <= 30


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"force": np.ones(2)}, "expected 3 actions, got 2"),
        (
            {"push": np.ones(3)},
            "`force`, which is missing, and got `push`, which is unknown",
        ),
        (
            {"force": np.ones(3), "restart": np.ones(2, bool)},
            "`restart` has n = 2, but `force` has n = 3",
        ),
    ],
)
def test_wrong_actions_move_nothing(actions, message):
    carts, still = CartPoles(3), {"force": np.zeros(3)}
    with pytest.raises(ValueError, match=message):
        carts.step(actions)
    np.testing.assert_array_equal(
        carts.step(still)["obs"], CartPoles(3).step(still)["obs"]
    )
