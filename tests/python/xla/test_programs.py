"""A traced call gives what an eager one does."""

import jax
import numpy as np
import probe
import pytest
from jax import export
from support.process import exits_cleanly
from support.xla import contents, jit, numbers, text, trace

CALLS = {
    "default": (probe.rms_norm, lambda: (numbers(2, 3, 4), numbers(4)), {}),
    "float": (probe.rms_norm, lambda: (numbers(4), numbers(4)), {"eps": 0.1}),
    "empty": (probe.rms_norm, lambda: (numbers(0, 4), numbers(4)), {}),
    "two outputs": (probe.top_k, lambda: (numbers(2, 5),), {"k": 2}),
    "formula": (probe.swiglu, lambda: (numbers(3, 4),), {}),
    "pair and string": (
        probe.resize,
        lambda: (abs(numbers(4, 6, 3)).astype("uint8"),),
        {"size": (3, 2), "rounding": "centre"},
    ),
    "cast": (probe.add_any, lambda: (numbers(3, dtype="int16"), numbers(3)), {}),
    "unlisted": (probe.add_any, lambda: (numbers(3, dtype="int8"),) * 2, {}),
    "column-major": (probe.by_columns, lambda: (numbers(3, 2, dtype="int32"),), {}),
    "all present": (
        probe.scale_and_shift,
        lambda: (numbers(3), numbers(3) + 1, -numbers(3)),
        {},
    ),
    "first absent": (
        probe.scale_and_shift,
        lambda: (None, numbers(3) + 1, numbers(3)),
        {},
    ),
    "last absent": (
        probe.scale_and_shift,
        lambda: (numbers(3), numbers(3) + 1, None),
        {},
    ),
}


def scale_and_shift(scale, x, bias):
    return probe.scale_and_shift(scale, x=x, bias=bias)


@pytest.mark.parametrize("case", CALLS)
def test_jit_gives_the_eager_result(case):
    function, tensors, constants = CALLS[case]
    function = scale_and_shift if function is probe.scale_and_shift else function
    eager = function(*tensors(), **constants)
    assert contents(jit(function, *tensors(), **constants)) == contents(eager)


def test_x64_decides_the_dtypes(x64):
    assert jit(probe.top_k, numbers(3), k=1)[1].dtype == "int32"
    x64(True)
    x = numbers(3, dtype="float64")
    values, indices = jit(probe.top_k, x, k=1)
    assert (values.dtype, indices.dtype) == ("float64", "int64")
    assert values.tolist() == [max(x.tolist())]


@pytest.mark.parametrize("outer", [lambda f: f, jax.jit], ids=["eager", "jit"])
def test_vmap_nests(outer):
    x, weights = numbers(2, 4, 3), numbers(2, 4)
    mapped = jax.vmap(jax.vmap(probe.rms_norm, in_axes=(1, None)))
    expected = [probe.rms_norm(x[k].T, weights[k]).tolist() for k in range(2)]
    assert outer(mapped)(x, weights).tolist() == expected


def test_vmap_keeps_the_order_of_a_column_major_tensor():
    x = numbers(2, 3, 2, dtype="int32")
    assert jax.vmap(probe.by_columns)(x).tolist() == x.tolist()


def test_scan_carries_a_result():
    def step(x, weight):
        return probe.rms_norm(x, weight), probe.top_k(x, 1)[1]

    x, weights, indices = numbers(4), numbers(3, 4), []
    result = jax.lax.scan(step, x, weights)
    for weight in weights:
        x, index = step(x, weight)
        indices.append(index.tolist())
    assert [part.tolist() for part in result] == [x.tolist(), indices]


def test_a_gradient_needs_custom_vjp():
    def scale(weight, x):
        return probe.scale_and_shift(weight, x=x)

    weight, x = numbers(3), numbers(3) + 1
    with pytest.raises(ValueError, match="cannot be differentiated"):
        jax.grad(lambda weight: scale(weight, x).sum())(weight)

    ruled = jax.custom_vjp(scale)
    ruled.defvjp(
        lambda weight, x: (scale(weight, x), (weight, x)),
        lambda saved, grad: (scale(grad, saved[1]), scale(grad, saved[0])),
    )
    gradients = jax.grad(lambda *both: ruled(*both).sum(), argnums=(0, 1))
    for function in (gradients, jax.jit(gradients)):
        assert contents(function(weight, x)) == contents((x, weight))


def exported(function, target, *shapes, dtype="float32"):
    scope = export.SymbolicScope()
    shapes = [export.symbolic_shape(shape, scope=scope) for shape in shapes]
    allowed = [export.DisabledSafetyCheck.custom_call(f"probe::{target}")]
    return export.export(jax.jit(function), disabled_checks=allowed)(
        *(jax.ShapeDtypeStruct(shape, dtype) for shape in shapes)
    )


def test_an_export_keeps_a_symbolic_size():
    program = exported(probe.rms_norm, "kernels::rms_norm", "b, 2, d", "d")
    assert str(program.out_avals[0].shape) == "(b, 2, d)"
    for x, weight in [(numbers(1, 2, 4), numbers(4)), (numbers(5, 2, 3), numbers(3))]:
        assert contents(program.call(x, weight)) == contents(probe.rms_norm(x, weight))


def test_an_export_does_the_arithmetic_of_the_lists():
    program = exported(probe.swiglu, "kernels::swiglu", "b, 2 * n")
    assert str(program.out_avals[0].shape) == "(b, n)"
    assert contents(program.call(numbers(2, 6))) == contents(
        probe.swiglu(numbers(2, 6))
    )

    program = exported(probe.pair_sums, "traced::pair_sums", "2 * n + 1", dtype="int32")
    assert [str(out.shape) for out in program.out_avals] == ["(n,)", "(2*n - 1,)"]
    offsets = numbers(7, dtype="int32")
    assert contents(program.call(offsets)) == contents(probe.pair_sums(offsets))

    program = exported(lambda x: probe.top_k(x, 2), "kernels::top_k", "b, n")
    assert [str(out.shape) for out in program.out_avals] == ["(b, 2)"] * 2


@pytest.mark.parametrize(
    "scalars",
    [
        {"ctx": 2**64 - 1, "signed": -(2**63), "flag": True, "pair": (2**40, 0)},
        {"double": 0.1 + 0.2, "single": 0.1, "target": 'naïve \0 "text"\n'},
        {"double": -0.0, "single": float("-inf")},
        {"double": 5e-324, "single": float("nan"), "pair": [1, 2]},
        {},
    ],
)
def test_scalars_arrive_exactly(scalars):
    traced = jit(probe.spell_scalars, numbers(1), **scalars)
    assert text(traced) == text(probe.spell_scalars(numbers(1), **scalars))


def test_another_frameworks_tensor_becomes_a_constant():
    x, weight = numbers(2, 4), np.arange(4, dtype="float32")
    expected = contents(probe.rms_norm(x, weight))
    for constant in (
        weight,
        memoryview(weight),
        weight.__dlpack__(),
        jax.numpy.array(weight),
    ):
        assert contents(jit(probe.rms_norm, x, weight=constant)) == expected

    program = jax.jit(lambda x: probe.rms_norm(x, weight))
    program(x)
    weight[:] = 0
    assert contents(program(x)) == expected


def test_a_constant_is_cast_before_jax_can_narrow_it():
    x, wide = numbers(2), np.array([2**40, 1])
    assert contents(jit(probe.add_any, x, b=wide)) == contents(probe.add_any(x, wide))


def test_a_refused_capsule_can_be_used_again():
    capsule = np.ones(3, "float32").__dlpack__()
    with pytest.raises(ValueError, match="has d = 3"):
        trace(probe.rms_norm, numbers(4), weight=capsule)
    assert trace(probe.rms_norm, numbers(3), weight=capsule).shape == (3,)
    with pytest.raises((BufferError, ValueError), match="used|consumed"):
        probe.floats(capsule)


def test_a_gradient_under_shard_map_stays_on_its_device():
    exits_cleanly("""
        import os
        os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
        import functools, jax, numpy as np, probe
        from jax.sharding import Mesh, PartitionSpec

        if hasattr(jax, "shard_map"):
            shard_map = jax.shard_map
        else:
            from jax.experimental.shard_map import shard_map
            shard_map = functools.partial(shard_map, check_rep=False)

        square = jax.custom_vjp(lambda x: probe.scale_and_shift(x, x=x))
        square.defvjp(lambda x: (square(x), x), lambda x, grad: (2 * probe.scale_and_shift(x, x=grad),))
        mesh, split = Mesh(jax.devices(), "n"), PartitionSpec("n")
        cube = shard_map(lambda x: square(x) * x, mesh=mesh, in_specs=split, out_specs=split)
        x = np.float32([1, 2, 3, 4])
        assert jax.jit(jax.grad(lambda x: cube(x).sum()))(x).tolist() == (3 * x * x).tolist()
    """)
