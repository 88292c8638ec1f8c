"""`cast` against NumPy's `astype`, and what it takes besides arrays."""

import collections
import ctypes
import decimal
import fractions
import functools
import pickle
import random
import warnings

import ml_dtypes
import numpy as np
import probe
import pytest
from support import routes, samples
from support.counting import address
from support.process import PRELUDE, exits_cleanly
from support.views import random_view

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
COMPLEX = ["complex64", "complex128"]
LADDER = [["bool"], INTEGERS, FLOATS + samples.FLOAT8, [*COMPLEX, "complex32"]]
STEP = {name: step for step, names in enumerate(LADDER) for name in names}
TARGETS = ["bool", *INTEGERS, *FLOATS, *COMPLEX, "float8_e4m3fn"]


def dtype_of(name):
    return np.dtype(getattr(ml_dtypes, name, name))


def astype(array, name):
    """ml_dtypes cannot convert between all of its own types, but each widens exactly."""
    with np.errstate(all="ignore"):
        if array.dtype.name == "complex32":
            parts = np.ascontiguousarray(array).view(np.float16).astype(np.float32)
            array = parts.view(np.complex64).reshape(array.shape)
        elif array.dtype.name in samples.FLOAT8 and array.dtype.name != name:
            array = array.astype(np.float32)
        return array.astype(dtype_of(name))


@functools.cache
def edge_values(name):
    """Every value of a narrow dtype. Of a wide one, the limits, the ties, and random bits."""
    dtype, rng = dtype_of(name), np.random.default_rng(0)
    if name == "bool":
        return np.array([False, True])
    if dtype.itemsize <= 2:
        return np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}").view(dtype)
    if name in LADDER[3]:
        parts = edge_values(f"float{dtype.itemsize * 4}")
        return np.stack([parts, rng.permutation(parts)], axis=1).view(dtype).ravel()
    noise = np.frombuffer(rng.bytes(4096 * dtype.itemsize), dtype)
    if name in INTEGERS:
        # A bit below the last place of a float, and one more, make a tie and break it.
        sums = [2**k + (2**k >> p) for k in range(65) for p in (8, 11, 24, 53, 99)]
        near = [sign * n + d for n in sums for sign in (1, -1) for d in (-1, 0, 1)]
        info = np.iinfo(dtype)
        edges = np.array([n for n in near if info.min <= n <= info.max], dtype)
        return np.concatenate([edges, noise])
    with np.errstate(all="ignore"):
        narrow = [np.unique(astype(edge_values(x), name)) for x in FLOATS[:2]]
        ties = np.concatenate([*((x[1:] + x[:-1]) / 2 for x in narrow), [65520]])
        limits = [np.finfo(x) for x in ("float32", name)]
        limits = [x for i in limits for x in (i.max, i.tiny, i.smallest_subnormal)]
        edges = np.concatenate([ties, limits, [0, np.inf, np.nan]]).astype(dtype)
        edges = [edges, np.nextafter(edges, np.inf), np.nextafter(edges, -np.inf)]
    return np.concatenate([*edges, -edges[0], noise])


def assert_same(got, expected):
    """Bit for bit, except that a NaN may be any NaN."""
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    got, expected = (np.ascontiguousarray(x).ravel() for x in (got, expected))
    if got.dtype.kind == "c":
        got, expected = (x.view(x.real.dtype) for x in (got, expected))
    bits = f"u{got.itemsize}"
    with np.errstate(all="ignore"):
        both_nan = (got != got) & (expected != expected)  # noqa: PLR0124
    wrong = (got.view(bits) != expected.view(bits)) & ~both_nan
    assert not wrong.any(), (got[wrong][:5], expected[wrong][:5])


def misaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    copy[...] = array.ravel()
    return copy.reshape(array.shape)


def random_layout(rng, values):
    shape = [rng.choice([1, 2, 3, 5, 9, 70]) for _ in range(rng.randrange(4))]
    picks = np.random.default_rng(rng.randrange(1 << 32)).integers(
        len(values), size=shape
    )
    base = np.asarray(values[picks])
    return random_view(
        rng,
        misaligned(base) if rng.random() < 0.3 else base,
        permute=np.transpose,
        broadcast=np.broadcast_to,
        steps=[1, 2, 3, -1, -2],
    )[0]


@pytest.mark.parametrize("source", STEP)
def test_every_pair_of_dtypes_casts_as_astype_does(source):
    rng = random.Random(source)
    for target in TARGETS:
        values = edge_values(source)
        is_closed = target in ("bool", "float8_e4m3fn") and source != target
        if STEP[source] > STEP[target] or is_closed:
            with pytest.raises(TypeError, match=f"expected {target}.*got {source}"):
                probe.cast(values, target)
            continue
        if source in INTEGERS and target in INTEGERS:
            info, exact = np.iinfo(target), values.astype(object)
            fits = (info.min <= exact) & (exact <= info.max)
            values, misfits = values[fits], np.sort(values[~fits])
            below, above = misfits[misfits < 0], misfits[misfits > 0]
            for misfit in [*below[:1], *below[-1:], *above[:1], *above[-1:]]:
                x = np.insert(values[:200], rng.randrange(100), misfit)
                with pytest.raises(ValueError, match=f"got the {source} {misfit}$"):
                    probe.cast(x[:: rng.choice([1, -1])], target)
        for x in [values, *(random_layout(rng, values) for _ in range(8))]:
            assert_same(probe.cast(x, target), astype(x, target))


@pytest.mark.parametrize("route", routes.ALL)
def test_every_route_casts_and_shares_what_fits(route):
    x = np.arange(3, dtype=np.float32)
    assert_same(probe.cast(route(x), "float64"), np.arange(3.0))
    assert address(probe.cast(route(x), "float32")) == address(x)


class HasArray:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


class Index:
    def __index__(self):
        return 7


class Real:
    def __float__(self):
        return 2.5


PACKED = np.array([(1, 2), (3, 4)], dtype=[("a", "u1"), ("b", "i4")])
WHOLE = {
    "a list": [1, 2, 3],
    "nested lists": [[1, 2], (3, 4)],
    "an empty list": [],
    "empty rows": [[], []],
    "a range": range(4),
    "a deque": collections.deque([1, 2]),
    "an int": 5,
    "a bool": True,
    "bools and ints": [True, 2],
    "a NumPy scalar": np.int16(5),
    "a list of arrays": [np.arange(2), np.arange(2)],
    "bytes in an array": bytearray(b"ab"),
    "big-endian integers": np.arange(3, dtype=">i4")[::-1],
    "a big-endian buffer": (ctypes.c_int16.__ctype_be__ * 2)(1, 258),
    "an object array": np.array([1, np.int8(2), np.True_], dtype=object),
    "a packed field": PACKED["b"],
    "__array__": HasArray(np.arange(3)),
    "__index__": [Index(), 1],
    "a mask that hides nothing": [np.ma.array([1, 2])],
}
FRACTIONAL = {
    "floats": [0.1, 2, float("inf")],
    "a float": 0.1,
    "float64": np.array([0.1, 0.2]),
    "big-endian floats": np.array([[0.1, 0.2]], dtype=">f8"),
    "longdouble": np.array([0.5, 2], dtype=np.longdouble),
    "a longdouble scalar": np.longdouble(0.5),
    "fractions": [decimal.Decimal("0.5"), fractions.Fraction(1, 4), 1],
    "__float__": [Real()],
    "huge integers": [2**200, 1],
    "large integers": [2**70, 1],
}
NO_NUMBERS = {
    "str": "12",
    "list with <U3": ["1.5"],
    "list with NoneType": [1.0, None],
    "NoneType": None,
    "dict": {1: 2},
    "list with numpy.datetime64": [decimal.Decimal(1), np.datetime64("2020")],
    "numpy.ndarray with timedelta64": np.array([1], "m8[s]"),
    "list with numpy.void": [decimal.Decimal(1), np.void(b"1.5")],
    "numpy.ndarray with str": np.array(["1.5"], dtype=object),
}


@pytest.mark.parametrize("name", [*WHOLE, *FRACTIONAL])
def test_it_takes_the_numbers_that_asarray_takes(name):
    x = {**WHOLE, **FRACTIONAL}[name]
    assert_same(probe.cast(x, "float64"), np.asarray(x, np.float64))
    if name in WHOLE:
        assert_same(probe.cast(x, "int16"), np.asarray(x, np.float64).astype(np.int16))
    else:
        with pytest.raises((TypeError, ValueError), match="int16"):
            probe.cast(x, "int16")


def test_python_numbers_keep_their_step_and_their_value():
    assert probe.cast([2**64 - 1, 1], "uint64").tolist() == [2**64 - 1, 1]
    assert probe.cast([], "bool").shape == (0,)
    assert probe.cast([1j, decimal.Decimal(2)], "complex64").tolist() == [1j, 2]
    with pytest.raises(ValueError, match="from 0 to 255, got the int64 -1"):
        probe.cast([1, -1], "uint8")
    with pytest.raises(TypeError, match="got complex128"):
        probe.cast([1j], "float64")
    with pytest.raises(ValueError, match="inhomogeneous"):
        probe.cast([[1], [2, 3]], "float64")


@pytest.mark.parametrize("got", NO_NUMBERS)
def test_what_is_no_number_is_refused_by_name(got):
    with pytest.raises(TypeError, match=f"expected an array or numbers, got {got}"):
        probe.cast(NO_NUMBERS[got], "float64")


def test_more_objects_than_memory_can_hold_are_refused_at_once():
    script = """
        import numpy as np
        for item in (1, 1.5):
            try:
                probe.cast(np.broadcast_to(np.array(item, object), 2**55), "float64")
            except MemoryError:
                print("refused")
    """
    assert exits_cleanly(PRELUDE, script) == ["refused"] * 2


def test_a_signal_interrupts_the_walk_over_objects():
    script = """
        import _thread, functools, signal
        import numpy as np

        # A background job starts with the signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        seen = []

        # Neither method runs Python code, which would look for signals itself.
        class Interrupts:
            __float__ = staticmethod(float)
            dtype = property(functools.partial(next, iter(_thread.interrupt_main, 0)))

        class Last:
            __float__ = staticmethod(float)
            dtype = property(seen.append)

        x = np.array([Interrupts(), Last()])
        probe.cast([1], "float64")
        try:
            probe.cast(x, "float64")
        except KeyboardInterrupt:
            print(len(seen))
    """
    assert exits_cleanly(PRELUDE, script) == ["0"]


def test_a_type_without_cast_keeps_refusing():
    for x in [[1.0], 1.0, np.ones(1, ">f4"), HasArray(np.ones(1, np.float32))]:
        with pytest.raises(TypeError, match="convert it first"):
            probe.floats_copy(x)


def masked_inputs():
    x = np.ma.array([2, -500, 5], mask=[0, 1, 0])
    swapped, boxed = x.astype(">i4"), x.astype(object)
    nested = [
        [x],
        ([x.data], [x]),
        collections.deque([x]),
        [HasArray(x)],
        [memoryview(x)],
        [pickle.PickleBuffer(x)],
        pickle.PickleBuffer(swapped),
    ]
    others = [[1.0, np.ma.masked], np.array([1, np.ma.masked], dtype=object)]
    return [x, swapped, boxed, memoryview(swapped), HasArray(x), *nested, *others]


@pytest.mark.filterwarnings("ignore:.*converting a masked element")
@pytest.mark.parametrize("x", masked_inputs(), ids=lambda x: type(x).__name__)
def test_a_masked_array_is_refused_wherever_it_hides(x):
    with pytest.raises(BufferError, match="masked array"):
        probe.cast(x, "float64")


def test_a_converted_list_is_never_written():
    x = np.zeros(2)
    assert probe.cast_or_write(x) and x.tolist() == [7, 7]
    assert not probe.cast_or_write([0.0, 0.0])


def test_without_numpy_a_list_is_no_array():
    script = """
        import array, sys
        sys.modules["numpy"] = None
        import probe
        print(probe.cast_signal(array.array("h", [3])))
        try:
            probe.cast_signal([3])
        except TypeError as error:
            print("got list" in str(error))
    """
    assert exits_cleanly(script) == ["3.0", "True"]


def outcome(function, x, case):
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            return function(x, case)
    except (TypeError, ValueError, OverflowError, BufferError):
        return None


@pytest.mark.parametrize(
    "case", ["float64[_]", "float32[..]", "int32[_]", "uint64[..]"]
)
def test_a_port_takes_what_rust_numpys_array_like_took(case):
    is_integer = "int" in case
    # rust-numpy would read the packed field through a misaligned pointer.
    same = [x for name, x in WHOLE.items() if name != "a packed field"]
    same += [] if "int32" in case else [[2**63, 1]]
    same += [np.arange(6, dtype=dtype)[::-2] for dtype in INTEGERS]
    same += [] if is_integer else FRACTIONAL.values()
    taken = [x for x in same if outcome(probe.array_like, x, case) is not None]
    assert len(taken) > len(same) // 2
    for x in taken:
        assert_same(
            probe.ported_array_like(x, case), outcome(probe.array_like, x, case)
        )

    # It also took these, and gave values that the caller never passed.
    lossy = [np.ma.array([1, 2], mask=[0, 1]).astype(case.split("[")[0])]
    lossy += [np.array([1 + 2j]), np.array(["1"]), np.array([1], "m8[s]")]
    lossy += [np.array([1.5]), np.array([-(2**40)])] if is_integer else [[1.0, None]]
    for x in lossy:
        assert outcome(probe.array_like, x, case) is not None, x
        assert outcome(probe.ported_array_like, x, case) is None, x
