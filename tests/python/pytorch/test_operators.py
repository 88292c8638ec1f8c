"""`torch_op`, which makes a PyTorch operator of a function.

It changes the function for good, so these tests use `twin`, and leave `probe` to the others.
"""

import math

import numpy as np
import probe
import pytest
import torch
import torch._inductor.config
import twin
from torch._dynamo.testing import CompileCounterWithBackend
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import forward_ad
from torch.export import Dim
from torch.nn import Parameter, functional
from torch.testing import assert_close

# The fallback of `vmap` warns, and so does reading a fake tensor's address.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SCHEMAS = {
    "rms_norm": "(Tensor x, Tensor weight, float eps=9.9999999999999995e-07) -> Tensor",
    "top_k": "(Tensor x, SymInt k) -> (Tensor, Tensor)",
    "resize": '(Tensor image, SymInt[] size, str rounding="floor") -> Tensor',
    "swiglu": "(Tensor x) -> Tensor",
    "by_columns": "(Tensor x) -> Tensor",
    "untouched": "(SymInt n) -> (Tensor, Tensor, Tensor)",
    "ends_badly": "(Tensor(a0!) x, str how) -> ()",
    "addresses_of": "(Tensor read, Tensor(a1!)? written=None) -> Tensor",
    "rescale": "(Tensor x, Tensor? bias, float limit, SymInt scale=2, bool negate=False)"
    " -> Tensor",
    "sgd_step": "(Tensor(a0!) weights, Tensor(a1!) velocity, Tensor gradient,"
    " float rate, float momentum=0.5) -> ()",
}


@pytest.fixture(scope="module", autouse=True)
def operators():
    return {name: twin.torch_op(getattr(twin, name)) for name in SCHEMAS}


@pytest.fixture(autouse=True)
def fresh_start():
    torch.manual_seed(0)
    torch.compiler.reset()


def traced(function, **options):
    """All of `torch.compile` but Inductor, which is slow."""
    return torch.compile(function, backend="aot_eager", fullgraph=True, **options)


def module_of(function):
    class Model(torch.nn.Module):
        def forward(self, *inputs):
            return function(*inputs)

    return Model()


def picture(height=4, width=6):
    return torch.randint(256, (height, width, 3), dtype=torch.uint8)


def test_each_is_registered_once_with_its_schema(operators):
    for name, schema in SCHEMAS.items():
        assert twin.torch_op(getattr(twin, name)) is operators[name]
        overload = getattr(torch.ops.twin, name).default
        assert str(overload._schema) == f"twin::{name}{schema}"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("rms_norm", lambda: (torch.randn(3, 4).T, torch.randn(3))),
        ("top_k", lambda: (torch.randn(2, 5, dtype=torch.float64), 3)),
        ("resize", lambda: (picture(), (2, 3), "centre")),
        ("by_columns", lambda: (torch.arange(6, dtype=torch.int16).view(3, 2),)),
        ("rescale", lambda: (torch.randn(2, 3), None, 0.5)),
        ("sgd_step", lambda: (*torch.randn(3, 4).clone().unbind(), 0.1)),
    ],
)
def test_opcheck(operators, name, arguments):
    arguments = [x.clone() if torch.is_tensor(x) else x for x in arguments()]
    results = torch.library.opcheck(operators[name], arguments)
    assert set(results.values()) == {"SUCCESS"}


# Trying the vector units and precompiling headers would take most of the time.
@torch._inductor.config.patch(
    {"cpp.vec_isa_ok": False, "cpp_cache_precompile_headers": False}
)
def test_inductor_serves_every_shape_with_one_graph():
    def model(library, x, weight, state):
        y = library.swiglu(library.rms_norm(x + 1, weight))
        library.sgd_step(state, torch.zeros_like(state), y, 0.25)
        return library.top_k(y * 2, y.shape[-1] - 1)

    counter = CompileCounterWithBackend("inductor")
    compiled = torch.compile(
        lambda *inputs: model(twin, *inputs),
        backend=counter,
        fullgraph=True,
        dynamic=True,
    )
    for rows, columns in [(3, 8), (5, 12), (9, 6)]:
        x, weight = torch.randn(rows, columns), torch.randn(columns)
        ours, theirs = (torch.ones(rows, columns // 2) for _ in range(2))
        assert_close(compiled(x, weight, ours), model(probe, x, weight, theirs))
        assert_close(ours, theirs)
        assert (ours != 1).all()
    assert counter.frame_count == 1


@pytest.mark.parametrize("strict", [False, True])
def test_export_keeps_a_symbolic_size(strict):
    model = module_of(lambda x, weight: twin.top_k(twin.rms_norm(x, weight), 2))
    program = torch.export.export(
        model,
        (torch.randn(3, 4), torch.randn(4)),
        dynamic_shapes=[({0: Dim("rows")}, None)],
        strict=strict,
    )
    called = [node.target for node in program.graph.nodes]
    assert torch.ops.twin.rms_norm.default in called
    x, weight = torch.randn(7, 4), torch.randn(4)
    expected = torch.topk(functional.rms_norm(x, (4,), weight, 1e-6), 2)
    assert_close(program.module()(x, weight), tuple(expected))


def test_a_size_that_depends_on_data_is_checked_when_it_runs():
    model = module_of(lambda x, mask, weight: twin.rms_norm(x[mask], weight))
    x, weight = torch.randn(4), torch.randn(2)
    program = torch.export.export(model, (x, torch.arange(4) < 2, weight)).module()
    assert_close(program(x, torch.arange(4) > 1, weight), probe.rms_norm(x[2:], weight))
    with pytest.raises(RuntimeError, match="assertion failed"):
        program(x, torch.arange(4) > 0, weight)


def test_optional_tensors_scalars_strings_and_size_pairs_are_traced():
    def model(library, x, bias, image):
        return (
            library.rescale(x),
            library.rescale(x, bias, 0.5, negate=True),
            library.rescale(x=x, scale=3, out=None),
            library.resize(image, (2, 3)),
            library.resize(image, [x.shape[0], 5], rounding="centre"),
            [torch.as_tensor(y) for y in library.untouched(x.shape[0])],
        )

    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(model, backend=counter, fullgraph=True, dynamic=True)
    for rows in (7, 9):
        inputs = torch.randn(rows, 2), torch.randn(2), picture()
        assert_close(compiled(twin, *inputs), model(probe, *inputs))
    assert counter.frame_count == 1


@pytest.mark.parametrize("name", ["double", "single"])
def test_a_negative_zero_is_not_taken_for_a_default_of_zero(name):
    twin.torch_op(twin.spell_scalars)
    words = twin.spell_scalars(Parameter(torch.ones(1)), **{name: -0.0})
    assert b"-0.0" in bytes(words.tolist())


def test_vmap_maps_any_axis_and_nests():
    x, weights = torch.randn(2, 3, 4), torch.randn(4, 3)
    inner = torch.vmap(twin.rms_norm, in_dims=(0, 1))
    expected = functional.rms_norm(x, (4,), eps=1e-6) * weights.T
    assert_close(torch.vmap(inner, in_dims=(0, None))(x, weights), expected)
    best = torch.vmap(lambda x: twin.top_k(x, 2))
    assert_close(best(x), tuple(x.topk(2)))
    assert_close(best(x[:0]), tuple(x[:0].topk(2)))
    assert_close(traced(best)(x), tuple(x.topk(2)))


@pytest.mark.parametrize("axis", [0, 1])
def test_vmap_writes_only_to_what_it_maps_over(axis):
    def step(weights, velocity, gradient):
        twin.sgd_step(weights, velocity, gradient, 1)
        return gradient

    weights, gradient = torch.zeros(3, 3), torch.randn(3, 3)
    torch.vmap(step, axis)(weights, torch.zeros(3, 3), gradient)
    assert_close(weights, -gradient)
    with pytest.raises(ValueError, match="`velocity` is written, but `vmap` does not"):
        torch.vmap(step, (axis, None, axis))(weights, torch.zeros(3), gradient)
    with pytest.raises(BufferError, match="`gradient` requires grad"):
        torch.vmap(step, axis)(weights, torch.zeros(3, 3), Parameter(gradient))


@pytest.mark.parametrize("prepare", [lambda function: function, traced])
def test_a_parameter_is_written_in_place_only_outside_autograd(prepare):
    step = prepare(lambda *tensors: twin.sgd_step(*tensors, 0.5))
    weights, velocity, ones = Parameter(torch.ones(3)), torch.zeros(3), torch.ones(3)
    with pytest.raises(Exception, match=r"`weights` requires grad.*torch\.no_grad"):
        step(weights, velocity, ones)
    with pytest.raises(Exception, match="`gradient` requires grad"):
        step(ones, velocity, weights)
    loss = (weights * weights).sum()
    with torch.no_grad():
        assert step(weights, velocity, ones) is None
    assert (weights.tolist(), velocity.tolist()) == ([0.5] * 3, [1] * 3)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_backward_pass_with_no_formula_raises():
    x, weight = torch.randn(2, 4), Parameter(torch.randn(4))
    y = twin.rms_norm(x, weight)
    assert_close(y, functional.rms_norm(x, (4,), weight, 1e-6))
    with pytest.raises(RuntimeError, match="twin.rms_norm.* no autograd formula"):
        y.sum().backward()


def test_a_formula_serves_the_function_itself():
    def backward(context, grad):
        return grad, grad

    twin.torch_op(twin.add_any).register_autograd(backward)
    a, b = (Parameter(torch.randn(3, dtype=torch.float64)) for _ in range(2))
    assert torch.autograd.gradcheck(twin.add_any, (a, b))
    traced(lambda: twin.add_any(a, b * 3).sum())().backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([1] * 3, [3] * 3)


def test_a_tangent_is_never_dropped():
    x, weight = torch.ones(4), Parameter(torch.ones(4))
    with forward_ad.dual_level(), pytest.raises(BufferError, match="`x`: .*tangent"):
        twin.rms_norm(forward_ad.make_dual(x, x), weight)
    with pytest.raises((BufferError, RuntimeError)):
        torch.func.jvp(twin.swiglu, (x,), (x,))
    with pytest.raises(Exception, match="would lose a tangent"):
        traced(lambda: torch.func.jvp(lambda x: twin.swiglu(x), (x,), (x,)))()


def test_a_name_may_be_one_of_pythons_keywords():
    x = torch.ones(2)
    twin.torch_op(twin.shrink)(x, 0.5)
    traced(lambda x: twin.shrink(x, 0.5))(x)
    assert x.tolist() == [0.25] * 2


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize(
    ("weight", "message"),
    [
        (torch.ones(5), r"`weight` has d = \w+, but `x` has d = \w+"),
        (torch.ones(4, 1), r"`weight`: expected float32\[d\], got float32\[\w+, 1\]"),
        (torch.ones(4).double(), "`weight` has T = float64, but `x` has T = float32"),
        (torch.ones(4).int(), "`weight`: expected float32 or float64, got int32"),
    ],
)
def test_a_wrong_tensor_is_refused_while_tracing(weight, message, dynamic):
    counter = CompileCounterWithBackend("eager")
    options = {"backend": counter, "fullgraph": True, "dynamic": dynamic}
    compiled = torch.compile(lambda x, weight: twin.rms_norm(x, weight), **options)
    with pytest.raises(Exception, match=f"cannot call rms_norm: {message}"):
        compiled(torch.ones(3, 4), weight)
    assert counter.frame_count == 0


def test_fake_and_meta_tensors_give_shapes_and_refusals():
    values, indices = twin.top_k(torch.empty(2, 9, device="meta"), 4)
    assert (values.shape, indices.dtype, indices.is_meta) == ((2, 4), torch.int64, True)
    with FakeTensorMode():
        assert twin.swiglu(torch.empty(3, 8)).shape == (3, 4)
        with pytest.raises(ValueError, match=r"`x` has 2 \* d = 7"):
            twin.swiglu(torch.empty(7))
        with pytest.raises(ValueError, match="`scale` to be from 0 to 255, got 256"):
            torch.ops.twin.rescale(torch.empty(7), None, math.inf, 256)


def test_an_error_and_a_panic_are_raised_when_it_runs():
    x = torch.zeros(3)
    with pytest.raises(ValueError, match="k = 4 is more than the 3 values"):
        traced(lambda x: twin.top_k(x, 4))(x)
    ends_badly = traced(lambda x, how: twin.ends_badly(x, how))
    with pytest.raises(KeyError, match="its own"):
        ends_badly(x, "exception")
    with pytest.raises(BaseException, match="it panicked") as caught:
        ends_badly(x, "panic")
    assert caught.typename == "PanicException"
    assert twin.top_k(torch.ones(3), 1)[0] == 1


def test_nothing_is_copied(operators):
    read, written = Parameter(torch.ones(4)), torch.ones(4)
    for call in (operators["addresses_of"], traced(lambda *x: twin.addresses_of(*x))):
        with torch.no_grad():
            out = call(read, written)
        assert out[[0, 2]].tolist() == [read.data_ptr(), out.data_ptr()]
    assert operators["addresses_of"](read, written)[1] == written.data_ptr()
    assert out.resize_(100).shape == (100,)


def test_the_operator_refuses_a_write_over_an_input(operators):
    x = torch.ones(4)
    with pytest.raises(BufferError, match="`written` is written, and shares memory"):
        operators["addresses_of"](x, x[1:])


def test_what_no_operator_takes_stays_refused():
    x, weight = torch.ones(4), Parameter(torch.ones(4))
    with pytest.raises(TypeError, match="allocates `out` by itself: leave it out"):
        twin.rms_norm(x, weight, out=torch.empty(4))
    with pytest.raises(BufferError, match="`weight`: .*detach"):
        twin.rms_norm(np.ones(4, "float32"), weight)
    with pytest.raises(ValueError, match="`weight` has d = 3"):
        twin.rms_norm(x, x[:3])
    with pytest.raises(Exception, match="unexpected keyword argument 'epsilon'"):
        traced(lambda: twin.rms_norm(x, x, epsilon=1.0))()


def test_a_function_with_no_operator_names_torch_op():
    x = Parameter(torch.ones(4))
    with pytest.raises(BufferError, match="pass it to the `torch_op` of its module"):
        twin.own_address(x)
    with pytest.raises(TypeError) as caught:
        twin.own_address(torch.ones(4).double())
    assert not hasattr(caught.value, "__notes__")
    twin.torch_op(twin.own_address)
    assert twin.own_address(x).shape == (2,)


def test_only_a_function_that_an_operator_can_be_is_taken():
    with pytest.raises(TypeError, match="nms cannot be .* since it returns a value"):
        twin.torch_op(twin.nms)
    index = twin.Neighbours(np.ones((1, 2)))
    for other in (print, lambda x: x, 3, twin.torch_op, index.query, probe.top_k):
        with pytest.raises(TypeError, match="expected a function of this extension"):
            twin.torch_op(other)


def test_another_operator_is_not_replaced():
    with torch.library._scoped_library("twin", "FRAGMENT") as library:
        library.define("anywhere(Tensor x) -> Tensor")
        with pytest.raises(ValueError, match="already has .*`twin::anywhere`"):
            twin.torch_op(twin.anywhere)


def test_python_cannot_make_an_empty_description():
    kinds = [k for k in object.__subclasses__() if k.__module__ == "dlpack_runtime"]
    kinds = [kind for kind in kinds if kind.__name__ == "Description"]
    for kind in kinds:
        with pytest.raises(TypeError):
            object.__new__(kind)
    # PyO3 cannot freeze a class for the stable ABI of 3.11, which `probe` may have too.
    is_immutable = 1 << 8
    assert kinds and (twin.ABI3 or any(k.__flags__ & is_immutable for k in kinds))
