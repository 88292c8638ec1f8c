"""C and C++ programs against the library, and its view of TVM against the official header."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BUILT = Path(os.environ["BUILT"])
LIBRARY = BUILT / "libsample.so"
TVM = Path(sysconfig.get_path("platlib"), "tvm_ffi")
STRICT = ["-Wall", "-Wextra", "-Werror", "-isystem", TVM / "include"]
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full"]


def run(*command, **options):
    # A panic's backtrace would keep memory until the exit.
    environment = {**os.environ, "RUST_BACKTRACE": "0"}
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def header(tmp_path_factory):
    path = tmp_path_factory.mktemp("include") / "sample.h"
    path.write_text(run(BUILT / "sample_text"))
    return path


@pytest.mark.parametrize(
    ("language", "checker"),
    [(["cc", "-std=c99"], VALGRIND), (["c++", "-std=c++11", "-xc++"], [])],
)
def test_a_program_gets_results_or_messages(header, tmp_path, language, checker):
    program = tmp_path / "caller"
    link = [f"-L{BUILT}", f"-Wl,-rpath,{BUILT}", "-lsample", "-pthread"]
    flags = [*STRICT, "-pedantic", f"-I{header.parent}"]
    run(*language, *flags, "-fsyntax-only", header)
    run(*language, *flags, HERE / "caller.c", "-o", program, *link)
    run(*checker, program)
    run(program, "twice")


def test_the_header_spells_each_kind_of_parameter(header):
    lines = header.read_text().splitlines()
    assert [line for line in lines if line.startswith("int32_t")] == [
        "int32_t sample_add(const DLTensor *x, DLTensor *out, const DLTensor *bias, int64_t step);",
        "int32_t sample_echo(int64_t int_, double float_, bool new_, const char *struct_, const int64_t size[2], DLTensor *out);",
        "int32_t sample_places(const DLTensor *x, const DLTensor *y, DLTensor *stream, void *stream_);",
        "int32_t sample_increment(DLTensor *count);",
        "int32_t sample_panics(const char *how);",
        "int32_t sample_nothing(void);",
    ]
    assert " * Adds `step` and any `bias`." in lines
    assert " *     bias: T[n], optional" in lines


def test_tvms_offsets_constants_and_signatures():
    assertions = run(BUILT / "sample_text", "tvm")
    assert assertions.count("static_assert") == 48
    run("c++", "-std=c++17", *STRICT, "-fsyntax-only", "-xc++", "-", input=assertions)


def test_tvm_from_cpp(tmp_path):
    link = [f"-L{TVM}/lib", f"-Wl,-rpath,{TVM}/lib", "-ltvm_ffi"]
    run(
        "c++", "-std=c++17", *STRICT, HERE / "caller.cc", "-o", tmp_path / "main", *link
    )
    assert run(tmp_path / "main", LIBRARY).splitlines()[:4] == [
        "ValueError: 1 0.5 true raw [1, 2] [0, 0]",
        "ValueError: 1 0.5 true small [1, 2] [0, 0]",
        "ValueError: 1 0.5 true in an object [1, 2] [0, 0]",
        "Counts one more.",
    ]


def test_the_library_links_to_no_host():
    assert "tvm" not in run("readelf", "--dynamic", LIBRARY)
    needed = run("nm", "--dynamic", "--undefined-only", LIBRARY)
    assert "dlsym" in needed and "TVM" not in needed and " Py" not in needed


@pytest.mark.parametrize("is_loaded", [False, True])
def test_a_call_finds_a_tvm_that_is_not_global_or_says_that_there_is_none(is_loaded):
    script = f"""
import ctypes, os
os.dup2(1, 2)
tvm = {is_loaded} and ctypes.CDLL("{TVM}/lib/libtvm_ffi.so", ctypes.RTLD_LOCAL)
assert ctypes.CDLL("{LIBRARY}")["__tvm_ffi_increment"](None, None, 0, None) == -1
if tvm:
    error = ctypes.c_void_p()
    tvm.TVMFFIErrorMoveFromRaised(ctypes.byref(error))
    assert error
"""
    printed = run(sys.executable, "-c", script)
    assert ("libtvm_ffi is not loaded" in printed) != is_loaded
