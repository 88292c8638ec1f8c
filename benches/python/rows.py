"""Builds the benchmark's extension module, and prints the Python rows of the table.

Run it with a Python that has NumPy and PyTorch.
"""

import importlib.machinery
import importlib.util
import json
import os
import random
import statistics
import subprocess
import sys
import timeit
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch.utils.dlpack import from_dlpack as torch_from

ROUNDS = 301
PHASES = 7
CALLS = 1000
OTHERS = 100_000
SHAPE = (2, 2, 2)


def build() -> ModuleType:
    """Compiles the module for this interpreter, and loads it from where cargo put it."""
    output = subprocess.run(
        ["cargo", "build", "--release", "--message-format=json-render-diagnostics"],
        cwd=Path(__file__).parent,
        env=os.environ
        | {"PYO3_PYTHON": sys.executable, "PYO3_BUILD_EXTENSION_MODULE": "1"},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    artifacts = [
        message
        for message in map(json.loads, output.splitlines())
        if "filenames" in message
    ]
    loader = importlib.machinery.ExtensionFileLoader(
        "contenders", artifacts[-1]["filenames"][0]
    )
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def medians(
    statements: Iterable[str],
    names: dict[str, Any],
    count: int = ROUNDS,
    calls: int = CALLS,
) -> dict[str, float]:
    """Nanoseconds per statement. Rounds interleave, so a noisy machine slows all alike."""
    timers = {
        statement: timeit.Timer(statement, globals=names) for statement in statements
    }
    rounds = [
        {key: timer.timeit(calls) for key, timer in timers.items()}
        for _ in range(count)
    ]
    return {
        key: statistics.median(times[key] for times in rounds) * 1e9 / calls
        for key in timers
    }


def print_peers(module: ModuleType) -> None:
    names = {
        f"{prefix}_{name}": function
        for prefix, functions in [
            ("our", module.ours),
            ("numpy", module.with_rust_numpy),
            ("dlpark", module.with_dlpark),
        ]
        for name, function in vars(functions).items()
    }
    names |= {
        "empty": module.empty,
        "np_from": np.from_dlpack,
        "torch_from": torch_from,
    }
    names |= {"x": np.ones(SHAPE, np.float32), "t": torch.ones(SHAPE)}
    rows = [
        ("NumPy argument", "our_read(x)", "rust-numpy", "numpy_read(x)", "1.25"),
        ("NumPy argument, mutable", "our_write(x)", "rust-numpy", "numpy_write(x)", ""),
        ("NumPy argument", "our_read(x)", "dlpark", "dlpark_read(x)", ""),
        ("PyTorch argument", "our_read(t)", "dlpark", "dlpark_read(t)", "1.00"),
        (
            "`Numpy<T>` result",
            "our_to_numpy()",
            "dlpark",
            "np_from(dlpark_bare())",
            "1.00",
        ),
        ("`Numpy<T>` result", "our_to_numpy()", "rust-numpy", "numpy_to_numpy()", ""),
        (
            "`Torch<T>` result",
            "our_to_torch()",
            "dlpark",
            "torch_from(dlpark_capsule())",
            "1.00",
        ),
        (
            "`Tensor` result, then `np.from_dlpack`",
            "np_from(our_bare())",
            "dlpark",
            "np_from(dlpark_bare())",
            "",
        ),
    ]
    results = dict.fromkeys(
        statement
        for row in rows
        if "result" in row[0]
        for statement in (row[1], row[3])
    )
    for statement in results:
        assert np.array_equal(eval(statement, names), np.ones(SHAPE)), statement
    times = medians(
        ["empty(x)", *(statement for row in rows for statement in (row[1], row[3]))],
        names,
    )

    print(
        f"| work, in ns with an empty call's {times['empty(x)']:.0f} | ours | peer | its time | ÷ peer | target |"
    )
    print("| --- | --- | --- | --- | --- | --- |")
    for work, ours, peer, theirs, target in rows:
        ratio = times[ours] / times[theirs]
        print(
            f"| {work} | {times[ours]:.0f} | {peer} | {times[theirs]:.0f} | {ratio:.2f} | {target} |"
        )


def print_growth(module: ModuleType) -> None:
    """The argument lies among the others, so no bound on their addresses can rule them out."""
    rows = list(np.ones((OTHERS + 1, *SHAPE), np.float32))
    arrays = [row.copy() for row in rows]
    crowds = [
        ("separate arrays", arrays, 0.0),
        (
            "imports of one array",
            [rows[0]] * (OTHERS // 2) + [rows[1]] + [rows[0]] * (OTHERS // 2),
            0.0,
        ),
        ("views of one array", rows, 0.0),
        ("views of one array, half of them mutable", rows, 0.5),
    ]
    print(
        f"| {OTHERS:,} others alive, in ns | argument | ÷ with none | mutable argument | ÷ with none | target |"
    )
    print("| --- | --- | --- | --- | --- | --- |")
    for name, crowd, share_mutable in crowds:
        others = list(crowd)
        names = {
            "read": module.ours.read,
            "write": module.ours.write,
            "x": others.pop(OTHERS // 2),
        }
        seeded = random.Random(0)
        calls = ["read(x)", "write(x)"]
        phases = []
        for _ in range(PHASES):
            alone = medians(calls, names, ROUNDS // PHASES)
            held = [
                module.ours.hold(other, seeded.random() < share_mutable)
                for other in others
            ]
            phases.append((alone, medians(calls, names, ROUNDS // PHASES)))
            del held
        times = [
            statistics.median(crowded[call] for _, crowded in phases) for call in calls
        ]
        ratios = [
            statistics.median(crowded[call] / alone[call] for alone, crowded in phases)
            for call in calls
        ]
        cells = " | ".join(
            f"{time:.0f} | {ratio:.2f}" for time, ratio in zip(times, ratios)
        )
        print(f"| {name} | {cells} | 2.00 |")


def print_copies(module: ModuleType) -> None:
    """Each route allocates its result. PyTorch has no negative strides, so it skips one case."""
    torch.set_num_threads(1)
    seeded = np.random.default_rng(0)
    matrix = seeded.random((2048, 2048), np.float32)
    frame = seeded.integers(0, 256, (1080, 1920, 3), np.uint8)
    cases: list[tuple[str, Any, Any, Any]] = [
        ("`f32` 2048×2048, transposed", module.ours.pack_f32, matrix, matrix.T),
        (
            "`u8` 1080×1920×3, to channels first",
            module.ours.pack_u8,
            frame,
            frame.transpose(2, 0, 1),
        ),
        (
            "`u8` 1080×1920×3, channels reversed",
            module.ours.pack_u8,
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
    contenders = build()
    print_peers(contenders)
    print()
    print_growth(contenders)
    print()
    print_copies(contenders)
