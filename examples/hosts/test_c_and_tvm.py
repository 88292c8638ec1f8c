import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
import tvm_ffi

HERE = Path(__file__).parent
TVM = Path(tvm_ffi.__file__).parent
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full"]


def build(compiler, source, program, folder, library):
    # TVM's package has the official dlpack.h.
    flags = ["-Wall", "-Werror", f"-I{TVM}/include", f"-I{folder}"]
    link = [f"-L{folder}", f"-Wl,-rpath,{folder}", f"-l{library}"]
    subprocess.check_call([*compiler, *flags, HERE / source, "-o", program, *link])


def test_a_c_program_under_valgrind(built, result_of, expected, tmp_path):
    build(["cc"], "from_c.c", tmp_path / "main", built, "kernels")
    assert np.array_equal(result_of(*VALGRIND, tmp_path / "main"), expected)


def test_tvm_from_a_cpp_program(built, result_of, expected, tmp_path):
    program = tmp_path / "main"
    build(["c++", "-std=c++17"], "from_tvm.cc", program, TVM / "lib", "tvm_ffi")
    assert np.array_equal(result_of(program, built / "libkernels.so"), expected)


# Inside Python, the extension module's own file serves TVM too.
@pytest.mark.parametrize("library", ["libkernels.so", "kernels.so"])
@pytest.mark.parametrize("array", [np.asarray, torch.from_numpy])
def test_tvm_from_python(built, x, weight, expected, library, array):
    out = np.empty_like(x)
    module = tvm_ffi.load_module(str(built / library))
    module.rms_norm(array(x), array(weight), 1e-6, array(out))
    assert np.array_equal(out, expected)
