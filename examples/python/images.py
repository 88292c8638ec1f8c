"""Removes the noise from a picture with the functions in src/images.rs."""

import numpy as np
from numpy.typing import NDArray

from dlpack_example import blur, grayscale


def noisy_ring(height: int, width: int) -> NDArray[np.uint8]:
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    ring = np.abs(np.hypot(x, y) - 0.6) < 0.2
    noise = np.random.default_rng(0).integers(0, 128, (height, width, 3))
    return np.asarray(noise + 127 * ring[..., None], np.uint8)


def draw(gray: NDArray[np.uint8]) -> list[str]:
    return ["".join(" .:+#"[max(int(v) - 40, 0) // 44] for v in row) for row in gray]


def main() -> None:
    image = noisy_ring(240, 320)

    smooth = blur(image, radius=4)
    print(f"blur returned {type(smooth).__name__} {smooth.dtype}{list(smooth.shape)}")
    assert smooth[:20].std() < image[:20].std() / 4

    # Rust writes straight into this array.
    gray = np.empty((240, 320), np.uint8)
    assert grayscale(smooth, out=gray) is gray
    before = grayscale(image[::20, ::10])
    for left, right in zip(draw(before), draw(gray[::20, ::10]), strict=True):
        print(f"|{left}|  |{right}|")

    try:
        blur(image.astype(np.float32))
    except TypeError as error:
        print(f"blur(floats)           TypeError: {error}")
    try:
        blur(image, out=image)
    except BufferError as error:
        print(f"blur(image, out=image) BufferError: {error}")


if __name__ == "__main__":
    main()
