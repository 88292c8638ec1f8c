"""Prints the tables of `copy` and `cast`: `copies.py [--seed N] [--each] [TABLE...]`.

Run it with a Python that has NumPy and PyTorch. Every route takes a NumPy array, and
allocates its result, on one thread. Times are that thread's processor time.
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np
import torch
from layouts import Array, filled, sweep
from timing import build, medians, print_head, print_row

# The kernels were tuned on seed 1, and never on this one.
SEED = 2
# The seconds that one comparison aims to take, and those of one route in one round.
BUDGET, ROUND = 0.4, 0.002


def race(statements: list[str], names: dict[str, Any]) -> list[float]:
    """Nanoseconds for each statement, as the median of 7 to 31 interleaved rounds."""
    first = medians(statements, names, 2, 1, time.thread_time)
    seconds = sum(first.values()) / 1e9
    calls = 1 + int(ROUND * len(statements) / seconds)
    count = min(31, max(7, int(BUDGET / seconds / calls)))
    times = medians(statements, names, count, calls, time.thread_time)
    return [times[statement] for statement in statements]


def assert_same(ours: Array, theirs: Array) -> None:
    assert ours.flags.c_contiguous and ours.dtype == theirs.dtype
    assert np.array_equal(ours.view(np.uint8), theirs.view(np.uint8))


def race_copy(module: ModuleType, x: Array, *others: str, **names: Any) -> list[float]:
    """The times of our copy, of NumPy's, and of any other statements."""
    pack = getattr(module, f"to_{x.dtype}")
    assert not np.may_share_memory(pack(x), x), "a contiguous array is not copied"
    assert_same(pack(x), x.copy())
    return race(["pack(x)", "x.copy()", *others], names | {"pack": pack, "x": x})


def describe(x: Array) -> str:
    strides = ", ".join(str(stride // x.itemsize) for stride in x.strides)
    return f"`{x.dtype}` {'×'.join(map(str, x.shape))}, strides {strides}"


def race_both_ways(module: ModuleType, x: Array) -> list[float]:
    """The times of our copy and NumPy's: returned, and then as an argument.

    To return its copy, our route crosses into Rust and back, and `x.copy()` does not.
    That outweighs a copy of a few kB. So the second pair calls one Rust function that
    only reads its argument, with the view and with NumPy's copy of it.
    """
    read = getattr(module, f"read_{x.dtype}")
    return race_copy(module, x, "read(x)", "read(x.copy())", read=read)


def print_sweep(module: ModuleType, seed: int, each: bool) -> None:
    if each:
        print_head("kind", "layout", "kB", "NumPy, in µs", "argument", "returned")
    kinds: dict[str, list[tuple[float, float]]] = {}
    for kind, x in sweep(seed):
        ours, numpy, our_argument, numpy_argument = race_both_ways(module, x)
        ratios = our_argument / numpy_argument, ours / numpy
        kinds.setdefault(kind, []).append(ratios)
        if each:
            print_row(kind, describe(x), x.nbytes / 1e3, numpy / 1e3, *ratios)
    everything = [ratios for rows in kinds.values() for ratios in rows]
    kinds[f"all {len(everything)}"] = everything
    ways = (
        "as an argument: geometric mean",
        "worst",
        "returned: geometric mean",
        "worst",
    )
    print_head(f"`copy` ÷ NumPy, seed {seed}", *ways)
    for kind, rows in kinds.items():
        summaries = statistics.geometric_mean, max
        print_row(kind, *(summary(way) for way in zip(*rows) for summary in summaries))
    print_row("target", *[0.60, 1.15] * 2)


def hard_layouts() -> Iterator[tuple[str, Array]]:
    yield "`f32` 64 MB, rows reversed", filled([4001, 4003], "float32")[::-1]
    yield "`u8` 100 MB, cropped", filled([10_000, 12_000], "uint8")[:, 1000:11_000]
    yield "`f64` 72 MB, transposed", filled([3001, 3003], "float64").T
    yield "`f64` 300×300, transposed", filled([300, 300], "float64").T
    yield "`f32` 50×100,000, transposed", filled([50, 100_000], "float32").T
    yield "`f32` 100,000×50, transposed", filled([100_000, 50], "float32").T
    column = filled([1000, 1], "uint8")
    yield "`u8` column, broadcast to 1000×1000", np.broadcast_to(column, (1000, 1000))
    yield "`f32` 2,000,000, a step of 2", filled([2_000_000], "float32")[::2]
    yield "`u8` 1080×1920×3, one channel", filled([1080, 1920, 3], "uint8")[..., 1]
    yield "`f32` 100,000×4×4, each transposed", filled([100_000, 4, 4], "float32").mT
    yield "`f32` 2×2, transposed", filled([2, 2], "float32").T
    yield "`f32` 8×8, transposed", filled([8, 8], "float32").T
    yield "`f32` 128, a step of 2", filled([128], "float32")[::2]


def print_hard(module: ModuleType) -> None:
    ratios = "as an argument ÷ NumPy", "returned ÷ NumPy"
    print_head("`copy`, in µs", "ours, returned", "NumPy", *ratios, "target")
    for name, x in hard_layouts():
        ours, numpy, our_argument, numpy_argument = race_both_ways(module, x)
        argument = our_argument / numpy_argument
        print_row(name, ours / 1e3, numpy / 1e3, argument, ours / numpy, 1.15)
    # With nothing to copy, this is the cost of the two crossings alone.
    names = {"pack": module.to_float32, "x": filled([8, 8], "float32")}
    ours, numpy = race(["pack(x)", "x.copy()"], names)
    name = "`f32` 8×8, contiguous, which we share"
    print_row(name, ours / 1e3, numpy / 1e3, "", ours / numpy, "")


def peer_layouts() -> Iterator[tuple[str, Array]]:
    for sides in [2048, 2048], [500, 500], [1000, 1000], [1500, 2500], [5000, 3000]:
        yield f"`f32` {sides[0]}×{sides[1]}, transposed", filled(sides, "float32").T
    frame = filled([1080, 1920, 3], "uint8")
    yield "`u8` 1080×1920×3, to channels first", frame.transpose(2, 0, 1)
    yield "`u8` 1080×1920×3, channels reversed", frame[..., ::-1]


def print_peers(module: ModuleType) -> None:
    """PyTorch has no negative strides, so it skips one case."""
    torch.set_num_threads(1)
    peers = "NumPy", "PyTorch", "plain copy"
    print_head("`copy`, in ms", "ours", *peers, "÷ faster peer", "target", "÷ plain")
    for name, x in peer_layouts():
        others, names = ["plain.copy()"], dict[str, Any](plain=x.copy())
        if min(x.strides) > 0:
            others.append("t.contiguous()")
            names["t"] = torch.from_numpy(x)
        times = race_copy(module, x, *others, **names)
        ours, numpy, plain, *pytorch = (time / 1e6 for time in times)
        cells = ours, numpy, pytorch[0] if pytorch else "none", plain
        print_row(name, *cells, ours / min([numpy, *pytorch]), 0.50, ours / plain)


CASTS = [
    ("uint8", "float32"),
    ("int16", "float32"),
    ("int64", "float64"),
    ("float16", "float32"),
    ("float32", "float16"),
    ("float32", "float64"),
    ("float64", "float32"),
    ("int32", "int64"),
    ("int64", "int32"),
    ("int32", "uint8"),
]
CAST_SHAPES = [(150, 210), (900, 1100), (3100, 3500)]


def print_casts(module: ModuleType) -> None:
    sizes = [f"{rows}×{columns}" for rows, columns in CAST_SHAPES]
    print_head("`cast` ÷ `astype`", *sizes, *(f"{size}, transposed" for size in sizes))
    seeded = np.random.default_rng(0)
    values = [seeded.random(shape, np.float32) * 255 for shape in CAST_SHAPES]
    table = []
    for source, target in CASTS:
        arrays = [array.astype(source) for array in values]
        cast, dtype, ratios = getattr(module, f"to_{target}"), np.dtype(target), []
        for x in [*arrays, *(array.T for array in arrays)]:
            assert_same(cast(x), x.astype(dtype, "C"))
            names = {"cast": cast, "x": x, "dtype": dtype}
            ours, numpy = race(["cast(x)", "x.astype(dtype, 'C')"], names)
            ratios.append(ours / numpy)
        print_row(f"`{source}` to `{target}`", *ratios)
        table.append(ratios)
    print_row("geometric mean", *map(statistics.geometric_mean, zip(*table)))
    print_row("target", *[1.10] * len(sizes), *[0.60] * len(sizes))


def main() -> None:
    tables = {"hard": print_hard, "peers": print_peers, "casts": print_casts}
    names = ["sweep", *tables]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of: {', '.join(names)}")
    parser.add_argument("--seed", type=int, default=SEED, help="draws another sweep")
    parser.add_argument("--each", action="store_true", help="lists the sweep's layouts")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(names):
        parser.error(f"no table is named {', '.join(unknown)}")
    packing = build().packing
    for name in options.tables or names:
        if name == "sweep":
            print_sweep(packing, options.seed, options.each)
        else:
            tables[name](packing)


if __name__ == "__main__":
    main()
