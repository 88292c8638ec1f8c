"""What `cast` takes from pandas, polars, Pillow, PyArrow, PyTorch and JAX."""

import jax.numpy as jnp
import numpy as np
import pandas as pd
import polars as pl
import probe
import pyarrow as pa
import pytest
import torch
from PIL import Image
from support.counting import address

ROW, ROWS = [1, 0, 1], [[1, 4], [2, 5], [3, 6]]
COLUMNS = {"a": [1, 2, 3], "b": [4.0, 5.0, 6.0]}
INPUTS = {
    "a pandas Series": (pd.Series(ROW), ROW),
    "a nullable Series": (pd.Series(ROW, dtype="Int64"), ROW),
    "a pandas DataFrame": (pd.DataFrame(COLUMNS), ROWS),
    "bools beside floats": (pd.DataFrame({"a": [True], "b": [0.5]}), [[1, 0.5]]),
    "a polars Series": (pl.Series(ROW), ROW),
    "a polars DataFrame": (pl.DataFrame(COLUMNS), ROWS),
    "an image": (Image.new("RGB", (2, 1), (1, 2, 3)), [[[1, 2, 3]] * 2]),
    "a big-endian image": (Image.new("I;16B", (1, 1), 258), [[258]]),
    "Arrow's bits": (pa.array([True, False, True]), ROW),
    "a chunked array": (pa.chunked_array([[1], [0, 1]]), ROW),
    "PyTorch's bfloat16": (torch.tensor(ROWS, dtype=torch.bfloat16).T.mT, ROWS),
    "a list of tensors": (list(torch.tensor(ROWS)), ROWS),
    "JAX": (jnp.array(ROW, jnp.int16), ROW),
}


@pytest.mark.parametrize("name", INPUTS)
def test_each_librarys_numbers_are_cast(name):
    x, expected = INPUTS[name]
    result = probe.cast(x, "float32")
    assert (result.dtype, result.tolist()) == (np.float32, expected)


def test_a_series_of_the_right_dtype_is_shared():
    for series in [pd.Series([1.0, 2.0]), pl.Series([1.0, 2.0])]:
        assert address(probe.cast(series, "float64")) == address(series.to_numpy())


def test_a_missing_value_is_nan_and_never_an_integer():
    for x in [
        pd.Series([1, None], dtype="Int64"),
        pl.Series([1, None]),
        pa.array([1, None]),
    ]:
        np.testing.assert_array_equal(probe.cast(x, "float32"), [1, np.nan])
        with pytest.raises(TypeError, match="got float64"):
            probe.cast(x, "int64")


def test_cast_lifts_no_other_refusal():
    with pytest.raises(BufferError, match="requires grad"):
        probe.cast(torch.ones(2, requires_grad=True), "float64")
    with pytest.raises(
        TypeError, match="expected an array or numbers.*Series with str"
    ):
        probe.cast(pd.Series(["1.5"]), "float64")
