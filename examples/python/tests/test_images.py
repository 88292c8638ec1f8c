import jax.numpy as jnp
import numpy as np
import pytest
import torch
from scipy.ndimage import uniform_filter
from skimage import data

import images
from dlpack_example import blur, grayscale

PHOTO = data.astronaut()[40:200, 150:330].copy()


def reference_blur(image, radius):
    size = (2 * radius + 1, 2 * radius + 1, 1)
    return uniform_filter(image.astype(np.float64), size, mode="nearest").round()


@pytest.mark.parametrize("convert", [np.array, torch.tensor, jnp.array])
def test_results_are_right_and_of_the_callers_kind(convert):
    image = convert(PHOTO)
    smooth, gray = blur(image, 2), grayscale(image)
    assert type(smooth) is type(gray) is type(image)
    np.testing.assert_array_equal(smooth, reference_blur(PHOTO, 2))
    luma = PHOTO @ [0.2126, 0.7152, 0.0722]
    np.testing.assert_allclose(gray, luma, rtol=0, atol=0.5 + 1e-9)


@pytest.mark.parametrize(
    "view",
    [PHOTO[::-1, ::3], PHOTO.transpose(1, 0, 2), PHOTO[..., ::-1], PHOTO[:2, :1]],
)
def test_views_of_any_layout_are_blurred(view):
    np.testing.assert_array_equal(blur(view, 3), reference_blur(view, 3))


def test_an_empty_image_gives_an_empty_one():
    assert blur(PHOTO[:, :0]).shape == (160, 0, 3)
    assert grayscale(PHOTO[:0]).shape == (0, 180)


def test_out_is_filled_in_place_and_returned():
    batch = torch.zeros(2, *PHOTO.shape, dtype=torch.uint8)
    out = batch[1]
    assert blur(PHOTO, out=out) is out
    assert not batch[0].any()
    np.testing.assert_array_equal(batch[1], reference_blur(PHOTO, 1))


def test_bad_arguments_are_refused_and_stay_usable():
    image = PHOTO.copy()
    with pytest.raises(TypeError, match=r"uint8\[height, width, 3\], got float32"):
        blur(image.astype(np.float32))
    with pytest.raises(
        ValueError, match="`out` has height = 5, but `image` has height = 160"
    ):
        blur(image, out=image[:5].copy())
    with pytest.raises(BufferError, match="`out` is written, and shares memory"):
        blur(image, out=image)
    with pytest.raises(BufferError, match="writable"):
        blur(image, out=jnp.array(image))
    np.testing.assert_array_equal(image, PHOTO)
    assert blur(PHOTO, out=image) is image


def test_the_script_runs(capsys):
    images.main()
    printed = capsys.readouterr().out
    assert "ndarray uint8[240, 320, 3]" in printed
    assert "TypeError: cannot call blur: `image`" in printed
    assert "BufferError: cannot call blur: `out`" in printed
