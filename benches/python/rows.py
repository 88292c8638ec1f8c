"""Prints the Python rows of the table.

Run it with a Python that has NumPy and PyTorch.
"""

import random
import statistics
from types import ModuleType

import numpy as np
import torch
from timing import ROUNDS, build, medians, print_head, print_row
from torch.utils.dlpack import from_dlpack as torch_from

PHASES = 7
OTHERS = 100_000
SHAPE = (2, 2, 2)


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
        ("NumPy argument", "our_read(x)", "rust-numpy", "numpy_read(x)", "0.85"),
        (
            "NumPy argument, mutable",
            "our_write(x)",
            "rust-numpy",
            "numpy_write(x)",
            "1.00",
        ),
        ("NumPy argument", "our_read(x)", "dlpark", "dlpark_read(x)", ""),
        ("PyTorch argument", "our_read(t)", "dlpark", "dlpark_read(t)", "0.85"),
        (
            "`Numpy<T>` result",
            "our_to_numpy()",
            "dlpark",
            "np_from(dlpark_bare())",
            "1.00",
        ),
        (
            "`Numpy<T>` result",
            "our_to_numpy()",
            "rust-numpy",
            "numpy_to_numpy()",
            "1.15",
        ),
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

    title = f"work, in ns with an empty call's {times['empty(x)']:.0f}"
    print_head(title, "ours", "peer", "its time", "÷ peer", "target")
    for work, ours, peer, theirs, target in rows:
        own, other = times[ours], times[theirs]
        print_row(work, round(own), peer, round(other), own / other, target)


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
    titles = "argument", "÷ with none", "mutable argument", "÷ with none", "target"
    print_head(f"{OTHERS:,} others alive, in ns", *titles)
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
        print_row(name, round(times[0]), ratios[0], round(times[1]), ratios[1], 2.00)


if __name__ == "__main__":
    contenders = build()
    print_peers(contenders)
    print_growth(contenders)
