"""Prints the rows for a whole function, for a call under `jax.jit`, and for records.

Run it with a Python that has NumPy, PyTorch, JAX and nanobind, and with a C++ compiler.
"""

import importlib
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

import jax
import nanobind  # type: ignore[import-untyped]
import numpy as np
import torch
from timing import build, medians, print_head, print_row

HERE = Path(__file__).parent


def build_nanobind() -> ModuleType:
    """Compiles the C++ peer with the flags that nanobind's own build uses for speed."""
    root = Path(nanobind.source_dir()).parent
    source = HERE / "with_nanobind.cpp"
    folder = HERE.parents[1] / "target" / f"nanobind-{nanobind.__version__}"
    module = folder / f"with_nanobind{sysconfig.get_config_var('EXT_SUFFIX')}"
    if not module.exists() or module.stat().st_mtime < source.stat().st_mtime:
        folder.mkdir(parents=True, exist_ok=True)
        flags = "-std=c++17 -O3 -DNDEBUG -DNB_COMPACT_ASSERTIONS -fno-strict-aliasing"
        flags += " -fvisibility=hidden -fno-stack-protector -fPIC -shared"
        includes = [
            sysconfig.get_path("include"),
            root / "include",
            root / "ext/robin_map/include",
        ]
        command = ["c++", *flags.split(), *(f"-I{path}" for path in includes)]
        sources = [source, root / "src/nb_combined.cpp"]
        subprocess.run([*command, *sources, "-o", module], check=True)
    sys.path.append(str(folder))
    return importlib.import_module("with_nanobind")


def print_functions(module: ModuleType, peer: ModuleType) -> None:
    x = np.arange(8, dtype=np.float32).reshape(2, 4)
    arrays = {"x": x, "b": x[1].copy(), "o": np.empty_like(x)}
    names = {
        "ours": module.add_bias,
        "by_hand": module.with_rust_numpy,
        "to_numpy": peer.to_numpy,
        "to_torch": peer.to_torch,
        "to_given": peer.to_given,
        **arrays,
        **{f"t{name}": torch.tensor(array) for name, array in arrays.items()},
    }
    given, given_torch = "(x, b, out=o)", "(tx, tb, out=to)"
    rows = [
        ("NumPy", "(x, b)", "rust-numpy", "by_hand", "1.00"),
        ("NumPy, with `out=`", given, "rust-numpy", "by_hand", ""),
        ("NumPy", "(x, b)", "nanobind", "to_numpy", "0.75"),
        ("NumPy, with `out=`", given, "nanobind", "to_given", ""),
        ("PyTorch", "(tx, tb)", "nanobind", "to_torch", "0.75"),
        ("PyTorch, with `out=`", given_torch, "nanobind", "to_given", ""),
    ]
    statements = []
    for _, call, _, theirs, _ in rows:
        for statement in (f"ours{call}", f"{theirs}{call}"):
            out = names["to" if "tx" in call else "o"]
            out[:] = 0
            result = eval(statement, names)
            result = out if "out=" in call else result
            assert type(result) is type(out), statement
            assert np.array_equal(result, x + x[1]), statement
            statements.append(statement)
    times = medians(statements, names)
    print_head("a function of, in ns", "ours", "peer", "its time", "÷ peer", "target")
    for work, call, name, theirs, target in rows:
        ours, other = times[f"ours{call}"], times[f"{theirs}{call}"]
        print_row(work, round(ours), name, round(other), ours / other, target)


def print_jit(module: ModuleType) -> None:
    x = jax.numpy.arange(8, dtype="float32").reshape(2, 4)
    names = {
        "ours": jax.jit(module.add_bias),
        "native": jax.jit(lambda x, b: x + b),
        "x": x,
        "b": x[1],
    }
    statements = [f"{name}(x, b).block_until_ready()" for name in ("ours", "native")]
    for statement in statements:
        assert np.array_equal(eval(statement, names), x + x[1]), statement
    ours, native = medians(statements, names, calls=100).values()
    print_head("in ns", "ours", "`x + b`", "÷ that", "target")
    print_row(
        "one call under `jax.jit`", round(ours), round(native), ours / native, 1.10
    )


def print_records(module: ModuleType) -> None:
    """A round does the same number of tensors for either size."""
    few, many = 10, 1000
    names = {
        "take": module.take_model,
        "make": module.make_model,
        "few": module.make_model(few // 2),
        "many": module.make_model(many // 2),
    }
    assert (len(names["few"]), len(names["many"])) == (few, many)
    repeat = f"for _ in range({many // few}): "
    rows = {
        "from a dict": (f"{repeat}take(few)", "take(many)"),
        "to a dict": (f"{repeat}make({few // 2})", f"make({many // 2})"),
    }
    times = medians([one for row in rows.values() for one in row], names, calls=1)
    print_head("a record, in ns for each tensor", "of 10", "of 1,000", "÷", "target")
    for work, statements in rows.items():
        small, large = (times[statement] / many for statement in statements)
        print_row(work, round(small), round(large), large / small, 1.50)


if __name__ == "__main__":
    functions = build().functions
    print_functions(functions, build_nanobind())
    print_jit(functions)
    print_records(functions)
