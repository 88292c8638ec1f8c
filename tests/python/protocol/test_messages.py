"""A Python caller hears only of what it can do, and doing that gives the right result."""

import ctypes
import re

import numpy as np
import probe
import pytest
from support import routes
from support.counting import ramp

RUST = re.compile(
    r"data field|`copy`|::|Buffer|UncheckedBool|ndarray view|the type|feature"
)
LOSES_WRITES = re.compile(r"copy|convert|astype|asarray|move ")


def remedy(function, *arguments):
    with pytest.raises((TypeError, BufferError, ValueError)) as refusal:
        function(*arguments)
    # PyO3 0.28 puts the argument's name first.
    prefix = r"^(argument '\w+': )?cannot import [^:]*: "
    message = re.sub(prefix, "", str(refusal.value))
    assert not RUST.search(message), message
    return message.rpartition(": ")[2]


def misaligned():
    return np.zeros(13, np.uint8)[1:].view(np.float32)


BAD_OUTPUTS = {
    "strided": (lambda: ramp(6)[::2], "allocate a contiguous array"),
    "reversed": (lambda: ramp(3)[::-1], "allocate a contiguous array"),
    "float64": (lambda: np.zeros(3), "allocate it as float32"),
    "misaligned": (misaligned, "allocate an array of its own"),
    "read-only": (lambda: np.frombuffer(bytes(12), "f4"), "allocate a writable array"),
    "legacy": (lambda: routes.Old(ramp(3)), "allocate a writable array"),
    "big-endian": (lambda: np.zeros(3, ">f4"), "allocate the array with that dtype"),
    "foreign buffer": ((ctypes.c_float.__ctype_be__ * 3), "allocate an array"),
    "list": (lambda: [0.0] * 3, "allocate an array"),
}


@pytest.mark.parametrize("name", BAD_OUTPUTS)
def test_an_output_is_told_to_be_allocated_and_never_copied(name):
    make, expected = BAD_OUTPUTS[name]
    said = remedy(probe.negate, ramp(3), make())
    assert said.startswith(expected) and not LOSES_WRITES.search(said), said
    out = np.zeros(3, np.float32)
    assert probe.negate(ramp(3), out) is out
    assert out.tolist() == (-ramp(3)).tolist()


def test_an_output_that_overlaps_is_not_told_to_be_copied():
    x, y = ramp(3), np.zeros(3, np.float32)
    for call in [probe.negate, probe.swap]:
        assert remedy(call, x, x).startswith("pass arrays that do not overlap")
    probe.swap(x, y)
    assert y.tolist() == ramp(3).tolist()


BAD_INPUTS = {
    "a column": (ramp(3, 2)[:, 0], "pass a contiguous copy", np.ascontiguousarray),
    "float64": (np.arange(3.0), "convert it to float32 first", np.float32),
    "misaligned": (misaligned(), "copy the tensor", np.copy),
    "a list": (
        [np.float32(2)],
        "convert it first, as with `numpy.asarray`",
        np.asarray,
    ),
}


@pytest.mark.parametrize("name", BAD_INPUTS)
def test_an_input_is_told_what_python_can_do(name):
    x, expected, follow = BAD_INPUTS[name]
    assert remedy(probe.dot, x, x) == expected
    assert probe.dot(follow(x), follow(x)) == np.dot(x, x)


def test_an_invalid_bool_is_told_to_compare():
    x = np.array([0, 2], np.uint8).view(bool)
    assert remedy(probe.bools, x) == "convert with `x != 0`"
    assert probe.bools(x != 0) == [False, True]


def test_an_enum_gives_the_reason_of_the_variant_whose_dtype_matched():
    with pytest.raises(ValueError, match=r"expected float32\[_\]") as refusal:
        probe.which_variant(ramp(2, 2))
    assert not re.search("float64|int32|convert", str(refusal.value))
    assert probe.which_variant(ramp(2, 2).ravel()) == ("copied", 4)

    # One of its variants writes, so a conversion may lose that.
    with pytest.raises(
        TypeError, match="float32, float64 or int32, got int8.*allocate"
    ):
        probe.which_variant(np.zeros(2, np.int8))
    assert remedy(probe.which_variant, np.arange(4.0)[::2]) == "pass a contiguous copy"
    assert remedy(probe.which_variant, np.arange(4, dtype="i4")[::2]).startswith(
        "allocate"
    )
