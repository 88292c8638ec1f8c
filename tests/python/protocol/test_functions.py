"""The rules of a `#[dlpack_function]`, for a NumPy caller."""

import array
import ctypes
import inspect
import sys
import threading

import numpy as np
import probe
import pytest
from support import capi, naming
from support.counting import address, ramp
from support.refusals import refused


def rms_norm(x, weight, eps=1e-6):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + eps) * weight


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(4,), (3, 4), (2, 3, 4), (0, 4), (1,) * 9 + (4,)])
def test_each_dtype_and_each_rank_of_batch_runs(dtype, shape):
    x, weight = ramp(*shape).astype(dtype) + 1, ramp(4).astype(dtype)
    y = probe.rms_norm(x, weight)
    assert (type(y), y.dtype, y.shape) == (np.ndarray, x.dtype, shape)
    np.testing.assert_allclose(y, rms_norm(x, weight), rtol=1e-6)
    assert y.flags.writeable


def test_arguments_go_by_position_or_name_and_outputs_only_by_name():
    x, weight = ramp(2, 4), ramp(4)
    expected = rms_norm(x, weight, 0.5)
    np.testing.assert_allclose(probe.rms_norm(x, weight, 0.5), expected, rtol=1e-6)
    named = probe.rms_norm(eps=0.5, weight=weight, x=x, out=None)
    np.testing.assert_allclose(named, expected, rtol=1e-6)
    refused(TypeError, "positional", probe.rms_norm, x, weight, 0.5, np.empty_like(x))
    refused(TypeError, "'d'", probe.rms_norm, x, weight, d=4)


def test_a_scalar_of_the_wrong_type_is_named_as_the_caller_spells_it():
    with pytest.raises(TypeError) as caught:
        probe.rms_norm(ramp(4), ramp(4), "small")
    assert "str" in naming.message(caught.value, "eps")


def test_help_shows_the_signature_the_dtypes_and_the_shapes():
    assert list(inspect.signature(probe.rms_norm).parameters) == [
        "x",
        "weight",
        "eps",
        "out",
    ]
    assert inspect.signature(probe.rms_norm).parameters["eps"].default == 1e-6
    assert probe.rms_norm.__doc__.splitlines() == [
        "Divides each row by its root mean square.",
        "",
        "Arrays:",
        "    x: T[..batch, d], any layout",
        "    weight: T[d]",
        "    out: T[..batch, d], returned",
        "    T: float32 or float64",
    ]
    assert "image: uint8[height, width, 3]" in probe.resize.__doc__
    assert "weights: W[..axes], written in place" in probe.sgd_step.__doc__
    assert "x: float32[..batch, 2 * d]" in probe.swiglu.__doc__


def test_what_fits_is_shared_and_what_does_not_is_copied_or_cast():
    x = ramp(2, 3)
    assert probe.seen_addresses(x, x, x, x.T) == (address(x),) * 4
    plain, copied, cast, view = probe.seen_addresses(x, x.T, x.astype("int8"))
    assert (plain, view) == (address(x), None)
    assert address(x) not in (copied, cast)
    odd = np.frombuffer(bytearray(1) + x.tobytes(), "float32", offset=1)
    assert probe.seen_addresses(x, odd, odd)[1] != address(odd)
    np.testing.assert_allclose(
        probe.rms_norm(x.T, ramp(2)), rms_norm(x.T, ramp(2)), rtol=1e-6
    )


def test_an_output_is_not_copied_on_its_way_back():
    out = probe.own_address(ramp(1))
    assert out.view("uint64")[0] == address(out)
    assert probe.own_address(ramp(1), out=out) is out
    assert out.view("uint64")[0] == address(out)


def test_sizes_come_from_the_shapes():
    x = np.zeros((2, 7, 5, 2), "uint8")
    assert probe.seen_sizes(x) == ("[2, 7]", 4, None)
    assert probe.seen_sizes(x[0, 0], np.zeros((9, 3), "uint8")) == ("[]", 4, 9)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (
            (5, 3),
            None,
            "`x` has (rows + 1) / 2 = 3, but it is 2 where `x` has rows = 4",
        ),
        ((0, 0), None, "`x` has rows + 1 = 0, but no size gives that"),
        ((5, 2), (1, 4), "`y` has rows - 1 = 4, but it is 3 where `x` has rows = 4"),
        ((1, 0), (1, 0), "`y` has a size of rows - 1, which is -1"),
        ((301, 150), None, "expected `rows` to fit `u8`, got 300"),
        (
            (5,),
            None,
            "`x`: expected uint8[..batch, rows + 1, (rows + 1) / 2], got uint8[5]",
        ),
    ],
)
def test_arithmetic_is_checked(x, y, message):
    y = y and np.zeros(y, "uint8")
    refused(ValueError, message, probe.seen_sizes, np.zeros(x, "uint8"), y)


def read_only(x):
    x.flags.writeable = False
    return x


@pytest.mark.parametrize(
    ("change", "kind", "message"),
    [
        ({"weight": ramp(7)}, ValueError, "`weight` has d = 7, but `x` has d = 8"),
        (
            {"x": ramp(3, 8)},
            ValueError,
            "`out` has batch = [2], but `x` has batch = [3]",
        ),
        (
            {"weight": ramp(1, 8)},
            ValueError,
            "`weight`: expected float32[d], got float32[1, 8]",
        ),
        (
            {"weight": np.ones(8)},
            TypeError,
            "`weight` has T = float64, but `x` has T = float32",
        ),
        (
            {"x": np.ones((2, 8), "int32")},
            TypeError,
            "`x`: expected float32 or float64, got int32",
        ),
        ({"weight": ramp(16)[::2]}, BufferError, "`weight`: expected a contiguous"),
        ({"weight": [1.0] * 8}, TypeError, "`weight`: expected an array"),
        ({"weight": None}, TypeError, "`weight`: expected an array"),
        ({"weight": np.ma.masked_equal(ramp(8), 1)}, Exception, "`weight`: "),
    ],
)
def test_a_refusal_names_the_parameter_writes_nothing_and_keeps_nothing(
    change, kind, message
):
    arguments = {
        "x": ramp(2, 8),
        "weight": ramp(8),
        "out": np.full((2, 8), 7, "float32"),
    } | change
    before = [sys.getrefcount(arguments[name]) for name in ("x", "out")]
    refused(kind, "cannot call rms_norm: " + message, probe.rms_norm, **arguments)
    assert (arguments["out"] == 7).all()
    assert [sys.getrefcount(arguments[name]) for name in ("x", "out")] == before
    probe.rms_norm(ramp(2, 8), ramp(8), out=arguments["out"])


@pytest.mark.parametrize(
    "out",
    [
        read_only(ramp(2, 4)),
        ramp(4, 2).T,
        ramp(2, 8)[:, ::2],
        np.ones((2, 4)),
        [[0.0] * 4] * 2,
    ],
    ids=["read-only", "transposed", "strided", "float64", "list"],
)
def test_an_unsuitable_output_is_never_told_to_be_copied(out):
    before = np.array(out)
    with pytest.raises((BufferError, TypeError), match="`out`") as caught:
        probe.rms_norm(ramp(2, 4), ramp(4), out=out)
    assert not any(
        word in str(caught.value) for word in ("copy", "convert", "field", "Buffer")
    )
    np.testing.assert_array_equal(out, before)


def test_a_written_array_may_overlap_no_other_even_one_that_is_copied():
    x, weight = ramp(4, 4), ramp(4)
    message = "`out` is written, and shares memory with `x`"
    for source in (x, x.T, x[::-1]):
        refused(BufferError, message, probe.rms_norm, source, weight, out=x)
    refused(BufferError, "with `weight`", probe.rms_norm, ramp(4, 4), x[3], out=x)
    refused(BufferError, "`velocity` is written", probe.sgd_step, x, x, ramp(4, 4), 0.1)
    np.testing.assert_array_equal(x, ramp(4, 4))
    probe.rms_norm(x[:2], x[0], out=x[2:])


def test_memory_that_rust_holds_is_refused_by_name():
    x = ramp(2, 4)
    held = probe.hold(x)
    refused(BufferError, "`out`: ", probe.rms_norm, ramp(2, 4), ramp(4), out=x)
    np.testing.assert_array_equal(x, ramp(2, 4))
    del held
    probe.rms_norm(ramp(2, 4), ramp(4), out=x)


def test_a_call_from_c_takes_claims_too():
    library, out = ctypes.CDLL(naming.LIBRARY), ramp(2, 4)
    library.probe_last_error.restype = ctypes.c_char_p

    def call(*arrays):
        capsules = [array.__dlpack__(max_version=(1, 0)) for array in arrays]
        x, weight, out = (ctypes.byref(capi.peek(c).tensor) for c in capsules)
        status = library.probe_rms_norm(x, weight, ctypes.c_double(0), out)
        return status and library.probe_last_error().decode()

    held = probe.hold(out)
    assert "`out`: expected memory that nothing else" in call(ramp(2, 4), ramp(4), out)
    assert call(out, ramp(4), ramp(2, 4)) == 0
    del held
    held = probe.hold_mut(out)
    assert "`x`: expected memory that Rust is not" in call(out, ramp(4), ramp(2, 4))
    np.testing.assert_array_equal(out, ramp(2, 4))
    del held
    assert call(ramp(2, 4), ramp(4), out) == 0
    probe.hold_mut(out)


def test_a_capsule_can_be_used_again_after_a_refusal_but_not_after_a_run():
    capsule = ramp(2, 4).__dlpack__(max_version=(1, 0))
    refused(ValueError, "`weight` has d = 3", probe.rms_norm, capsule, ramp(3))
    refused(BufferError, "`weight`", probe.rms_norm, capsule, ramp(8)[::2])
    assert probe.rms_norm(capsule, ramp(4)).shape == (2, 4)
    refused(BufferError, "already used", probe.rms_norm, capsule, ramp(4))


def test_a_producers_own_exception_keeps_its_text_and_gets_a_note():
    class Broken:
        def __dlpack__(self, **_):
            raise RuntimeError("its own")

    with pytest.raises(RuntimeError) as caught:
        probe.rms_norm(ramp(4), Broken())
    assert str(caught.value) == "its own"
    assert caught.value.__notes__ == ["cannot call rms_norm: `weight`"]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("float64", "float32", "float64"),
        ("float32", "float64", "float32"),
        ("int16", "float64", "float64"),
        ("uint8", "int64", "int16"),
        ("uint8", "float16", "float32"),
        (list, "float64", "float64"),
        (list, list, "float32"),
    ],
)
def test_arrays_that_can_be_cast_take_the_first_listed_dtype_that_suits_all(
    a, b, expected
):
    a, b = ([1.0, 2.0] if kind is list else np.array([1, 2], kind) for kind in (a, b))
    total = probe.add_any(a, b)
    assert (total.dtype, total.tolist()) == (expected, [2, 4])


def test_a_tensor_that_cannot_be_cast_decides_first():
    out = np.empty(2)
    assert probe.add_any(ramp(2), [1, 2], out=out).tolist() == [1, 3]
    narrow = np.ones(2, "int16")
    refused(TypeError, "`a`: ", probe.add_any, ramp(2), [1, 2], out=narrow)
    refused(
        ValueError,
        "`b`: expected integers that int16",
        probe.add_any,
        [1, 2],
        [1, 2**20],
        out=narrow,
    )
    refused(
        TypeError,
        "`b`: expected int16 or float32 or float64, got complex128",
        probe.add_any,
        [1],
        [1j],
    )
    assert narrow.all()


def test_a_derived_type_keeps_its_own_names_order_and_check():
    x = np.arange(6).reshape(3, 2)
    out = probe.by_columns(x)
    assert (out.tolist(), out.dtype, out.flags.f_contiguous) == (
        x.tolist(),
        "int32",
        True,
    )
    assert probe.by_columns(x.astype("int32")).tolist() == x.tolist()
    refused(ValueError, "`x`: it is wider than it is tall", probe.by_columns, x.T)


def test_an_error_is_a_value_error_an_exception_passes_and_a_panic_is_caught():
    with pytest.raises(ValueError, match=r"^k = 5 is more than the 4 values of a row$"):
        probe.top_k(ramp(4), 5)
    x = ramp(2)
    refused(KeyError, "its own", probe.ends_badly, x, "exception")
    refused(BaseException, "it panicked", probe.ends_badly, x, "panic")
    assert probe.rms_norm(ramp(2), ramp(2), out=x) is x


def test_the_gil_is_released_while_it_runs():
    other = threading.Thread(target=probe.meet, args=(ramp(1),))
    other.start()
    probe.meet(ramp(1))
    other.join()


def test_results_become_arrays_inside_tuples_and_options():
    others = ramp(2)
    x, (same, number), words = probe.many_results(
        others, np.arange(2, dtype="int32"), **{"in": 3}
    )
    assert (type(x), x.dtype, x.tolist()) == (np.ndarray, "int32", [0, 1])
    assert (address(same), number, words) == (address(others), 3, ["a"])
    x, _, words = probe.many_results(others, words=["b", "c"], **{"in": 3})
    assert (x, words) == (None, ["b", "c"])


def test_a_caller_with_no_framework_gets_numpy():
    x = array.array("f", [3, 4])
    assert type(probe.rms_norm(x, memoryview(x))) is np.ndarray


def test_a_device_slice_takes_host_memory():
    assert probe.anywhere(ramp(3)).tolist() == [0, 0, 0]


def test_a_declared_module_exports_it_both_ways():
    assert probe.declared.total([[1, 2], [3, 4]]) == 10
    assert probe.declared.add_any([1], [2]).tolist() == [3]


def test_non_maximum_suppression_returns_as_many_as_the_data_decides():
    boxes = np.array([[0, 0, 2, 2], [0, 0, 2, 2.1], [5, 5, 6, 6]], "float32")
    scores = np.array([0.5, 0.9, 0.7], "float32")
    assert probe.nms(boxes, scores, 0.5).tolist() == [1, 2]
    assert probe.nms(boxes, scores, 0.99).tolist() == [1, 2, 0]
    assert probe.nms(boxes[:0], scores[:0], 0.5).shape == (0,)
    refused(
        ValueError,
        "`scores` has n = 2, but `boxes` has n = 3",
        probe.nms,
        boxes,
        scores[:2],
        0.5,
    )


def test_a_resize_takes_a_size_pair_and_a_string():
    image = np.arange(48, dtype="uint8").reshape(4, 4, 3)
    np.testing.assert_array_equal(probe.resize(image, (2, 4)), image[::2])
    np.testing.assert_array_equal(
        probe.resize(image, [2, 2], "centre"), image[1::2, 1::2]
    )
    refused(ValueError, 'unknown rounding "é"', probe.resize, image, (2, 2), "é")
    out = np.empty((2, 3, 3), "uint8")
    refused(
        ValueError,
        "`out` has size = [2, 3], but `size` is [2, 2]",
        probe.resize,
        image,
        (2, 2),
        out=out,
    )


def test_methods_are_bound_too():
    rng = np.random.default_rng(0)
    points, queries = rng.normal(size=(20, 3)), rng.normal(size=(5, 3))
    index = probe.Neighbours(points[:15])
    assert index.add(points[15:].tolist()).shape == (20, 3)
    assert len(index) == 20
    expected = np.linalg.norm(queries[:, None] - points, axis=-1).argsort()
    np.testing.assert_array_equal(index.query(queries, k=4), expected[:, :4])
    np.testing.assert_array_equal(
        index.query(queries.astype("float32")), expected[:, :1]
    )
    assert probe.Neighbours.distance(ramp(2) * 3, ramp(2) * 7) == 4
    refused(ValueError, "expected points of 3 coordinates", index.query, ramp(1, 2))
    refused(ValueError, "cannot call query: `queries`", index.query, ramp(3))
    assert "queries: T[m, d]" in probe.Neighbours.query.__doc__
