"""Random views of an array, and what every route must make of them."""

import numpy as np
import probe
import pytest

DTYPES = [
    "uint8",
    "int16",
    "float16",
    "float32",
    "int64",
    "float64",
    "complex64",
    "complex128",
]


def random_base(rng):
    shape = [rng.choice([1, 2, 3, 4, 5, 9]) for _ in range(rng.randrange(5))]
    dtype = rng.choice([*DTYPES, "float32", "float32"])
    return np.arange(1, 1 + np.prod(shape, dtype=int)).astype(dtype).reshape(shape)


def random_view(rng, array, *, permute, broadcast, steps):
    """Slices, transposes, broadcasts or empties `array` a few times. Gives the view, and what was done."""
    done = set()
    for _ in range(rng.randrange(4)):
        kinds = ["sliced", "transposed", "new axis", "broadcast", "indexed", "empty"]
        (kind,) = rng.choices(kinds, [8, 5, 2, 2, 2, 1]) if array.ndim else ["new axis"]
        axis = rng.randrange(max(array.ndim, 1))
        before = (slice(None),) * axis
        if kind == "sliced":
            step = rng.choice(steps)
            start = rng.choice([None, rng.randrange(max(array.shape[axis], 1))])
            array = array[(*before, slice(start, None, step))]
            kind = "reversed" if step < 0 else kind
        elif kind == "transposed":
            array = permute(array, rng.sample(range(array.ndim), array.ndim))
        elif kind == "new axis":
            array = array[(*before, None)]
        elif kind == "broadcast":
            array = broadcast(array, (rng.randint(1, 3), *array.shape))
        elif kind == "indexed" and array.shape[axis]:
            array = array[(*before, rng.randrange(array.shape[axis]), ...)]
        else:
            array, kind = array[(*before, slice(0, 0))], "empty"
        done.add(kind)
    return array, done


def check_reading(source, expected, address):
    """`source()` offers the memory of `expected`, the framework's own view of it as a NumPy array."""
    facts = (list(expected.shape), expected.dtype.name, expected.tobytes())
    is_contiguous = expected.flags.c_contiguous

    def check(seen, shares):
        assert (seen.shape, seen.dtype, seen.data) == facts
        assert expected.size == 0 or (seen.address == address) == shares

    check(probe.read(source()), shares=True)
    check(probe.read_copy(source()), shares=is_contiguous)
    if is_contiguous:
        check(probe.read_dense(source()), shares=True)
    else:
        with pytest.raises(BufferError, match="pass a contiguous copy"):
            probe.read_dense(source())

    back = np.from_dlpack(probe.identity(source()))
    assert (list(back.shape), back.dtype.name, back.tobytes()) == facts
    assert expected.size == 0 or back.ctypes.data == address

    if expected.dtype == np.float32:
        seen_at, values = probe.read_view(source())
        assert values == expected.ravel().tolist()
        assert expected.size == 0 or seen_at == address


def check_writing(source, view, base):
    """Rust writes exactly the elements of `view`, a float32 view of `base`, or refuses with a reason."""
    places = np.zeros(view.shape, int) + (view.ctypes.data - base.ctypes.data)
    for index, stride in zip(
        np.indices(view.shape, sparse=True), view.strides, strict=True
    ):
        places = places + index * stride
    places = places.ravel() // 4
    overlaps = len(set(places)) < view.size
    has_gaps = view.size and np.ptp(places) >= view.size
    is_refused = overlaps or not view.flags.writeable

    def check(write, values, is_refused):
        expected = base.ravel().copy()
        if is_refused:
            with pytest.raises(BufferError, match="overlap|read-only|gaps"):
                write()
        else:
            write()
            expected[places] = values
        assert base.ravel().tolist() == expected.tolist()

    base[...] = -7
    check(lambda: probe.fill(source(), -1), -1, is_refused or has_gaps)
    check(lambda: probe.fill_view(source()), np.arange(view.size), is_refused)
