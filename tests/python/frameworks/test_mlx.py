"""What only MLX does."""

import mlx.core as mx
import probe
from support import capi
from support.counting import ramp


def test_a_byte_offset_and_negative_strides_are_followed():
    view = mx.array(ramp(4, 4))[2:0:-1, 1:]
    mx.eval(view)
    header = capi.peek(view.__dlpack__())
    assert header.tensor.byte_offset > 0
    assert header.tensor.strides[0] < 0
    seen = probe.read(view)
    assert (seen.address, seen.data) == (
        header.tensor.address,
        ramp(4, 4)[2:0:-1, 1:].tobytes(),
    )
