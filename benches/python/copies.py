"""Prints the tables of strided copies.

Run it with a Python that has NumPy and PyTorch.
"""

from types import ModuleType
from typing import Any

import numpy as np
import torch
from timing import build, medians


def print_copies(module: ModuleType) -> None:
    """Each route allocates its result. PyTorch has no negative strides, so it skips one case."""
    torch.set_num_threads(1)
    seeded = np.random.default_rng(0)
    matrix = seeded.random((2048, 2048), np.float32)
    frame = seeded.integers(0, 256, (1080, 1920, 3), np.uint8)
    cases: list[tuple[str, Any, Any, Any]] = [
        ("`f32` 2048×2048, transposed", module.packing.pack_f32, matrix, matrix.T),
        (
            "`u8` 1080×1920×3, to channels first",
            module.packing.pack_u8,
            frame,
            frame.transpose(2, 0, 1),
        ),
        (
            "`u8` 1080×1920×3, channels reversed",
            module.packing.pack_u8,
            frame,
            frame[..., ::-1],
        ),
    ]
    print(
        "| `copy`, in ms | ours | NumPy | PyTorch | plain copy | ÷ faster peer | target | ÷ plain |"
    )
    print("| --- | --- | --- | --- | --- | --- | --- | --- |")
    for name, pack, plain, x in cases:
        names = {"pack": pack, "plain": plain, "x": x}
        peers = ["x.copy()"]
        if min(x.strides) > 0:
            names["t"] = torch.from_numpy(x)
            peers.append("t.contiguous()")
        for statement in ["pack(x)", *peers]:
            packed = np.from_dlpack(eval(statement, names))
            assert packed.flags.c_contiguous and np.array_equal(packed, x), statement
        times = medians(["pack(x)", *peers, "plain.copy()"], names, count=31, calls=3)
        cells = [
            f"{times[key] / 1e6:.2f}" if key in times else "none"
            for key in ["pack(x)", "x.copy()", "t.contiguous()", "plain.copy()"]
        ]
        ours, best = times["pack(x)"], min(times[peer] for peer in peers)
        ratios = f"{ours / best:.2f} | 0.50 | {ours / times['plain.copy()']:.2f}"
        print(f"| {name} | {' | '.join(cells)} | {ratios} |")


if __name__ == "__main__":
    print_copies(build())
