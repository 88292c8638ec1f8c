"""Builds the benchmarks' extension module, times statements, and prints tables."""

import importlib.machinery
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

ROUNDS = 301
CALLS = 1000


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
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Nanoseconds per statement. Rounds interleave, so a noisy machine slows all alike."""
    timers = {
        statement: timeit.Timer(statement, timer=clock, globals=names)
        for statement in statements
    }
    rounds = [
        {key: timer.timeit(calls) for key, timer in timers.items()}
        for _ in range(count)
    ]
    return {
        key: statistics.median(times[key] for times in rounds) * 1e9 / calls
        for key in timers
    }


def print_row(*cells: str | float) -> None:
    """One row of a Markdown table. A float gets two decimals."""
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))
