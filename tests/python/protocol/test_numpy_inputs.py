"""What NumPy holds besides plain numbers: masks, dates, objects and packed records."""

import pickle
import random

import numpy as np
import probe
import pytest
from support import routes
from support.counting import address, ramp
from support.process import PRELUDE, exits_cleanly


class Child(np.ma.MaskedArray):
    pass


def hiding():
    return np.ma.array([2, -500, 5], mask=[0, 1, 0], dtype=np.float32)


@pytest.mark.parametrize("route", routes.ALL)
@pytest.mark.parametrize("kind", [np.ma.MaskedArray, Child])
def test_a_masked_array_is_refused_with_its_remedies(route, kind):
    x = hiding().view(kind)
    # Viewing it as another class of array drops the mask, as `data` does.
    if route is not routes.subclass:
        with pytest.raises(BufferError, match=r"masked array.*`filled\(\)`.*`data`"):
            probe.floats(route(x))
    assert probe.floats(route(x.filled(0))) == [2, 0, 5]
    probe.fill(x.data, 7)
    assert x.tolist() == [7, None, 7]


@pytest.mark.parametrize("route", routes.ALL)
@pytest.mark.parametrize("mask", [np.ma.nomask, [0, 0, 0]])
def test_a_masked_array_that_hides_nothing_is_shared(route, mask):
    x = np.ma.array(ramp(3), mask=mask)
    assert probe.read(route(x)).address == address(x)


def test_the_masked_constant_is_refused():
    with pytest.raises(BufferError, match="masked array"):
        probe.describe(hiding()[1])


def test_a_buffer_that_forwards_a_masked_array_is_refused():
    with pytest.raises(BufferError, match="masked array"):
        probe.floats(pickle.PickleBuffer(hiding()))
    assert probe.floats(pickle.PickleBuffer(hiding().filled(0))) == [2, 0, 5]


def test_a_capsule_of_a_masked_array_stays_unused():
    x = hiding()
    capsule = routes.versioned_capsule(x)
    with pytest.raises(BufferError, match="masked array"):
        probe.floats(capsule)
    x[1] = 3
    assert probe.floats(capsule) == [2, 3, 5]


def test_masks_are_known_whenever_their_module_is_first_imported():
    script = """
        import numpy as np
        probe.floats(ramp(3).__dlpack__())
        print("numpy.ma" in sys.modules)
        try:
            probe.floats(np.ma.masked_equal(ramp(3), 1).__dlpack__())
        except BufferError as error:
            print("masked array" in str(error))
    """
    assert exits_cleanly(PRELUDE, script) == ["False", "True"]


def test_a_subclass_that_overrides_dlpack_is_asked():
    class Doubling(np.ndarray):
        def __dlpack__(self, **keywords):
            return (np.asarray(self) * 2).__dlpack__(**keywords)

    assert probe.floats(ramp(3).view(Doubling)) == [0, 2, 4]


NO_NUMBERS = {
    "datetime64[s]": np.datetime64(7, "s"),
    "timedelta64[s]": np.timedelta64(7, "s"),
    "object": np.array([7], object),
    "datetime64[D]": np.array([7], "datetime64[D]"),
    "<U1": np.array(["7"]),
    np.dtype("f4").newbyteorder().str: np.array([7], np.dtype("f4").newbyteorder()),
}


@pytest.mark.parametrize(("name", "x"), NO_NUMBERS.items(), ids=NO_NUMBERS)
def test_a_dtype_that_is_no_number_is_named_beside_the_expected_one(name, x):
    calls = {
        probe.floats: "float32, got {}: convert it first, as with `astype`",
        probe.describe: "a dtype of numbers in the machine's byte order, got {}: convert",
        lambda x: probe.fill(x, 0): "float32, got {}: allocate the array with that",
        probe.which_variant: "float32, float64 or int32, got {}: allocate",
    }
    for call, message in calls.items():
        with pytest.raises(TypeError) as caught:
            call(x)
        assert isinstance(caught.value, BufferError)
        assert str(caught.value).startswith(f"expected {message.format(name)}")
    assert probe.floats(x.astype(np.float32)) == [7]


def test_a_record_of_objects_cannot_pass_for_a_dtype_of_ml_dtypes():
    scalar = type("uint64", (np.void,), {"__module__": "ml_dtypes"})
    x = np.array([(None,)], np.dtype((scalar, [("pointer", object)])))
    with pytest.raises(TypeError, match="expected a dtype of numbers"):
        probe.describe(x)


def test_that_exception_and_its_class_reach_another_process():
    with pytest.raises(TypeError) as caught:
        probe.floats(np.array([None]))
    script = f"""
        import pickle
        kind, error = pickle.loads({pickle.dumps((caught.type, caught.value))!r})
        print(kind.__name__, isinstance(error, kind), error)
    """
    assert exits_cleanly(script) == [f"BufferError True {caught.value}"]


def test_scalars_of_numbers_and_of_bytes_are_still_taken():
    assert probe.floats(np.float32(7)) == [7]
    assert probe.read(np.bytes_(b"ab")).data == b"ab"


def records(dtype, *shape):
    whole = np.zeros(shape, [("tag", "u1"), ("value", dtype)])
    whole["tag"], whole["value"] = 255, ramp(*shape)
    return whole


@pytest.mark.parametrize("route", [routes.itself, routes.subclass, memoryview])
def test_a_field_of_a_packed_record_is_copied_where_the_type_says_copy(route):
    for seed in range(60):
        rng = random.Random(seed)
        shape = [rng.randint(3, 5) for _ in range(rng.randint(1, 4))]
        field = records(rng.choice(["i2", "f4", "f8", "c16"]), *shape)["value"]
        steps = tuple(slice(None, None, rng.choice([1, 2, -1])) for _ in shape)
        field = field[steps].transpose(rng.sample(range(len(shape)), len(shape)))
        seen = probe.read_copy(route(field))
        assert (seen.dtype, tuple(seen.shape), seen.data) == (
            field.dtype.name,
            field.shape,
            field.tobytes(),
        ), seed


def test_without_copy_such_a_field_is_refused_with_a_remedy_that_works():
    whole = records("f4", 3)
    with pytest.raises(BufferError, match="packed record: pass a contiguous copy"):
        probe.floats(whole["value"])
    assert probe.floats(np.ascontiguousarray(whole["value"])) == [0, 1, 2]
    with pytest.raises(BufferError, match="packed record: .*assign it to the field"):
        probe.fill(whole["value"], 7)
    probe.fill(out := np.empty(3, np.float32), 7)
    whole["value"] = out
    assert whole.tolist() == [(255, 7)] * 3


def test_an_enum_copies_such_a_field_only_for_a_variant_that_says_copy():
    assert probe.which_variant(records("f4", 3)["value"]) == ("copied", 3)
    for dtype in ("f8", "i4"):
        with pytest.raises(BufferError, match="packed record"):
            probe.which_variant(records(dtype, 3)["value"])


def test_such_a_field_is_not_copied_while_rust_writes_to_its_record():
    whole = records("f4", 4)
    held = probe.hold_mut(np.frombuffer(whole.data, np.float32))
    with pytest.raises(BufferError, match="borrowed mutably"):
        probe.floats_copy(whole["value"])
    held.release()
    assert probe.floats_copy(whole["value"]) == [0, 1, 2, 3]
