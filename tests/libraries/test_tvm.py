"""The library as a TVM FFI module, from Python."""

import os

import numpy as np
import pytest
import tvm_ffi

sample = tvm_ffi.load_module(os.environ["BUILT"] + "/libsample.so")


def floats(*values):
    return np.array(values, dtype=np.float32)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ((), [11, 12]),
        ((None, None), [11, 12]),
        ((None, 1), [2, 3]),
        ((floats(100, 200),), [111, 212]),
    ],
)
def test_what_is_optional_may_be_none_or_left_off(more, expected):
    out = floats(0, 0)
    assert sample.add(floats(1, 2), out, *more) is None
    assert out.tolist() == expected


def test_the_dtype_chooses_the_instance_and_strides_are_kept():
    out = np.zeros(2, np.int32)
    sample.add(tvm_ffi.from_dlpack(np.arange(4, dtype=np.int32)[::2]), out)
    assert out.tolist() == [10, 12]


def test_tensors_are_not_copied():
    x, seen = floats(1, 2), np.zeros(3, np.uintp)
    sample.places(x, None, seen)
    assert seen.tolist() == [0, x.ctypes.data, seen.ctypes.data]


@pytest.mark.parametrize("word", ["", "short", "longer than é"])
@pytest.mark.parametrize("size", [(1, 2), [1, 2], tvm_ffi.Shape((1, 2))])
def test_scalars_arrive_and_an_err_is_a_value_error(word, size):
    with pytest.raises(ValueError) as raised:
        sample.echo(-3, 2, True, word, size, np.ones((1, 2), np.uint8))
    assert str(raised.value) == f"-3 2 true {word} [1, 2] [0, 0]"


@pytest.mark.parametrize(
    ("place", "value", "error", "text"),
    [
        (0, 1.5, TypeError, "`int`: expected an integer, got a float"),
        (0, 128, ValueError, "expected `int` to be from -128 to 127, got 128"),
        (1, None, TypeError, "`float`: expected a float, got None"),
        (1, floats(1), TypeError, "`float`: expected a float, got a tensor"),
        (2, "yes", TypeError, "`new`: expected a bool, got a string"),
        (3, print, TypeError, "`struct`: expected a string, got a value with TVM's"),
        (4, (1, 2, 3), TypeError, "expected a list of 2 integers, got a list of 3"),
        (4, (1, 2.0), TypeError, "`size`: expected integers in the list, got a float"),
        (4, (2, 1), ValueError, "`out` has size = [1, 2], but `size` is [2, 1]"),
        (5, 3, TypeError, "`out`: expected a tensor, got an integer"),
        (5, None, TypeError, "`out`: expected a tensor, got None"),
        (5, np.ones((1, 2)), TypeError, "`out`: expected uint8"),
    ],
)
def test_a_refusal_names_the_parameter_and_writes_nothing(place, value, error, text):
    out = np.ones((1, 2), np.uint8)
    arguments = [0, 0.0, True, "", (1, 2), out]
    arguments[place] = value
    with pytest.raises(error, match="^cannot call echo: ") as raised:
        sample.echo(*arguments)
    assert text in str(raised.value) and out.all()


@pytest.mark.parametrize("count", [0, 1, 5])
def test_a_wrong_count_lists_the_parameters(count):
    with pytest.raises(TypeError, match=rf"\(x, out, bias, step\).* got {count}$"):
        sample.add(*[floats(1)] * count)


def test_an_overlap_is_refused():
    x = floats(1, 2, 3)
    with pytest.raises(ValueError, match="`out` is written, and shares memory"):
        sample.add(x[:2], x[1:])


def test_a_panic_is_a_runtime_error():
    with pytest.raises(RuntimeError, match=r"^panics panicked: a\\0b$"):
        sample.panics("once")


def test_the_doc_string_has_the_comment_and_the_shapes():
    assert sample.get_function_doc("increment").splitlines() == [
        "Counts one more.",
        "",
        "Arrays:",
        "    count: int32[], written in place",
    ]
