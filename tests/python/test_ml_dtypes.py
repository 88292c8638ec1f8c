"""NumPy arrays of the dtypes that `ml_dtypes` adds, as arguments and as results."""

import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import probe
import pytest
from support import routes, samples
from support.counting import address

WHOLE = ["bfloat16", "complex32", *samples.FLOAT8]
SMALL = ["float6_e2m3fn", "float6_e3m2fn", "float4_e2m1fn"]
SMALL += [f"{kind}{bits}" for kind in ("int", "uint") for bits in (1, 2, 4)]


@pytest.mark.parametrize("route", [routes.itself, routes.subclass])
@pytest.mark.parametrize("dtype", [*WHOLE, "bcomplex32", *SMALL])
def test_an_array_is_shared_both_ways(route, dtype):
    scalar = getattr(ml_dtypes, dtype)
    whole = np.uint8([0, 1, 1] * 8 * np.dtype(scalar).itemsize).view(scalar)
    x = route(whole.reshape(4, 6)[::-1, 1::2])
    seen = probe.describe(x)
    assert (seen.dtype, seen.address, seen.strides) == (dtype, address(x), [-6, 2])
    assert not seen.read_only
    for to in ("Numpy", x):
        back = probe.give(x, to)
        assert (type(back), back.dtype) == (np.ndarray, x.dtype)
        assert (address(back), back.strides) == (address(x), x.strides)
        assert back.tobytes() == x.tobytes()


@pytest.mark.parametrize("dtype", WHOLE)
def test_rust_reads_its_elements(dtype):
    x = samples.to_numpy(dtype)
    assert probe.typed(x) == (address(x), samples.values_of(dtype))


def test_what_jax_gives_is_shared_read_only():
    x = jax.device_get(jnp.array(samples.REALS, jnp.bfloat16))
    assert type(x) is np.ndarray
    assert probe.typed(x) == (address(x), samples.REALS)
    assert probe.describe(x).read_only
    assert not probe.give(x, "Numpy").flags.writeable


def test_a_scalar_is_a_read_only_tensor_of_no_axes():
    x = ml_dtypes.bfloat16(1.5)
    seen = probe.read(x)
    assert (seen.dtype, seen.shape, seen.data) == ("bfloat16", [], x.tobytes())
    assert probe.describe(x).read_only


def test_a_field_of_a_packed_record_is_copied():
    whole = np.zeros(8, [("tag", "u1"), ("value", ml_dtypes.bfloat16)])
    whole["value"] = samples.REALS
    assert probe.read_copy(whole["value"]).data == samples.bytes_of("bfloat16")


@pytest.mark.parametrize(
    "dtype", [ml_dtypes.float8_e5m3fnu, np.dtype(ml_dtypes.bfloat16).newbyteorder()]
)
def test_a_dtype_that_dlpack_lacks_is_refused_by_name(dtype):
    with pytest.raises(TypeError, match=f"got {np.dtype(dtype)}: convert"):
        probe.describe(np.zeros(2, dtype))


def test_a_wrong_dtype_and_a_masked_array_are_refused():
    x = samples.to_numpy("bfloat16")
    with pytest.raises(TypeError, match="expected float32.*got bfloat16"):
        probe.floats(x)
    with pytest.raises(BufferError, match="masked array"):
        probe.describe(np.ma.array(x, mask=True))
