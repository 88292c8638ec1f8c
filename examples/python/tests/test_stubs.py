import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent.parent

CALLER = """
from typing import Any

import jax.numpy as jnp
import numpy as np
import torch

from dlpack_example import Loader, blur

class Producer:
    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any: ...

blur(np.zeros((2, 2, 3), np.uint8), out=np.zeros((2, 2, 3), np.uint8))
blur(torch.zeros(2, 2, 3))
blur(jnp.zeros((2, 2, 3)))
blur(Producer())
loader = Loader(np.zeros((2, 2), np.float32), Producer())
labels: torch.Tensor = loader.batch([0])[1]
blur("photo.png")  # refused
blur([[[0, 0, 0]]])  # refused
Loader("features.npy", Producer())  # refused
text: str = loader.batch([0])[1]  # refused
"""


def run(*arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(
        command, cwd=HERE, capture_output=True, text=True, check=False
    )


def test_the_stubs_are_those_that_maturin_generates(tmp_path):
    made = run("maturin", "generate-stubs", "-i", sys.executable, "--out", tmp_path)
    assert made.returncode == 0, made.stderr
    (generated,) = tmp_path.rglob("*.pyi")
    stubs = (HERE / "dlpack_example.pyi").read_text()
    assert stubs == generated.read_text(), "they are out of date: run `./run stubs`"
    assert '"uint8[height, width, 3]"' in stubs and "Incomplete" not in stubs


def test_mypy_takes_arrays_and_refuses_a_string():
    report = run("mypy", "-c", CALLER).stdout
    errors = [line.split(":")[:2] for line in report.splitlines() if ": error:" in line]
    lines = enumerate(CALLER.splitlines(), 1)
    assert errors == [["<string>", str(k)] for k, line in lines if "refused" in line], (
        report
    )
