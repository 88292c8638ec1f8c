import kernels
import numpy as np


def test_numpy_gets_what_rust_does(x, weight, expected):
    assert np.array_equal(kernels.rms_norm(x, weight), expected)


def test_it_is_the_formula(x, weight, expected):
    formula = x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-6) * weight
    np.testing.assert_allclose(expected, formula, rtol=1e-6)


def test_the_gradients_match_finite_differences(x, weight):
    x, weight = x.astype(np.float64), weight.astype(np.float64)
    random = np.random.default_rng(0)
    grad, step_x, step_weight = (random.normal(size=a.shape) for a in (x, x, weight))

    def loss(t):
        return (kernels.rms_norm(x + t * step_x, weight + t * step_weight) * grad).sum()

    grad_x, grad_weight = kernels.rms_norm_backward(grad, x, weight)
    slope = (grad_x * step_x).sum() + (grad_weight * step_weight).sum()
    np.testing.assert_allclose(slope, (loss(1e-6) - loss(-1e-6)) / 2e-6, rtol=1e-6)
