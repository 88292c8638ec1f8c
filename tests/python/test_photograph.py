"""The main job, on a real photograph."""

import jax.numpy as jnp
import numpy as np
import probe
import pytest
import torch
from skimage import data


def test_it_crosses_to_rust_and_back_with_no_copy():
    photo = data.astronaut()
    tensor, seen_at, made_at = probe.mirror_negative(photo)
    result = np.from_dlpack(tensor)
    assert (seen_at, made_at) == (photo.ctypes.data, result.ctypes.data)
    assert (result.shape, result.dtype) == ((512, 512, 3), np.uint8)
    assert np.array_equal(result, 255 - photo[:, ::-1])


@pytest.mark.parametrize("convert", [np.asarray, torch.tensor, jnp.asarray])
def test_one_function_serves_each_framework_in_its_own_type(convert):
    photo = data.astronaut()
    argument = convert(photo)
    result = probe.mirror_negative_like(argument)
    assert type(result) is type(argument)
    assert np.array_equal(result, 255 - photo[:, ::-1])
