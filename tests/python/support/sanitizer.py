"""What `tests/python/run address` needs of each interpreter that it starts."""

import ctypes
import os

import numpy as np

HELPER = os.environ.get("UNCACHED_NUMPY")
IS_ON = HELPER is not None

# The place of `PyDataMem_DefaultHandler` in NumPy's C ABI.
DEFAULT_HANDLER = 306


def bypass_numpys_cache():
    """It changes the default handler itself, since a new thread would not inherit another."""
    pointer = ctypes.c_void_p
    contents = ctypes.PYFUNCTYPE(pointer, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    table = contents(np._core.multiarray._ARRAY_API, None)
    place = ctypes.cast(table, ctypes.POINTER(pointer))[DEFAULT_HANDLER]
    handler = contents(ctypes.py_object.from_address(place).value, b"mem_handler")
    assert ctypes.CDLL(HELPER).bypass_cache(pointer(handler)) == 0
