"""These tests run on the newest JAX and on 0.4.38, with its default of 32 bits."""

import jax
import pytest


@pytest.fixture(autouse=True)
def x64():
    """Gives the switch, which other tests leave on."""
    before = jax.config.jax_enable_x64
    jax.config.update("jax_enable_x64", False)
    yield lambda on: jax.config.update("jax_enable_x64", on)
    jax.config.update("jax_enable_x64", before)
