"""Arrays that break other libraries, on every route."""

import numpy as np
import probe
import pytest
from numpy.lib.stride_tricks import as_strided
from support import routes
from support.counting import address, ramp

every_route = pytest.mark.parametrize("route", routes.ALL)


@every_route
@pytest.mark.parametrize(
    "x",
    [
        ramp(4, 4)[None],
        as_strided(ramp(16), (1, 1, 4, 4), (4, 4, 16, 4)),
        ramp(4, 1)[:, ::-1],
    ],
    ids=["new axis", "odd strides", "reversed"],
)
def test_axes_of_size_one_have_no_say_in_contiguity(route, x):
    seen = probe.read_dense(route(x))
    assert (seen.address, seen.shape, seen.data) == (
        address(x),
        list(x.shape),
        x.tobytes(),
    )


@every_route
@pytest.mark.parametrize(
    "x",
    [ramp(2, 3).T, ramp(6)[::2], ramp(6)[::-1]],
    ids=["transposed", "stepped", "reversed"],
)
def test_a_strided_array_needs_copy_or_strides(route, x):
    with pytest.raises(BufferError, match="pass a contiguous copy"):
        probe.floats(route(x))
    assert probe.floats_copy(route(x)) == x.ravel().tolist()
    seen = probe.read(route(x))
    assert (seen.address, seen.data) == (address(x), x.tobytes())


@pytest.mark.parametrize("route", routes.WRITABLE)
@pytest.mark.parametrize("strides", [(0, 4), (4, 4)], ids=["broadcast", "windows"])
def test_overlapping_elements_are_not_mutable_though_flagged_writable(route, strides):
    x = as_strided(ramp(4), (2, 3), strides)
    assert not probe.describe(route(x)).read_only
    with pytest.raises(BufferError, match="overlap"):
        probe.fill(route(x), 9)
    with pytest.raises(BufferError, match="overlap"):
        probe.fill_view(route(x))
    assert probe.read(route(x)).data == x.tobytes()


@every_route
def test_floats_at_an_odd_address_are_refused_or_copied(route):
    x = np.frombuffer(bytearray(b"\0" + ramp(3).tobytes()), np.float32, offset=1)
    assert address(x) % 2 == 1
    with pytest.raises(BufferError, match="aligned to 4 bytes.*copy the tensor"):
        probe.floats(route(x))
    assert probe.floats_copy(route(x)) == [0, 1, 2]
    assert probe.read_copy(route(x)).address % 256 == 0


@every_route
def test_bytes_that_are_no_bools_pass_only_unchecked(route):
    x = np.uint8([0, 1, 2, 255]).view(bool)
    with pytest.raises(ValueError, match="0 or 1, got a byte of 255.*`x != 0`"):
        probe.bools(route(x))
    assert probe.unchecked_bools(route(x)) == [False, True, True, True]
    assert probe.bools(route(x[:2])) == [False, True]


@pytest.mark.parametrize("route", routes.WRITABLE)
def test_a_copy_too_large_to_allocate_is_a_memory_error(route):
    x = np.broadcast_to(np.float32(1), (2**30, 2**30))
    with pytest.raises(MemoryError, match="more than can be allocated"):
        probe.floats_copy(route(x))


@every_route
def test_the_highest_rank(route):
    x = ramp(2, 3).reshape((2, *[1] * 62, 3))
    back = np.from_dlpack(probe.identity(route(x)))
    assert (address(back), back.shape) == (address(x), x.shape)
