"""PyTorch tensors that look plain, but whose memory does not hold their values."""

import probe
import pytest
import torch
from torch._subclasses import FakeTensorMode


@pytest.mark.parametrize("dtype", [torch.int64, torch.uint8, torch.float32])
def test_the_negative_bit_is_refused_for_every_dtype(dtype):
    with pytest.raises(BufferError, match="resolve_neg"):
        probe.read(torch._neg_view(torch.arange(3, dtype=dtype)))


@pytest.mark.filterwarnings("ignore:Accessing the data pointer")
@pytest.mark.parametrize("start", [0, 1])
def test_a_tensor_that_only_stands_for_values_is_refused(start):
    def refuse(x):
        with pytest.raises(BufferError, match="null `data`"):
            probe.read(x[start:])
        return x

    with FakeTensorMode():
        fake = torch.ones(4)
    refuse(fake)
    refuse(torch._efficientzerotensor(4))
    torch.func.functionalize(refuse)(torch.ones(4))
