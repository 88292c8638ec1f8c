"""Arguments by every route: the same values, or the same refusal."""

import array
import ctypes
import functools
import mmap
import random
import sys
import weakref

import numpy as np
import probe
import pytest
from support import naming, routes, views
from support.counting import address, ramp

every_route = pytest.mark.parametrize("route", routes.ALL)
writable_route = pytest.mark.parametrize("route", routes.WRITABLE)


def test_random_numpy_views_agree_on_every_route():
    covered = set()
    for seed in range(400):
        rng = random.Random(seed)
        base = views.random_base(rng)
        view, done = views.random_view(
            rng,
            base,
            permute=np.transpose,
            broadcast=np.broadcast_to,
            steps=[1, 2, 3, -1, -2],
        )
        covered |= done
        for route in routes.ALL if view.flags.writeable else routes.WRITABLE:
            try:
                source = functools.partial(route, view)
                views.check_reading(source, view, address(view))
                if route in routes.WRITABLE and view.dtype == np.float32:
                    views.check_writing(source, view, base)
            except BaseException as error:
                error.add_note(
                    f"seed {seed}, route {route.__name__}, {view.shape} {view.strides}"
                )
                raise
    assert covered >= {"sliced", "transposed", "reversed", "broadcast", "empty"}


@writable_route
def test_writes_reach_the_caller(route):
    x = ramp(2, 3)
    probe.fill(route(x), 7)
    assert x.tolist() == [[7] * 3] * 2


@writable_route
def test_a_read_only_array_is_not_a_mutable_argument(route):
    x = ramp(3)
    x.flags.writeable = False
    with pytest.raises(
        BufferError, match="expected a writable tensor, got a read-only one: allocate"
    ):
        probe.fill(route(x), 7)
    assert probe.floats(route(x)) == [0, 1, 2]


@pytest.mark.parametrize("route", routes.LEGACY)
def test_a_legacy_tensor_is_not_a_mutable_argument(route):
    x = ramp(3)
    with pytest.raises(
        BufferError, match="expected a writable tensor, got a legacy one.*allocate"
    ):
        probe.fill(route(x), 7)
    assert x.tolist() == [0, 1, 2]


REFUSALS = {
    "dtype": (
        np.zeros((4, 6, 3)),
        TypeError,
        "expected uint8[height, width, 3], got float64[4, 6, 3]",
    ),
    "rank": (
        np.zeros((4, 6), "u1"),
        ValueError,
        "uint8[height, width, 3], got uint8[4, 6]",
    ),
    "shape": (
        np.zeros((4, 6, 4), "u1"),
        ValueError,
        "uint8[height, width, 3], got uint8[4, 6, 4]",
    ),
    "layout": (
        np.zeros((4, 6, 3), "u1")[:, ::2],
        BufferError,
        "pass a contiguous copy",
    ),
}


@every_route
@pytest.mark.parametrize("case", REFUSALS)
def test_a_refusal_names_the_argument_and_leaves_it_usable(route, case):
    x, exception, text = REFUSALS[case]
    argument = route(x)
    with pytest.raises(exception) as by_route:
        probe.mirror_negative(argument)
    with pytest.raises(exception) as direct:
        probe.mirror_negative(x)

    assert by_route.type is exception
    assert str(by_route.value) == str(direct.value)
    assert naming.message(by_route.value, "image").startswith(
        "cannot import Image: expected "
    )
    assert text in str(by_route.value)
    assert probe.read(argument).address == address(x)


@every_route
def test_a_failed_check_is_a_value_error_and_leaves_the_argument_usable(route):
    assert probe.probabilities(route(np.float32([0.25, 0.75]))) == 2
    argument = route(ramp(3))
    with pytest.raises(ValueError, match="the sum is 3") as raised:
        probe.probabilities(argument)
    assert "the sum is 3" in naming.message(raised.value, "weights")
    assert probe.floats(argument) == [0, 1, 2]


@pytest.mark.parametrize(
    "value", [None, 3, "text", [1.0], {}, np.ndarray, object()], ids=type
)
def test_what_is_no_array_is_a_type_error(value):
    with pytest.raises(TypeError, match=r"expected an array.*got \w+.*numpy.asarray"):
        probe.describe(value)


def test_an_enum_names_the_variant_of_that_dtype_when_none_fits():
    with pytest.raises((TypeError, ValueError), match=r"fits\n  F32: .*2\](\n[^ ]|$)"):
        probe.typed(ramp(2, 2))


@pytest.mark.parametrize(
    "route", [routes.itself, routes.Modern, routes.subclass, memoryview]
)
@pytest.mark.parametrize("dtype", [">f4", "O", "U2", "i4,i4", "longdouble"])
def test_a_numpy_dtype_that_dlpack_lacks_is_refused(route, dtype):
    with pytest.raises(BufferError):
        probe.describe(route(np.zeros(3, dtype)))


@pytest.mark.parametrize(
    "route", [routes.itself, routes.Modern, routes.subclass, memoryview]
)
def test_strides_of_part_of_an_element_are_refused(route):
    with pytest.raises(BufferError, match="stride"):
        probe.read(route(np.zeros(3, "f4,u1")["f0"]))


@pytest.mark.parametrize(
    ("make", "dtype", "shape", "read_only"),
    [
        (lambda: b"abcd", "uint8", [4], True),
        (lambda: b"", "uint8", [0], True),
        (lambda: bytearray(b"abcd"), "uint8", [4], False),
        (lambda: memoryview(b"abcdef")[::-2], "uint8", [3], True),
        (
            lambda: memoryview(bytearray(range(24))).cast("h", (3, 4)),
            "int16",
            [3, 4],
            False,
        ),
        (lambda: array.array("d", [1.5, 2.5]), "float64", [2], False),
        (
            lambda: (ctypes.c_int32 * 2 * 3)((1, 2), (3, 4), (5, 6)),
            "int32",
            [3, 2],
            False,
        ),
        (lambda: ctypes.c_float(1.5), "float32", [], False),
        (lambda: mmap.mmap(-1, 16), "uint8", [16], False),
    ],
)
def test_standard_buffers(make, dtype, shape, read_only):
    buffer = make()
    seen, expected = probe.read(buffer), np.asarray(memoryview(buffer))
    assert (seen.dtype, seen.shape, seen.data) == (dtype, shape, expected.tobytes())
    assert expected.size == 0 or seen.address == address(expected)
    assert probe.describe(buffer).read_only == read_only


def test_a_buffer_cannot_be_resized_while_rust_holds_it():
    buffer = bytearray(4)
    held = probe.hold(buffer)
    with pytest.raises(BufferError):
        buffer.extend(bytes(1000))
    held.release()
    buffer.extend(bytes(1000))


@every_route
def test_an_import_keeps_the_array_alive_and_then_lets_go(route):
    x = ramp(3).copy()
    watched, held = weakref.ref(x), probe.hold(route(x))
    del x
    assert watched() is not None
    assert held.floats() == [0, 1, 2]
    held.release()
    assert watched() is None


@every_route
def test_no_reference_leaks_on_success_or_refusal(route):
    x = ramp(3)
    before = sys.getrefcount(x), sys.getrefcount(x.base)
    for _ in range(20):
        probe.identity(route(x))
        with pytest.raises(TypeError):
            probe.mirror_negative(route(x))
    assert (sys.getrefcount(x), sys.getrefcount(x.base)) == before


def test_reshaping_the_array_does_not_change_the_import():
    x = ramp(6).copy()
    held = probe.hold(x)
    x.resize((1, 2, 3))
    assert held.header().shape == [6]


def test_another_crates_type_comes_in_as_an_arg():
    x = ramp(2, 3)
    result = probe.transpose(x)
    assert type(result) is np.ndarray
    assert result.tolist() == x.T.tolist()
    with pytest.raises(ValueError, match="expected") as raised:
        probe.transpose(ramp(3))
    assert ", got " in naming.message(raised.value, "x")


@writable_route
@pytest.mark.parametrize(
    "index", [np.s_[::-1, ::2], np.s_[1, 2, ...]], ids=["strided", "scalar"]
)
def test_ndarray_handles_are_arguments_and_results(route, index):
    x, expected = ramp(3, 4), ramp(3, 4)
    view, ones = x[index], np.ones((3, 4), np.float32)[index]
    with pytest.raises(BufferError, match="overlaps"):
        probe.add_arrays(route(view), route(view))
    result = np.from_dlpack(probe.add_arrays(route(view), route(ones)))
    probe.add_arrays(route(view), route(ones))
    expected[index] += 2
    assert x.tolist() == expected.tolist()
    assert (address(result), result.tolist()) == (address(view), view.tolist())
