"""The `Tensor` object: `__dlpack__`, the buffer protocol and the exchange table."""

import ctypes
import hashlib
import io

import numpy as np
import probe
import pytest
from support import capi, routes
from support.counting import address, alive, owned, ramp, tensor
from support.process import PRELUDE, exits_cleanly

BASE = ramp(3, 4)
VIEWS = {
    "contiguous": BASE,
    "transposed": BASE.T,
    "gaps": BASE[1:, ::2],
    "reversed": BASE[::-1, ::-1],
    "scalar": BASE[1, 2, ...],
    "empty": BASE[:0],
}
every_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)


def test_attributes():
    x = tensor(2, 3)
    assert (x.shape, x.dtype, x.device) == ((2, 3), "float32", "cpu")
    assert x.__dlpack_device__() == (capi.CPU, 0)
    assert repr(x) == "Tensor(shape=(2, 3), dtype=float32, device=cpu, read_only=False)"
    assert repr(tensor(read_only=True)).endswith(
        "(), dtype=float32, device=cpu, read_only=True)"
    )
    with pytest.raises(TypeError):
        type(x)()


@every_view
@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(
    "take", [np.from_dlpack, np.asarray, lambda x: probe.give(x, "Numpy")]
)
def test_numpy_shares_every_layout(view, read_only, take):
    x, at = owned(view, BASE, read_only=read_only)
    array = take(x)
    del x
    assert alive() == 1
    assert (array.shape, array.dtype, array.tolist()) == (
        view.shape,
        view.dtype,
        view.tolist(),
    )
    if view.size:
        assert (address(array), array.flags.writeable) == (at, not read_only)
    del array
    assert alive() == 0


def test_a_read_only_array_cannot_be_made_writable():
    array = tensor(3, read_only=True, to="Numpy")
    with pytest.raises(ValueError, match="WRITEABLE"):
        array.flags.writeable = True


def test_it_is_exported_many_times_and_freed_with_the_last():
    x = tensor(3)
    arrays = [np.from_dlpack(x), np.asarray(x), np.from_dlpack(x)]
    del x
    arrays[0][1] = 9
    while arrays:
        assert alive() == 1
        assert arrays.pop().tolist() == [0, 9, 2]
    assert alive() == 0


@pytest.mark.parametrize(
    ("max_version", "name"),
    [
        (None, capi.LEGACY),
        ((0, 8), capi.LEGACY),
        ((1, 0), capi.VERSIONED),
        ((1, 99), capi.VERSIONED),
        ((2, 0), capi.VERSIONED),
    ],
)
def test_max_version_picks_the_capsule(max_version, name):
    x, at = owned(BASE[1:], BASE)
    capsule = x.__dlpack__(max_version=max_version)
    assert capi.name_of(capsule) == name
    header = capi.peek(capsule)
    seen = header.tensor
    assert (seen.data, seen.byte_offset) == (at, 0)
    assert (seen.shape[: seen.ndim], seen.strides[: seen.ndim]) == ([2, 4], [4, 1])
    assert (seen.code, seen.bits, seen.lanes) == capi.FLOAT32
    assert name == capi.LEGACY or (header.major, header.minor, header.flags) == (
        1,
        4,
        0,
    )


def test_an_empty_tensor_has_null_data():
    assert capi.peek(tensor(2, 0, 3).__dlpack__()).tensor.data is None


def test_read_only_data_needs_a_versioned_capsule_or_a_copy():
    x, at = owned(ramp(3), read_only=True)
    assert capi.peek(routes.versioned_capsule(x)).flags == capi.READ_ONLY
    with pytest.raises(BufferError, match=r"read-only.*__dlpack__\(copy=True\)"):
        x.__dlpack__()
    copy = capi.peek(x.__dlpack__(copy=True))
    assert copy.tensor.address != at
    assert copy.tensor.floats(3) == [0, 1, 2]


@every_view
def test_copy_true_gives_a_writable_aligned_copy(view):
    x, at = owned(view, BASE, read_only=True)
    assert (
        capi.peek(x.__dlpack__(max_version=(1, 0), copy=True)).flags == capi.IS_COPIED
    )
    copy = np.from_dlpack(x, copy=True)
    del x
    assert alive() == 0
    assert copy.tolist() == view.tolist()
    if view.size:
        assert copy.flags.writeable
        assert address(copy) != at
        assert address(copy) % 256 == 0


def test_copy_false_shares():
    x, at = owned(ramp(3))
    assert address(np.from_dlpack(x, copy=False, device="cpu")) == at


def test_a_copy_does_not_read_what_rust_is_writing():
    x = tensor(3)
    held = probe.hold_mut(x)
    with pytest.raises(BufferError, match="borrowed mutably"):
        x.__dlpack__(copy=True)
    held.release()


@pytest.mark.parametrize(
    "keywords", [{"stream": None}, {"stream": -1}, {"dl_device": (1, 0)}]
)
def test_keywords_that_suit_the_host(keywords):
    x, at = owned(ramp(3))
    assert capi.peek(x.__dlpack__(**keywords)).tensor.address == at


@pytest.mark.parametrize(
    ("keywords", "exception", "text"),
    [
        ({"stream": 0}, BufferError, "stream"),
        ({"stream": 1}, BufferError, "stream"),
        (
            {"dl_device": (capi.CUDA, 0)},
            BufferError,
            "`dl_device` to be cpu.*got cuda:0",
        ),
        ({"dl_device": (capi.CUDA, 0), "copy": True}, BufferError, "cuda:0"),
        ({"max_version": 1}, TypeError, "max_version"),
        ({"copy": "yes"}, TypeError, "copy"),
        ({"order": "C"}, TypeError, "order"),
    ],
)
def test_keywords_that_do_not(keywords, exception, text):
    x = tensor(3)
    with pytest.raises(exception, match=text):
        x.__dlpack__(**keywords)
    assert probe.floats(x) == [0, 1, 2]


def test_the_end_of_a_long_chain_on_a_device_is_asked_for_another_stream():
    script = """
        ROCM = 10
        x = probe.give(capi.Handmade([3], device_type=ROCM))
        for _ in range(100_000):
            x = probe.give(x)
        try:
            x.__dlpack__(stream=77, max_version=(1, 0))
        except BufferError as error:
            print("nothing can make it wait" in str(error))
    """
    assert exits_cleanly(PRELUDE, script) == ["True"]


def test_the_keywords_are_not_positional():
    with pytest.raises(TypeError, match="positional"):
        tensor(3).__dlpack__(None)


def test_inline_data_is_right_after_its_struct_has_moved():
    arrays = [np.from_dlpack(x) for x in probe.inline(100)]
    assert [x.tolist() for x in arrays] == [
        (ramp(2, 3) + first).tolist() for first in range(100)
    ]


def test_a_result_that_cannot_be_exported_raises_and_is_dropped():
    with pytest.raises(ValueError, match=r"cannot export TooShort: .*length 6.*got 5"):
        probe.too_short()
    assert alive() == 0


def test_a_plain_buffer_is_a_result():
    assert memoryview(probe.ramp(3)).tolist() == [0, 1, 2]


@every_view
def test_the_buffer_protocol_describes_the_layout(view):
    with memoryview(owned(view, BASE)[0]) as buffer:
        assert (buffer.format, buffer.shape, buffer.nbytes) == (
            "f",
            view.shape,
            view.nbytes,
        )
        assert buffer.tobytes() == view.tobytes()
        assert alive() == 1
    assert alive() == 0


def test_a_consumer_of_plain_bytes_gets_only_contiguous_ones():
    assert hashlib.sha256(tensor(3, 4)).digest() == hashlib.sha256(BASE).digest()
    with pytest.raises(BufferError, match="contiguous"):
        hashlib.sha256(owned(BASE.T, BASE)[0])


def test_a_consumer_that_writes_gets_only_writable_bytes():
    writable, read_only = tensor(2), tensor(2, read_only=True)
    io.BytesIO(bytes(8)).readinto(writable)
    with pytest.raises(TypeError, match="read-write"):
        io.BytesIO(bytes(8)).readinto(read_only)
    assert (probe.floats(writable), probe.floats(read_only)) == ([0, 0], [0, 1])


def test_a_dtype_that_numpy_lacks_is_refused_by_name():
    x, _ = owned(np.uint16([1]), dtype="bfloat16")
    with pytest.raises(BufferError, match="bfloat16.*from_dlpack"):
        memoryview(x)
    with pytest.raises(TypeError, match="NumPy.*float8_e4m3x2"):
        owned(np.uint16([1]), dtype="float8_e4m3x2", to="Numpy")


@pytest.mark.parametrize("read_only", [False, True])
def test_the_exchange_table_exports_and_imports(read_only):
    x, at = owned(ramp(3), read_only=read_only)
    table, out = capi.table_of(x), ctypes.c_void_p()
    assert (table.major, table.minor, table.previous) == (1, 4, None)
    assert table.from_python(x, out) == 0
    del x
    header = capi.Versioned.from_address(out.value)
    assert (header.tensor.address, header.flags) == (at, read_only * capi.READ_ONLY)

    back = capi.to_python(table, out)
    assert (probe.describe(back).address, probe.describe(back).read_only) == (
        at,
        read_only,
    )
    assert alive() == 1
    del back
    assert alive() == 0


def test_the_exchange_table_refuses_bad_input():
    table, producer = capi.table_of(tensor(1)), capi.Handmade([-1])
    with pytest.raises(TypeError, match="Tensor"):
        table.from_python(ramp(3), ctypes.c_void_p())
    with pytest.raises(BufferError, match="got -1"):
        capi.to_python(table, ctypes.addressof(producer.header))
    assert producer.deleted == 1


def test_the_exchange_table_has_no_stream_on_the_host():
    out = ctypes.c_void_p(5)
    assert capi.table_of(tensor(1)).current_stream(capi.CPU, 0, out) == 0
    assert out.value is None


def allocate(shape, **fields):
    table, out, errors = capi.table_of(tensor(1)), ctypes.c_void_p(), []
    prototype = capi.Handmade(shape, data=None, **fields)
    set_error = capi.SetError(lambda _, kind, text: errors.append(kind))
    status = table.allocate(prototype.header.tensor, out, None, set_error)
    return capi.to_python(table, out) if status == 0 else errors


def test_the_exchange_table_allocates():
    array = np.from_dlpack(allocate([2, 3]))
    assert array.tolist() == [[0] * 3] * 2
    assert array.flags.writeable
    assert address(array) % 256 == 0
    assert allocate([2], device_type=capi.CUDA) == [b"BufferError"]
    assert allocate([-2]) == [b"BufferError"]
    assert allocate([2**60]) == [b"MemoryError"]


@pytest.mark.parametrize("route", [memoryview, routes.Modern, routes.versioned_capsule])
def test_like_gives_a_tensor_to_a_caller_with_no_framework(route):
    image = np.zeros((1, 1, 3), np.uint8)
    result = probe.mirror_negative_like(route(image))
    assert type(result) is type(tensor(1))
    assert bytes(result) == b"\xff\xff\xff"
    assert type(probe.mirror_negative_like(routes.subclass(image))) is np.ndarray


def test_python_cannot_make_an_empty_tensor_object():
    kind = type(tensor(3))
    for make in (kind, lambda: object.__new__(kind)):
        with pytest.raises(TypeError):
            make()
    # PyO3 cannot freeze a class for the stable ABI of 3.11.
    if not probe.ABI3:
        with pytest.raises(TypeError, match="immutable"):
            kind.__new__ = lambda cls: object.__new__(cls)
