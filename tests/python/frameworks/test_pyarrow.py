"""What only PyArrow does."""

import probe
import pyarrow as pa
import pytest
from support.counting import owned, ramp


def test_an_array_is_shared_read_only_from_its_offset():
    array = pa.array([1, 2, 3, 4], pa.float32())[1:]
    assert probe.typed(array) == (array.buffers()[1].address + 4, [2, 3, 4])
    with pytest.raises(BufferError, match="read-only"):
        probe.fill(array, 0)


def test_an_array_shares_a_vector():
    tensor, address = owned(ramp(3), read_only=True)
    array = pa.Array.from_dlpack(tensor)
    assert (array.buffers()[1].address, array.to_pylist()) == (address, [0, 1, 2])


@pytest.mark.parametrize("values", [[1.0, None], [True], ["text"]])
def test_its_refusal_passes_through_and_is_not_retried(values):
    with pytest.raises(pa.ArrowTypeError) as caught:
        probe.describe(pa.array(values))
    assert caught.value.__context__ is None
