"""A `Tensor` as Python code uses an array: sizes, items, numbers, pickles."""

import copy
import inspect
import operator
import pickle
import subprocess
import sys

import numpy as np
import probe
import pytest
import twin
from support import capi
from support.counting import address, alive, owned, ramp, tensor
from support.process import exits_cleanly

BASE = ramp(3, 4)
VIEWS = {
    "contiguous": BASE,
    "transposed": BASE.T,
    "gaps": BASE[1:, ::2],
    "reversed": BASE[::-1, ::-1],
    "broadcast": np.broadcast_to(BASE[0], (2, 4)),
    "vector": BASE[1],
    "scalar": BASE[1, 2, ...],
    "empty": BASE[:0],
}
every_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)

READERS = {
    "numpy": lambda x: x.numpy(),
    "asarray": np.asarray,
    "tolist": lambda x: x.tolist(),
    "tobytes": lambda x: x.tobytes(),
    "index": lambda x: x[0],
    "assign": lambda x: operator.setitem(x, 0, 1),
    "iter": iter,
    "in": lambda x: 0 in x,
    "int": int,
    "float": float,
    "complex": complex,
    "pickle": pickle.dumps,
    "copy": copy.copy,
}
every_reader = pytest.mark.parametrize("read", READERS.values(), ids=READERS)


def number(value, dtype, shape=()):
    return owned(np.full(shape, value, dtype))[0]


@pytest.fixture
def on_device():
    """Reading its address would crash."""
    producer = capi.Handmade([1], device_type=capi.CUDA, data=4096)
    yield lambda: probe.give(producer)


def packed(count):
    return probe.export(bytes(8), "float4_e2m1fn", ([count], [1], 0))[0]


@every_view
@pytest.mark.parametrize("read_only", [False, True])
def test_its_attributes_are_numpys(view, read_only):
    x, _ = owned(view, BASE, read_only=read_only)
    for name in ("shape", "ndim", "size", "nbytes"):
        assert getattr(x, name) == getattr(view, name)
    assert x.strides == (view.strides if view.size else x.numpy().strides)
    assert x.read_only is read_only
    assert (x.tolist(), x.tobytes()) == (view.tolist(), view.tobytes())


def test_its_dtype_is_exactly_a_str():
    assert type(tensor(2).dtype) is str


@every_view
@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("method", ["numpy", "to_numpy", "__array__"])
def test_its_array_shares_the_memory(view, read_only, method):
    x, at = owned(view, BASE, read_only=read_only)
    array = getattr(x, method)()
    del x
    assert (type(array), array.tolist(), alive()) == (np.ndarray, view.tolist(), 1)
    assert array.flags.writeable is not read_only
    assert address(array) == at or not view.size


def test_array_converts_and_copies_only_when_asked():
    x, at = owned(ramp(3))
    assert address(x.__array__(np.float32, copy=False)) == at
    assert address(x.__array__(copy=True)) != at
    assert x.__array__(np.int8).dtype == np.int8
    with pytest.raises(ValueError, match="copy"):
        x.__array__(np.int8, copy=False)


@every_view
def test_it_has_a_length_and_items_unless_it_has_no_axes(view):
    x, _ = owned(view, BASE)
    if not view.ndim:
        for use in (len, iter):
            with pytest.raises(TypeError):
                use(x)
        assert x[()] == view[()]
        return
    assert len(x) == len(view)
    assert [row.tolist() for row in x] == view.tolist()
    assert [row.tolist() for row in reversed(x)] == view.tolist()[::-1]
    assert (6 in x) == (6 in view)


def test_an_index_is_numpys_and_a_slice_shares():
    x, at = owned(BASE)
    for index in [-1, (1, 2), np.s_[::-1, None], [2, 0], BASE > 5, ...]:
        assert np.array_equal(x[index], BASE[index])
    with pytest.raises(IndexError):
        x[-4]
    row = x[1]
    del x
    assert (address(row), alive()) == (at + 16, 1)


def test_only_a_writable_one_is_assigned_to():
    x, constant = tensor(3), tensor(3, read_only=True)
    x[1:] = 7
    assert probe.floats(x) == [0, 7, 7]
    for target in (constant, constant[:], constant.numpy()):
        with pytest.raises(ValueError, match="read-only"):
            target[0] = 7


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", [(), (1,), (1, 1)])
@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (False, "bool"),
        (True, "bool"),
        (55, "uint8"),
        (0, "int32"),
        (2**64 - 1, "uint64"),
        (-2.5, "float16"),
        (-0.0, "float64"),
    ],
)
def test_one_element_is_a_number(value, dtype, shape):
    for kind in (bool, int, float, complex):
        got = kind(number(value, dtype, shape))
        assert (type(got), got) == (kind, kind(value))


def test_a_number_that_does_not_convert_raises_as_python_does():
    assert complex(number(1 + 2j, "complex64")) == 1 + 2j
    with pytest.raises(TypeError, match="complex"):
        float(number(1 + 2j, "complex64"))
    with pytest.raises(ValueError, match="NaN"):
        int(number(np.nan, "float32"))


@pytest.mark.parametrize("shape", [(0,), (2,), (2, 0)])
def test_any_other_count_is_no_number_and_is_true_with_a_warning(shape):
    # As bytes these are the digits "55", which `int` would parse.
    x = number(ord("5"), "uint8", shape)
    for kind in (int, float, complex):
        with pytest.raises(TypeError, match=f"one element, got {x.size} elements"):
            kind(x)
    with pytest.warns(RuntimeWarning, match="is not None") as warnings:
        assert x
    assert warnings[0].filename == __file__
    assert x.numpy().any() == (x.size > 0)


def test_it_is_still_bytes_and_still_hashed_by_identity():
    x = number(3, "uint8")
    assert bytes(x) == bytearray(x) == b"\3"
    assert {x: "found"}[x] == "found"
    assert x != number(3, "uint8")


@every_view
@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_it_pickles_as_an_array(view, protocol):
    array = pickle.loads(pickle.dumps(owned(view, BASE)[0], protocol))
    assert (type(array), array.dtype, alive()) == (np.ndarray, view.dtype, 0)
    assert np.array_equal(array, view)


def test_a_process_without_the_module_loads_its_pickle():
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).tolist())"
    data = pickle.dumps(tensor(2, read_only=True))
    output = subprocess.check_output([sys.executable, "-I", "-c", script], input=data)
    assert output.strip() == b"[0.0, 1.0]"


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
@pytest.mark.parametrize("read_only", [False, True])
def test_a_copy_is_a_writable_array_of_its_own(duplicate, read_only):
    x = tensor(3, read_only=read_only)
    array = duplicate(x)
    array[0] = 9
    assert (type(array), array.tolist()) == (np.ndarray, [9, 1, 2])
    assert x.tolist() == [0, 1, 2]


@every_reader
def test_device_memory_is_never_read(on_device, read):
    with pytest.raises(TypeError, match=r"got cuda:0.*`from_dlpack`"):
        read(on_device())


@every_reader
def test_a_packed_dtype_is_never_read(read):
    with pytest.raises(TypeError, match="packed float4_e2m1fn"):
        read(packed(1))


def test_what_numpy_cannot_read_still_describes_itself(on_device):
    x, nibbles = on_device(), packed(5)
    assert (len(x), x.ndim, x.size, x.strides, x.nbytes) == (1, 1, 1, (4,), 4)
    assert (len(nibbles), nibbles.nbytes, hasattr(nibbles, "strides")) == (5, 3, False)
    for unreadable in (x, packed(1)):
        assert not hasattr(unreadable, "__array_interface__")
        assert not np.iterable(unreadable)
        assert "shape" in dict(inspect.getmembers(unreadable))
        with pytest.warns(RuntimeWarning, match="counts as true"):
            assert unreadable


@pytest.mark.parametrize(
    ("package", "dtype"), [("numpy", "float16"), ("ml_dtypes", "bfloat16")]
)
def test_a_missing_package_is_named(package, dtype):
    lines = exits_cleanly(f"""
        import sys, warnings
        sys.modules[{package!r}] = None
        import probe
        x, _ = probe.export(bytes(2), {dtype!r}, ([1], [1], 0))
        assert (len(x), x.nbytes, hasattr(x, "__array_interface__")) == (1, 2, False)
        with warnings.catch_warnings(record=True) as caught:
            assert x
        print(caught[0].message)
        try:
            x.tolist()
        except TypeError as error:
            print(error)
    """)
    assert [f"install `{package}`" in line for line in lines] == [True, True]


def test_a_module_exports_its_own_class():
    assert type(tensor(2)) is probe.Tensor is probe.mylib.Tensor
    assert not isinstance(tensor(2), twin.Tensor)
