"""What only NumPy 1 does."""

import probe
import pytest
from support import capi, routes
from support.counting import address, ramp


def test_its_capsule_has_null_strides():
    x = ramp(2, 3)
    assert not capi.peek(x.__dlpack__()).tensor.strides
    seen = probe.read(routes.Modern(x))
    assert (seen.address, seen.data) == (address(x), x.tobytes())


def test_a_read_only_array_is_shared_though_its_dlpack_refuses():
    x = ramp(3)
    x.flags.writeable = False
    with pytest.raises(BufferError):
        x.__dlpack__()
    assert probe.read(x).address == address(x)
    with pytest.raises(BufferError, match="read-only"):
        probe.fill(x, 0)
