"""The hints of the feature `stubs`. The example's tests run `maturin generate-stubs` itself."""

import subprocess
import sys

import probe
import pytest

pytestmark = pytest.mark.skipif(not probe.ABI3, reason="only that build has `stubs`")

NUMPY = "numpy.typing.NDArray"
HINTS = {
    "takes Buffer<bool>": (f"{NUMPY}[numpy.bool_] | ", "bool[_]"),
    "takes BufferMut<bf16>": (f"{NUMPY}[typing.Any] | ", "bfloat16[_]"),
    "takes DeviceBuffer<f32>": (f"{NUMPY}[numpy.float32] | ", "float32[_]"),
    "takes ManagedTensor": (f"{NUMPY}[typing.Any] | ", "any[..]"),
    "takes ArrayHandle<f64, Ix2>": (f"{NUMPY}[numpy.float64] | ", "float64[_, _]"),
    "takes Arg<Buffer<i8>>": (f"{NUMPY}[numpy.int8] | ", "int8[_]"),
    "takes Generic<[u8; 3]>": ("numpy._typing.", "uint8[..batch, len, 3]"),
    "gives Generic<f32>": ("dlpack_runtime.Tensor,", "float32[..batch, len]"),
    "gives Numpy<Vec<i64>>": (f"{NUMPY}[numpy.int64],", "int64[_]"),
    "gives Torch<Generic<f32>>": ("torch.Tensor,", "float32[..batch, len]"),
    "gives Jax<ManagedTensor>": ("jax.Array,", "any[..]"),
}


def test_each_hint_has_the_kind_the_dtype_and_the_shape():
    hints = probe.hints()
    assert hints.pop("gives Arg<Buffer<i8>>") == "typing.Any"
    assert hints.keys() == HINTS.keys()
    for name, (kind, text) in HINTS.items():
        assert hints[name].startswith(f"typing.Annotated[{kind}"), name
        assert hints[name].endswith(f', "{text}"]'), name


def test_mypy_lets_lists_into_cast_alone_and_strings_into_nothing(tmp_path):
    hints = probe.hints()
    caller = f"""
import numpy, numpy._typing, numpy.typing, typing, typing_extensions
def casts(x: {hints["takes Generic<[u8; 3]>"]}) -> None: ...
def shares(x: {hints["takes Buffer<bool>"]}) -> None: ...
casts([[1, 2.5]]); casts(1); casts(numpy.zeros(3)); casts(b"abc")
shares(numpy.zeros(3, bool))
casts("12")  # refused
casts(["12"])  # refused
shares([True])  # refused
"""
    command = [sys.executable, "-m", "mypy", "-c", caller]
    run = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    errors = [
        line.split(":")[1] for line in run.stdout.splitlines() if ": error:" in line
    ]
    lines = enumerate(caller.splitlines(), 1)
    assert errors == [str(k) for k, line in lines if "refused" in line], run.stdout
