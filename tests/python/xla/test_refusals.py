"""What is refused while JAX traces, and that each remedy works."""

import functools
import inspect

import jax
import numpy as np
import probe
import pytest
from jax import export
from support.xla import contents, jit, numbers, trace


@pytest.mark.parametrize(
    ("function", "tensors", "constants"),
    [
        (probe.rms_norm, ["2 4 float32", "3 float32"], {}),
        (probe.rms_norm, ["2 4 float32", "4 1 float32"], {}),
        (probe.rms_norm, ["float32", "4 float32"], {}),
        (probe.rms_norm, ["2 4 int32", "4 float32"], {}),
        (probe.swiglu, ["2 3 float32"], {}),
        (probe.swiglu, ["2 4 bfloat16"], {}),
        (probe.resize, ["2 2 4 uint8"], {"size": (1, 1)}),
        (probe.pair_sums, ["1 int32"], {}),
        (probe.pair_sums, ["3 int32", "5 3 int32"], {}),
        (probe.add_any, ["2 complex64", "2 float32"], {}),
    ],
)
def test_a_wrong_tensor_is_refused_in_the_eager_words(function, tensors, constants):
    tensors = [
        jax.device_put(np.zeros(list(map(int, shape)), dtype))
        for *shape, dtype in map(str.split, tensors)
    ]
    with pytest.raises((TypeError, ValueError), match="^cannot call") as eager:
        function(*tensors, **constants)
    with pytest.raises(eager.type) as traced:
        trace(function, *tensors, **constants)
    assert traced.value.args == eager.value.args


@pytest.mark.parametrize(
    ("function", "shapes", "dtype", "message"),
    [
        ("rms_norm", ["b, d", "4"], "float32", "`weight` has d = 4, but `x` has d = d"),
        (
            "rms_norm",
            ["b, 4", "b, 4"],
            "float32",
            "expected float32[d], got float32[b, 4]",
        ),
        ("swiglu", ["b, 2"], "int32", "got int32[b, 2]: convert it to float32 first"),
        ("swiglu", ["b, 3"], "float32", "`x` has 2 * d = 3, but it is 2"),
        ("pair_sums", ["n + 1", "n, 3"], "int32", "has rows * 2 = n, but it is 2*n"),
        ("pair_sums", ["n + 1", "2 * n, 4"], "int32", "got int32[2*n, 4]"),
    ],
)
def test_a_wrong_symbolic_shape_is_refused(function, shapes, dtype, message):
    scope = export.SymbolicScope()
    shapes = [export.symbolic_shape(shape, scope=scope) for shape in shapes]
    tensors = [jax.ShapeDtypeStruct(shape, dtype) for shape in shapes]
    with pytest.raises(
        (TypeError, ValueError), match=f"^cannot call {function}"
    ) as raised:
        trace(getattr(probe, function), *tensors)
    assert message in str(raised.value)


def test_a_function_that_is_eager_only_needs_a_callback():
    index = probe.Neighbours(np.eye(2))
    for call, reason in [
        (lambda x: probe.nms(np.ones((2, 4), "float32"), x[0], 0.5), "returns a value"),
        (index.query, "is a method"),
        (probe.Neighbours, "is a method"),
    ]:
        with pytest.raises(
            TypeError, match=f"JAX tracer: it {reason}.*`jax.pure_callback`"
        ):
            trace(call, numbers(2, 2))

    x, result = numbers(3, 2), jax.ShapeDtypeStruct((3, 1), "int32")
    called_back = jit(lambda x: jax.pure_callback(index.query, result, x), x)
    assert contents(called_back) == contents(index.query(x))


def test_a_write_in_place_needs_a_callback():
    x = numbers(3)
    with pytest.raises(
        TypeError, match="writes to `weights` in place.*`jax.pure_callback`"
    ):
        trace(probe.sgd_step, x, x, x, rate=1.0)

    def step(x):
        weights = np.array(x)
        probe.sgd_step(weights, np.zeros_like(weights), x, rate=2.0)
        return weights

    assert jit(lambda x: jax.pure_callback(step, x, x), x).tolist() == (-x).tolist()


def test_an_output_cannot_be_passed():
    x, out = numbers(2), np.ones(1, "float32")
    for call in (lambda x: probe.swiglu(x, out=out), lambda y: probe.swiglu(x, out=y)):
        with pytest.raises(TypeError, match="leave out `out=`"):
            trace(call, x)
    assert out.tolist() == [1]


@pytest.mark.parametrize(
    "scalar", [{"ctx": 1}, {"double": 0.5}, {"flag": True}, {"pair": (1, 2)}]
)
def test_a_scalar_must_be_static(scalar):
    x = numbers(1)
    with pytest.raises(TypeError, match="expected a constant, got a JAX tracer"):
        jax.jit(probe.spell_scalars)(x, **scalar)
    expected = contents(probe.spell_scalars(x, **scalar))
    static = jax.jit(probe.spell_scalars, static_argnames=list(scalar))
    assert contents(static(x, **scalar)) == expected
    assert (
        contents(jax.jit(functools.partial(probe.spell_scalars, **scalar))(x))
        == expected
    )


def test_help_still_shows_the_default_of_each_scalar():
    assert str(inspect.signature(probe.spell_scalars)) == (
        "(_like, ctx=0, signed=-1, double=0.0, single=0.0, flag=False, target='', "
        "pair=Ellipsis, *, out=None)"
    )


def test_a_number_that_varies_is_a_tensor_with_no_axes():
    x, program = numbers(2), jax.jit(probe.scale_by)
    for factor in (2.0, 3.0):
        assert contents(program(x, factor)) == contents(x * factor)


def test_a_64_bit_tensor_needs_x64(x64):
    def call():
        return jit(lambda x: probe.add_any(np.array([0.1]), x), numbers(1) * 0)

    with pytest.raises(
        TypeError, match="`a`: JAX would narrow this float64 input.*x64"
    ):
        call()
    x64(True)
    assert call().tolist() == [0.1]


def test_a_dtype_that_cannot_cross_is_refused():
    def converted(x):
        return x.astype("int8") if x.dtype.name == "int4" else jax.random.key_data(x)

    for x in (jax.ShapeDtypeStruct((2,), "int4"), jax.random.key(0)):
        with pytest.raises(TypeError, match="`x`: expected a dtype of whole bytes"):
            trace(probe.spell_tensor, x)
        trace(probe.spell_tensor, jax.eval_shape(converted, x))


def test_cuda_is_refused_by_name(monkeypatch):
    x = numbers(2)
    with pytest.raises(TypeError, match="`_x` is on cuda.*not for CUDA"):
        trace(probe.only_on_cuda, x)

    # Only the answer is a GPU's.
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    with pytest.raises(
        TypeError, match="runs on the gpu.*not for CUDA.*default_device"
    ):
        trace(probe.swiglu, x)
    with jax.default_device(jax.devices("cpu")[0]):
        assert contents(jit(probe.swiglu, x)) == contents(probe.swiglu(x))
