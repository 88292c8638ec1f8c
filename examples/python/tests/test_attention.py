import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention

from dlpack_example import attention


def inputs(batch, dtype=torch.float32):
    generator = torch.Generator().manual_seed(0)
    shapes = [(5, 8), (7, 8), (7, 3)]
    tensors = [
        torch.randn(*batch, *shape, generator=generator).to(dtype) for shape in shapes
    ]
    return *tensors, torch.rand(5, 7, generator=generator) < 0.6


def reference(query, key, value, mask):
    wide = (x.double() for x in (query, key, value))
    return scaled_dot_product_attention(*wide, mask).to(query.dtype)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
@pytest.mark.parametrize("batch", [(), (2,), (2, 3), (0, 3)])
def test_it_equals_pytorchs(dtype, batch):
    query, key, value, mask = inputs(batch, dtype)
    mask[0] = False
    torch.testing.assert_close(
        attention(query, key, value), reference(query, key, value, None)
    )
    torch.testing.assert_close(
        attention(query, key, value, mask), reference(query, key, value, mask)
    )


def test_heads_that_are_split_by_a_transpose_fill_out():
    query, key, value, mask = inputs((2, 3))
    split = [
        x.transpose(1, 2).contiguous().transpose(1, 2) for x in (query, key, value)
    ]
    out = torch.full((2, 3, 5, 3), torch.nan)
    assert attention(*split, mask=mask, out=out) is out
    torch.testing.assert_close(out, reference(query, key, value, mask))


def test_a_mismatch_names_both_tensors():
    query, key, value, mask = inputs((2,))
    with pytest.raises(ValueError, match="`value` has s = 6, but `key` has s = 7"):
        attention(query, key, value[:, :6])
    with pytest.raises(ValueError, match="`mask` has l = 7, but `query` has l = 5"):
        attention(query, key, value, mask.T)
    with pytest.raises(
        TypeError, match="`key` has T = bfloat16, but `query` has T = float32"
    ):
        attention(query, key.bfloat16(), value)
