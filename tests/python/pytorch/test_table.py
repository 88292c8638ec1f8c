"""PyTorch's exchange table gives the header that its `__dlpack__` does."""

import random

import probe
import pytest
import torch
from support import routes, views

DTYPES = sorted(
    {d for d in vars(torch).values() if isinstance(d, torch.dtype)}, key=str
)


def header(x):
    seen = probe.describe(x)
    names = ["address", "shape", "strides", "dtype", "device", "read_only"]
    return {name: getattr(seen, name) for name in names}


def test_random_views_have_one_header():
    for seed in range(500):
        rng = random.Random(seed)
        view, _ = views.random_view(
            rng,
            torch.tensor(views.random_base(rng)),
            permute=torch.permute,
            broadcast=torch.broadcast_to,
            steps=[1, 2, 3],
        )
        assert header(view) == header(routes.Modern(view)), f"seed {seed}"


@pytest.mark.parametrize(
    "x",
    [
        torch.tensor(1.0),
        torch.zeros(4)[4:],
        torch.zeros(0, 2**40),
        torch.zeros([1] * 64),
        torch.zeros([2] * 9).permute(*range(8, -1, -1)),
        torch.zeros(1).expand(2**31, 2**31),
        torch.zeros(3).as_strided((1, 3), (2**60, 1)),
    ],
    ids=lambda x: str(x.ndim),
)
def test_an_extreme_layout_has_one_header(x):
    assert header(x) == header(routes.Modern(x))


def test_each_dtype_has_one_header_or_is_refused_both_ways():
    def outcome(x):
        try:
            return header(x)
        except (BufferError, RuntimeError):
            return None

    accepted = 0
    for dtype in DTYPES:
        x = torch.zeros(2, 16, dtype=torch.uint8).view(dtype)
        assert outcome(x) == outcome(routes.Modern(x)), dtype
        accepted += outcome(x) is not None
    assert accepted >= 15
