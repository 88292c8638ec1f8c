"""The quick ways for plain NumPy arrays, against the general ones that a subclass takes."""

import gc
import random
import weakref

import numpy as np
import probe
import pytest
from support import naming
from support.counting import address, alive, owned, ramp
from support.process import PRELUDE, exits_cleanly


class Subclass(np.ndarray):
    pass


# Each function with the shapes of its arguments, its numbers, and the shapes of its outputs.
def calls(b, d, k):
    return [
        (probe.rms_norm, [(*b, d), (d,)], [], {"out": (*b, d)}),
        (probe.add_any, [(d,), (d,)], [], {"out": (d,)}),
        (probe.swiglu, [(*b, 2 * d)], [], {"out": (*b, d)}),
        (probe.sgd_step, [(*b, d)] * 3, [0.5], {}),
        (probe.top_k, [(*b, d)], [k], {"values": (*b, k), "indices": (*b, k)}),
        (probe.nms, [(d, 4), (d,)], [0.5], {}),
        (probe.resize, [(k, d, 3)], [(d, k)], {"out": (d, k, 3)}),
        (probe.seen_sizes, [(*b, d + 1, (d + 1) // 2), (k, max(d - 1, 0))], [], {}),
    ]


def draw_array(seeded, shape, dtype, earlier):
    """Mostly what fits, and sometimes one of the ways to be unusual or wrong."""
    fault = seeded.randrange(48)
    if fault == 0 and earlier:
        return seeded.choice(earlier)
    shape = {1: (*shape, 1), 2: shape[1:], 3: (*shape[:-1], shape[-1] + 1)}.get(
        fault, shape
    )
    dtype = np.dtype(seeded.choice(["int16", "float64"]) if fault == 4 else dtype)
    count = int(np.prod(shape))
    skipped = 1 if fault == 5 else 0
    x = np.zeros(count * dtype.itemsize + skipped, np.uint8)[skipped:].view(dtype)
    x[:] = [seeded.randrange(1, 9) for _ in range(count)]
    x = x.reshape(shape[::-1]).T if fault == 6 else x.reshape(shape)
    x.flags.writeable = fault != 7
    return x


def outcome(seed, kind):
    seeded = random.Random(seed)
    batch = [seeded.randint(1, 3) for _ in range(seeded.choice([0, 1, 2, 9]))]
    batch = batch if len(batch) < 9 else [1] * 9
    d, k = seeded.choice([0, 1, 2, 3, 3, 4]), seeded.randint(1, 3)
    function, inputs, numbers, outputs = seeded.choice(calls(batch, d, k))
    dtype = seeded.choice(["float32", "float32", "float64"])
    dtype = "uint8" if function in (probe.resize, probe.seen_sizes) else dtype
    arrays, given = [], {}
    for shape in inputs:
        arrays.append(draw_array(seeded, shape, dtype, arrays))
    for name, shape in outputs.items():
        if seeded.random() < 0.4:
            own = "int32" if name == "indices" else dtype
            given[name] = draw_array(seeded, shape, own, arrays)
    try:
        keywords = {name: x.view(kind) for name, x in given.items()}
        result = function(*(x.view(kind) for x in arrays), *numbers, **keywords)
    except (TypeError, ValueError, BufferError) as error:
        result = type(error), str(error).split("the address")[0]
    parts = result if isinstance(result, tuple) else (result,)
    is_numpys = any(isinstance(x, np.ndarray) and x.flags.owndata for x in parts)
    seen = [
        (x.dtype, x.shape, x.tobytes()) if isinstance(x, np.ndarray) else x
        for x in (*parts, *arrays, *given.values())
    ]
    return seen, is_numpys


def test_a_call_on_plain_arrays_does_and_refuses_what_any_other_does():
    quick = refused = 0
    for seed in range(2000):
        (seen, is_numpys), (expected, _) = (
            outcome(seed, kind) for kind in (np.ndarray, Subclass)
        )
        assert seen == expected, seed
        quick += is_numpys
        refused += isinstance(seen[0], type)
    assert quick > 300 and refused > 300, (quick, refused)


@pytest.mark.parametrize("shape", [(), (3,), (2, 1, 3), (1,) * 9 + (2,)])
@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "float16", "complex64"])
def test_a_usual_result_is_the_array_that_a_tensor_gives(shape, dtype):
    x, before = ramp(*shape).astype(dtype), alive()
    owned(x, to="Numpy")  # The first result loads NumPy's ABI.
    (quick, first), general = owned(x, to="Numpy"), owned(x)[0].numpy()
    assert type(quick.base) is not type(general.base)
    assert (address(quick), quick.tolist()) == (first, x.tolist())
    for attribute in ["dtype", "shape", "strides", "flags"]:
        assert getattr(quick, attribute) == getattr(general, attribute)
    view = quick[...]
    del quick, general
    assert alive() == before + 1
    del view
    assert alive() == before


def test_a_usual_result_can_be_made_read_only_and_writable_again():
    x, first = owned(ramp(2, 3), to="Numpy")
    x.flags.writeable = False
    x.flags.writeable = True
    with memoryview(x.base) as memory:
        assert (memory.nbytes, memory.readonly) == (24, False)
        assert address(np.frombuffer(memory, np.uint8)) == first


def test_the_drop_of_a_usual_result_keeps_a_pending_exception():
    class Noisy:
        def __del__(self):
            gc.collect()

    before = alive()
    with pytest.raises(ZeroDivisionError):
        [owned(ramp(2), to="Numpy", keep=Noisy())[0], 1 / 0]
    assert alive() == before


@pytest.mark.parametrize("kind", [np.ndarray, Subclass])
def test_an_output_that_python_has_been_shown_is_not_lent_again(kind):
    x, held = ramp(2).view(kind), []
    probe.describe(x)  # The first import loads NumPy's ABI.
    with pytest.raises(ValueError, match="expected a tensor for `out`"):
        probe.output_before_run(x, lambda out: held.append(probe.hold(out)))
    assert held[0].floats() == [0, 0]


def test_no_array_is_freed_between_reading_another_and_claiming_it():
    x = ramp(2, 3)

    def make():
        first = ramp(5, 7)
        # This frees the memory that holds the shape of `x`.
        weakref.finalize(first, setattr, x, "shape", (6,))
        return first

    probe.describe(x)
    assert probe.room_used_twice(make, x).shape == (2, 3)
    assert x.shape == (6,)


@pytest.mark.parametrize("size", [3, 1 << 10, 1 << 18, (1 << 18) + 1])
def test_a_new_output_is_zeroed_in_memory_that_was_used_before(size):
    x = ramp(size)
    probe.describe(x)
    for _ in range(3):
        np.ones(size, np.float32)
        out = probe.left_as_it_is(x)
        assert (out.shape, out.any()) == ((size,), False)
        out.fill(1)
        del out


def test_python_exits_while_daemon_threads_allocate_outputs():
    script = f"""
        import time

        def call():
            while True:
                # With PyO3 0.28 any `detach` can abort here, as the safety page says.
                probe.left_as_it_is(x) if {naming.SINCE_0_29} else time.sleep(1)

        x = ramp(1024)
        probe.describe(x)
        for _ in range(4):
            threading.Thread(target=call, daemon=True).start()
        time.sleep(0.05)
    """
    for _ in range(5):
        assert exits_cleanly(PRELUDE, script) == []
