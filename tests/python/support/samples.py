"""Eight elements of each dtype, as bytes and as values."""

import re

import numpy as np

COUNT = 8
NUMPY = [
    "bool",
    *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
    *("float16", "float32", "float64", "complex64", "complex128"),
]
FLOAT8 = [
    f"float8_{kind}"
    for kind in (
        "e3m4",
        "e4m3",
        "e4m3b11fnuz",
        "e4m3fn",
        "e4m3fnuz",
        "e5m2",
        "e5m2fnuz",
        "e8m0fnu",
    )
]
# These have a Rust element type. The packed ones pass through a type with a `dtype` field.
TYPED = [*NUMPY, "bfloat16", "complex32", *FLOAT8]
PACKED = [
    "float6_e2m3fn",
    "float6_e3m2fn",
    "float4_e2m1fn",
    "float4_e2m1fnx2",
    "int4",
    "uint4",
]
DTYPES = [*TYPED, *PACKED]

REALS = [0.5, -1.5, 2.0, 3.25, -96.0, 0.0, 7.0, 1024.0]


def bits_of(dtype):
    return (
        8 if dtype in ("bool", "float4_e2m1fnx2") else int(re.search(r"\d+", dtype)[0])
    )


def values_of(dtype):
    """A complex number is a pair, and a float of 8 bits or fewer is its bit pattern."""
    if dtype == "bool":
        return [True, False, False, True, True, True, False, True]
    if dtype in (*FLOAT8, *PACKED):
        return [1, 2, 3, 5, 7, 10, 12, 14]
    if "int" in dtype:
        return [int(np.iinfo(dtype).min), int(np.iinfo(dtype).max), 1, 2, 3, 5, 8, 13]
    if "complex" in dtype:
        return list(zip(REALS, reversed(REALS), strict=True))
    return [*REALS[:-1], 1 + 2**-40] if dtype == "float64" else REALS


def bytes_of(dtype):
    values = values_of(dtype)
    if dtype in (*FLOAT8, *PACKED):
        return pack(values, bits_of(dtype))
    if dtype == "bfloat16":
        return (np.float32(values).view(np.uint32) >> 16).astype(np.uint16).tobytes()
    if "complex" in dtype:
        return np.array(values, f"float{bits_of(dtype) // 2}").tobytes()
    return np.array(values, dtype).tobytes()


def pack(patterns, bits):
    number = sum(int(pattern) << index * bits for index, pattern in enumerate(patterns))
    return number.to_bytes(len(patterns) * bits // 8, "little")


def to_numpy(dtype):
    """NumPy lacks some dtypes, which `ml_dtypes` adds with a byte or more for each element."""
    if dtype in NUMPY:
        return np.frombuffer(bytes_of(dtype), dtype).copy()
    import ml_dtypes

    data = bytes(values_of(dtype)) if dtype in PACKED else bytes_of(dtype)
    return np.frombuffer(data, getattr(ml_dtypes, dtype)).copy()


def from_numpy(array):
    """The dtype, shape and packed bytes."""
    dtype, data = array.dtype.name, array.tobytes()
    return dtype, array.shape, pack(data, bits_of(dtype)) if dtype in PACKED else data
