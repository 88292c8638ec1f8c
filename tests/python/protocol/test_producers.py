"""Producers with odd headers and odd manners."""

import ctypes
import gc
import weakref

import numpy as np
import probe
import pytest
from support import capi, naming, routes
from support.capi import Handmade
from support.counting import address, alive, ramp, tensor

header_route = pytest.mark.parametrize(
    "route", [routes.itself, routes.versioned_capsule, routes.Tabled]
)
both_kinds = pytest.mark.parametrize(
    ("route", "version"),
    [
        (routes.itself, (1, 0)),
        (routes.versioned_capsule, (1, 0)),
        (routes.Tabled, (1, 0)),
        (routes.Old, None),
        (routes.legacy_capsule, None),
    ],
)

ACCEPTED = {
    "null strides": ({"shape": [2, 3]}, [2, 3], [0, 1, 2, 3, 4, 5]),
    "byte offset": ({"shape": [2], "byte_offset": 12}, [2], [3, 4]),
    "unit axes": (
        {"shape": [1, 1, 4, 4], "strides": [1, 1, 4, 1]},
        [1, 1, 4, 4],
        [*range(16)],
    ),
    "empty": (
        {"shape": [2, 0, 3], "strides": [-5, 2**62, 7], "data": None},
        [2, 0, 3],
        [],
    ),
    "rank 0": ({"shape": None, "byte_offset": 20}, [], [5]),
}

MALFORMED = {
    "null data": ({"shape": [3], "data": None}, "null `data`"),
    "null data with an offset": (
        {"shape": [3], "data": None, "byte_offset": 64},
        "null `data`",
    ),
    "null shape": ({"shape": None, "ndim": 2}, "null `shape`"),
    "negative rank": ({"shape": [3], "ndim": -1}, "got -1"),
    "negative size": ({"shape": [2, -3]}, "got -3"),
    "sizes overflow": ({"shape": [2**40, 2**40]}, "overflow"),
    "strides overflow": ({"shape": [3], "strides": [2**62]}, "overflow"),
    "offset overflows": ({"shape": [3], "byte_offset": 2**64 - 4}, "overflow"),
    "no bits": ({"shape": [3], "bits": 0}, "0 bits"),
    "no lanes": ({"shape": [3], "lanes": 0}, "0 lanes"),
}


@both_kinds
@pytest.mark.parametrize("case", ACCEPTED)
def test_an_unusual_header_is_adopted(route, version, case):
    header, shape, values = ACCEPTED[case]
    producer = Handmade(version=version, **header)
    seen = probe.read_dense(route(producer))
    assert (seen.shape, seen.data) == (shape, np.float32(values).tobytes())
    assert not values or seen.address == producer.header.tensor.address
    assert producer.deleted == 1


@both_kinds
@pytest.mark.parametrize("case", MALFORMED)
def test_a_malformed_header_is_refused_and_deleted(route, version, case):
    header, text = MALFORMED[case]
    producer = Handmade(version=version, **header)
    with pytest.raises(BufferError, match=f"expected.*{text}"):
        probe.describe(route(producer))
    assert producer.deleted == 1


@both_kinds
@pytest.mark.parametrize("rank", [65, 2**31 - 1])
def test_a_rank_past_the_limit_is_refused_before_the_shape_is_read(
    route, version, rank
):
    producer = Handmade([1], version=version, ndim=rank)
    with pytest.raises(ValueError, match=f"at most 64 axes, got {rank}"):
        probe.describe(route(producer))
    assert producer.deleted == 1


@header_route
def test_major_version_2_is_deleted_and_nothing_else_is_read(route):
    producer = Handmade([3], version=(2, 0))
    ctypes.memset(
        ctypes.byref(producer.header.tensor), 0x01, ctypes.sizeof(capi.DLTensor)
    )
    with pytest.raises(BufferError, match=r"version 1\.x, got 2\.0"):
        probe.describe(route(producer))
    assert producer.deleted == 1


@header_route
def test_minor_version_99_is_accepted(route):
    producer = Handmade([3], version=(1, 99))
    assert probe.floats(route(producer)) == [0, 1, 2]
    assert producer.deleted == 1


@both_kinds
def test_a_null_deleter_is_not_called_nor_passed_on(route, version):
    producer = Handmade([3], version=version, deleter=False)
    header = capi.peek(routes.versioned_capsule(probe.give(route(producer))))
    assert header.tensor.floats(3) == [0, 1, 2]
    assert header.deleter


@both_kinds
@pytest.mark.parametrize(
    ("field", "attribute", "name", "exception"),
    [
        ("device_type", "device", "device99:0", BufferError),
        ("code", "dtype", "code99_32", TypeError),
    ],
)
def test_an_unknown_code_is_carried_or_refused_by_name(
    route, version, field, attribute, name, exception
):
    carried, refused = (Handmade([3], version=version, **{field: 99}) for _ in range(2))
    result = probe.give(route(carried))
    assert getattr(result, attribute) == name
    assert getattr(capi.peek(routes.versioned_capsule(result)).tensor, field) == 99
    del result
    assert carried.deleted == 1

    with pytest.raises(exception, match=name):
        probe.floats(route(refused))
    # A refused capsule stays unused, so its tensor is still the producer's.
    assert refused.deleted == (
        route not in (routes.versioned_capsule, routes.legacy_capsule)
    )


def test_device_memory_is_not_read():
    with pytest.raises(BufferError, match="expected host memory, got cuda:1.*CPU"):
        probe.floats(Handmade([3], data=256, device_type=capi.CUDA, device_id=1))


@both_kinds
def test_the_producers_header_is_not_read_again(route, version):
    producer = Handmade([2, 3], [3, 1], version=version)
    held = probe.hold(route(producer))
    theirs = producer.header.tensor
    theirs.shape[0], theirs.strides[0], theirs.ndim, theirs.data = 9, 9, 1, None
    ours = held.header()
    assert (ours.shape, ours.strides, ours.address) == (
        [2, 3],
        [3, 1],
        producer.address,
    )
    assert producer.deleted == 0
    held.release()
    assert producer.deleted == 1


@pytest.mark.parametrize("route", [routes.versioned_capsule, routes.legacy_capsule])
def test_a_capsule_cannot_be_used_twice(route):
    capsule = route(tensor(3))
    assert probe.floats(capsule) == [0, 1, 2]
    assert alive() == 0
    with pytest.raises(BufferError, match="already used.*new one"):
        probe.floats(capsule)


@pytest.mark.parametrize("route", [routes.versioned_capsule, routes.legacy_capsule])
def test_a_capsule_that_is_never_used_frees_its_tensor(route):
    capsule = route(tensor(3))
    with pytest.raises(TypeError):
        probe.mirror_negative(capsule)
    assert alive() == 1
    del capsule
    assert alive() == 0


def test_a_capsule_of_something_else_is_no_array():
    with pytest.raises(TypeError, match="expected an array"):
        probe.describe(type(tensor(1)).__dlpack_c_exchange_api__)


def producer_of(method):
    return type("Producer", (), {"__dlpack__": method})()


def test_the_producer_is_asked_once_for_the_newest_version():
    calls = []

    def method(_, **keywords):
        calls.append(keywords)
        return ramp(3).__dlpack__(**keywords)

    assert probe.floats(producer_of(method)) == [0, 1, 2]
    assert calls == [{"stream": None, "max_version": (1, 4)}]


def test_a_producer_without_keywords_is_retried():
    assert probe.floats(producer_of(lambda _: ramp(3).__dlpack__())) == [0, 1, 2]


def test_a_failed_retry_does_not_hide_the_first_error():
    def method(_, stream=None):
        raise RuntimeError("the second")

    with pytest.raises(RuntimeError, match="the second") as caught:
        probe.describe(producer_of(method))
    assert isinstance(caught.value.__context__, TypeError)
    assert "max_version" in str(caught.value.__context__)


def test_an_error_that_is_raised_again_is_not_its_own_context():
    error = TypeError("no such keyword")

    class Stubborn:
        def __dlpack__(self, **_):
            raise error

    with pytest.raises(TypeError) as raised:
        probe.describe(Stubborn())
    assert naming.message(raised.value, "x") == "no such keyword"
    assert (raised.value is error) == naming.SINCE_0_29
    assert error.__context__ is None


class Copying(routes.Modern):
    """Answers with a copy, as a producer may when `copy` is `None`."""

    def __dlpack__(self, **keywords):
        return super().__dlpack__(**keywords, copy=True)


@pytest.mark.parametrize("make", [ramp, tensor])
def test_a_copy_that_was_not_asked_for_is_not_written_to(make):
    x = Copying(make(3))
    assert probe.floats(x) == [0, 1, 2]
    with pytest.raises(BufferError, match="read-only"):
        probe.fill(x, 7)


def test_a_copy_in_a_bare_capsule_is_writable():
    capsule = ramp(3).__dlpack__(max_version=(1, 0), copy=True)
    assert np.from_dlpack(probe.increment(capsule)).tolist() == [1, 2, 3]


class Refusal(TypeError):
    pass


@pytest.mark.parametrize("kind", [KeyError, BufferError, Refusal, KeyboardInterrupt])
def test_a_producers_own_exception_passes_through(kind):
    raised = []

    def method(_, **keywords):
        raised.append(kind("mine"))
        raise raised[-1]

    with pytest.raises(kind) as caught:
        probe.describe(producer_of(method))
    assert raised == [caught.value]


def test_a_producer_must_return_a_capsule():
    with pytest.raises(BufferError, match="to return a DLPack capsule, got int"):
        probe.describe(producer_of(lambda _, **keywords: 3))


def test_an_override_in_a_numpy_subclass_is_called():
    other = ramp(2)

    class Redirected(np.ndarray):
        def __dlpack__(self, **keywords):
            return other.__dlpack__(**keywords)

    assert probe.describe(ramp(5).view(Redirected)).address == address(other)


def test_an_import_keeps_the_producer_as_well_as_its_capsule():
    producer = routes.Modern(ramp(3))
    watched, held = weakref.ref(producer), probe.hold(producer)
    del producer
    assert watched() is not None
    held.release()
    assert watched() is None


@pytest.mark.parametrize(
    ("majors", "is_used"), [([1], True), ([2, 1], True), ([2], False)]
)
def test_only_an_exchange_table_of_our_major_version_is_used(majors, is_used):
    by_table, by_method = ramp(2), ramp(3)
    namespace = capi.with_table(routes.from_python, *majors)
    namespace.update(
        array=by_table, __dlpack__=lambda _, **keywords: by_method.__dlpack__()
    )
    seen = probe.describe(type("Producer", (), namespace)())
    assert seen.address == address(by_table if is_used else by_method)


@pytest.mark.parametrize(
    ("status", "text"), [(-1, "gave no reason"), (0, "null pointer")]
)
def test_an_exchange_table_that_gives_nothing(status, text):
    with pytest.raises(BufferError, match=text):
        probe.describe(type("Producer", (), capi.with_table(lambda *_: status))())


def test_short_lived_classes_are_not_mistaken_for_each_other():
    for index in range(100):
        base = [routes.Tabled, routes.Modern, bytearray][index % 3]
        x = type("Passing", (base,), {})(np.uint8([index]))
        assert probe.read(x).data == bytes([index])
        del x
        gc.collect(0)
