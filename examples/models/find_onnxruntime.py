"""Prints the path of the library inside the package onnxruntime, for ORT_DYLIB_PATH."""

import importlib.util
import sys
from pathlib import Path

package = importlib.util.find_spec("onnxruntime")
if package is None or package.origin is None:
    sys.exit("onnxruntime is not installed: pip install onnxruntime")
folder = Path(package.origin).with_name("capi")
print(
    next(
        path
        for name in ("libonnxruntime.*", "onnxruntime.dll")
        for path in folder.glob(name)
    )
)
