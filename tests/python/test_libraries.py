"""What JAX, pandas, Matplotlib, Pillow and `ml_dtypes` make of a `Tensor`."""

import pickle

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import ml_dtypes
import numpy as np
import pandas as pd
import probe
import pytest
import torch
from PIL import Image
from support import capi, samples
from support.counting import address, alive, owned, ramp, tensor

ADDED = ["bfloat16", "complex32", *samples.FLOAT8]


def sample(dtype, layout=([samples.COUNT], [1], 0), **options):
    return probe.export(samples.bytes_of(dtype), dtype, layout, **options)


@pytest.mark.parametrize("dtype", ADDED)
@pytest.mark.parametrize("read_only", [False, True])
def test_numpy_shares_the_dtypes_that_ml_dtypes_adds(dtype, read_only):
    x, at = sample(dtype, ([2, 2], [-4, 2], 5), read_only=read_only)
    expected = samples.to_numpy(dtype).reshape(2, 4)[::-1, 1::2]
    array = np.asarray(x)
    del x
    assert (array.dtype, array.tobytes()) == (expected.dtype, expected.tobytes())
    assert (address(array), array.flags.writeable, alive()) == (at, not read_only, 1)
    if read_only:
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


@pytest.mark.parametrize(
    ("dtype", "code", "bits"),
    [("int4", 0, 4), ("float6_e3m2fn", 16, 6), ("float4_e2m1fn", 17, 4)],
)
def test_numpy_shares_small_elements_that_have_a_byte_each(dtype, code, bits):
    source = samples.to_numpy(dtype)
    is_padded = 4
    fields = {"data": address(source), "code": code, "bits": bits}
    producer = capi.Handmade([4], [2], version=(1, 1), flags=is_padded, **fields)
    x = probe.give(producer)
    assert (x.tolist(), x.strides, x.nbytes) == (source[::2].tolist(), (2,), 4)
    assert (x.numpy().dtype, address(x.numpy())) == (source.dtype, address(source))


def test_bfloat16_is_numbers_everywhere():
    x, _ = sample("bfloat16")
    assert x.tolist() == list(x) == pd.Series(x).tolist() == samples.REALS
    assert jnp.asarray(x).dtype == pickle.loads(pickle.dumps(x)).dtype == "bfloat16"
    assert float(sample("bfloat16", ([], [], 1))[0]) == -1.5
    assert not sample("bfloat16", ([], [], 5))[0]
    assert np.asarray(sample("bfloat16", ([0, 3], [3, 1], 0))[0]).shape == (0, 3)
    array = np.asarray(probe.Immutable())
    assert (array.dtype, array.tolist()) == (ml_dtypes.bfloat16, [1])


@pytest.mark.parametrize("dtype", ["float32x2", "float4_e2m1fnx2", "int24"])
def test_a_dtype_that_nothing_adds_is_refused_by_name(dtype):
    with pytest.raises(TypeError, match=f"got {dtype}: use a framework"):
        np.asarray(probe.export(bytes(8), dtype, ([1], [1], 0))[0])


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 3)])
@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("take", [jnp.asarray, jnp.array])
def test_jax_takes_it_as_it_takes_an_array(shape, read_only, take):
    x = tensor(*shape, read_only=read_only)
    array = take(x)
    assert (array.dtype, array.shape, x.dtype) == (jnp.float32, shape, "float32")
    assert array.tolist() == ramp(*shape).tolist()
    assert take([x, x]).shape == (2, *shape)


def test_jax_converts_64_bits_without_narrowing_them_first():
    x, _ = owned(np.array([2**40], np.int64))
    with jax.enable_x64(False):
        assert jnp.asarray(x, dtype=jnp.float32).tolist() == [2**40]


def test_pytorch_still_shares_it_and_does_not_read_its_items():
    x, at = owned(ramp(2, 3).astype(np.float64))
    shared = torch.as_tensor(x)
    assert (shared.data_ptr(), shared.dtype) == (at, torch.float64)


def test_pandas_takes_the_numbers():
    pd.testing.assert_series_equal(pd.Series(tensor(3)), pd.Series(ramp(3)))
    pd.testing.assert_frame_equal(pd.DataFrame(tensor(2, 3)), pd.DataFrame(ramp(2, 3)))
    assert pd.DataFrame({"x": tensor(3)})["x"].tolist() == [0, 1, 2]
    assert pd.Series(tensor(0)).empty
    assert pd.Series(tensor().numpy()).tolist() == [0]


def test_pandas_does_not_take_it_for_a_scalar():
    assert pd.array(tensor(3)).tolist() == pd.Index(tensor(3)).tolist() == [0, 1, 2]


@pytest.mark.parametrize("shape", [(12,), (6, 2), (0,)])
def test_matplotlib_counts_the_columns_as_it_does_an_arrays(shape):
    plt.switch_backend("agg")
    try:
        assert np.array_equal(plt.hist(tensor(*shape))[0], plt.hist(ramp(*shape))[0])
    finally:
        plt.close("all")


PIXELS = np.arange(36, dtype=np.uint8).reshape(3, 4, 3)


@pytest.mark.parametrize(
    "view", [PIXELS, PIXELS[0], PIXELS[..., 1], PIXELS.transpose(1, 0, 2), PIXELS[::-1]]
)
@pytest.mark.parametrize("read_only", [False, True])
def test_pillow_takes_any_layout(view, read_only):
    image = Image.fromarray(owned(view, PIXELS, read_only=read_only)[0])
    assert np.array_equal(image, view)
