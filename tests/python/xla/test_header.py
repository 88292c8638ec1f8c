"""Our copy of XLA's types against what a C compiler makes of the header in jaxlib."""

import os
import re
import subprocess

import jax
import probe
from support.xla import ffi

LETTERS = {"int": "S", "uint": "U", "float": "F", "bfloat": "BF", "complex": "C"}
# The header of 0.4.38 forgets these three names, which only C needs. That of 0.12 renames a fourth.
PRELUDE = """
typedef struct XLA_FFI_ByteSpan XLA_FFI_ByteSpan;
typedef struct XLA_FFI_Handler_Bundle XLA_FFI_Handler_Bundle;
typedef struct XLA_FFI_TypeId XLA_FFI_TypeId;
#include <stdio.h>
#include <xla/ffi/api/c_api.h>
#if XLA_FFI_API_MINOR >= 6
#define XLA_FFI_Extension_Base XLA_FFI_InternalExtension
#endif
"""


def constant(dtype):
    if dtype == "bool":
        return "XLA_FFI_DataType_PRED"
    kind, rest = re.fullmatch("([a-z]+)(.*)", dtype).groups()
    return f"XLA_FFI_DataType_{LETTERS[kind]}{rest.replace('_', '').upper()}"


def test_every_offset_size_and_constant_is_the_headers(tmp_path):
    ours = {
        constant(name) if name.islower() else name: value
        for name, value in probe.xla_facts()
    }
    if jax.__version_info__ < (0, 5):
        del ours["XLA_FFI_DataType_F8E8M0FNU"]
    lines = "".join(f'printf("%zu\\n", (size_t){name});\n' for name in ours)
    source = f"{PRELUDE}int main(void) {{\n{lines}}}\n"
    program = tmp_path / "facts"
    command = [
        os.environ.get("CC", "cc"),
        "-xc",
        "-",
        "-I",
        ffi.include_dir(),
        "-o",
        program,
    ]
    subprocess.run(command, input=source, text=True, check=True)
    theirs = map(int, subprocess.check_output([program]).split())
    assert dict(zip(ours, theirs, strict=True)) == ours
