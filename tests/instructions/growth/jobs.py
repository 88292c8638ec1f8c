"""Does each job at its usual size and at ten times that, and prints what it allocated.

`run` has callgrind start a new count at each call of `getppid`.
"""

import gc
import json
import os
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import growth
import numpy as np

# A name, the work, and words of the refusal that it must meet, if any.
Job = tuple[str, Callable[[], Any], str | None]


def record_jobs(record: str, names: list[str]) -> Iterator[Job]:
    good = dict.fromkeys(names, 2)
    last = names[-1]
    cases = {
        "": (good, None),
        ", last length wrong": (good | {last: 3}, "has n = 3"),
        ", last check fails": (
            good | {n: 5 for n in names if n.split(".")[1:2] == last.split(".")[1:2]},
            "too long",
        ),
        ", all names wrong": ({f"{name}_": 2 for name in names}, "missing"),
        ", as many unknown": (good | {f"{name}_": 2 for name in names}, "unknown"),
    }
    for case, (lengths, refusal) in cases.items():
        yield f"import{case}", growth.import_job(record, [*lengths.items()]), refusal
        yield f"dict{case}", partial(growth.echo, record, arrays(lengths)), refusal
    yield "attributes", partial(growth.echo, record, holder(arrays(good))), None
    yield "export", growth.export_job(record, arrays(good), False), None
    yield (
        "export, last length wrong",
        growth.export_job(record, arrays(good), True),
        "`",
    )


def arrays(lengths: dict[str, int]) -> dict[str, Any]:
    return {name: np.zeros(length, "float32") for name, length in lengths.items()}


def holder(members: dict[str, Any]) -> SimpleNamespace:
    """An object with these members, or with a list of the layers that have them."""
    if "m0" in members:
        return SimpleNamespace(**members)
    values = [*members.values()]
    pairs = zip(values[::2], values[1::2], strict=True)
    return SimpleNamespace(layers=[SimpleNamespace(weight=w, bias=b) for w, b in pairs])


def members(scale: int) -> Iterator[Job]:
    names = [f"m{k}" for k in range(10 * scale)]
    return record_jobs({1: "Ten", 10: "Hundred"}[scale], names)


def layers(scale: int) -> Iterator[Job]:
    count = 24 * scale
    names = [f"layers.{k}.{own}" for k in range(count) for own in ("weight", "bias")]
    yield from record_jobs("Model", names)
    gap = [(name, 2) for name in [*names, f"layers.{10**18}.bias"]]
    yield "import, a gap", growth.import_job("Model", gap), "with no gap"


def elements(scale: int) -> Iterator[Job]:
    count = 4000 * scale
    values = [7] * count
    cast = partial(partial, growth.to_bytes)
    yield "cast of a list", cast(values), None
    yield "cast of lists", cast([[7, 7] for _ in range(count // 2)]), None
    yield "cast of arrays", cast([np.ones(8, int) for _ in range(count // 8)]), None
    yield "cast of an array", cast(np.ones((count // 2, 2), int).T), None
    yield "cast, last too large", cast([*values, 256]), "256"
    yield "cast, last beyond 64 bits", cast([*values, 2**70]), "`x`"
    yield "cast, last is text", cast([*values, "7"]), "`x`"

    x = np.ones((count // 2, 2), "float32")
    call = partial(partial, growth.outputs)
    yield "outputs", call(x), None
    yield "outputs, input copied", call(x.T), None
    yield "outputs passed", call(x, numbers=x.copy(), flags=x > 0), None
    yield "outputs passed, overlap", call(x, numbers=x, flags=x > 0), "shares memory"


def attempt(work: Callable[[], Any], refusal: str | None) -> None:
    try:
        outcome = work()
    except (TypeError, ValueError, OverflowError, BufferError) as error:
        outcome = str(error)
    message = outcome if isinstance(outcome, str) else None
    assert message is None if refusal is None else refusal in (message or ""), message


def main() -> None:
    gc.disable()
    for group in (members, layers, elements):
        for scale in (1, 10):
            # A job runs once, so each use has its own. The first also fills any cache.
            for (name, *traced), (_, *counted) in zip(
                group(scale), group(scale), strict=True
            ):
                tracemalloc.start()
                attempt(*traced)  # type: ignore[arg-type]
                _, peak = tracemalloc.get_traced_memory()
                tracemalloc.stop()
                os.getppid()
                count, size = growth.allocations(partial(attempt, *counted))
                os.getppid()
                counts = {"allocations": count, "bytes": size, "Python's peak": peak}
                print(json.dumps([f"{group.__name__}: {name}", counts]))


if __name__ == "__main__":
    main()
