"""What only OneFlow does."""

import oneflow
import pytest
from support import capi


def test_it_leaks_any_producers_tensor_that_it_refuses():
    producer = capi.Handmade([3], version=None, code=1)
    capsule = producer.__dlpack__()
    with pytest.raises(NotImplementedError):
        oneflow.from_dlpack(capsule)
    assert (capi.name_of(capsule), producer.deleted) == (capi.USED_LEGACY, 0)
