"""Balances the poles of src/environment.rs with a linear policy, in any framework."""

from typing import Any

from dlpack_example import CartPoles


def policy(obs: Any) -> Any:
    return obs[:, 0] + 2 * obs[:, 1] + 40 * obs[:, 2] + 8 * obs[:, 3]


def mean_reward(carts: CartPoles, framework: str = "numpy", steps: int = 200) -> float:
    step, total = carts.reset(framework), 0.0
    for _ in range(steps):
        step = carts.step({"force": policy(step["obs"])})
        total += float(step["reward"].mean())
    return total / steps


if __name__ == "__main__":
    poles = CartPoles(1024)
    print(f"mean reward {mean_reward(poles):.3f}, from {poles.idle} pooled buffers")
