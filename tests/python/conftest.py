"""The suite's options, and the check that every test frees what it exports."""

import pytest
from support.counting import alive, eventually


def pytest_addoption(parser):
    parser.addoption(
        "--frameworks",
        default="numpy,torch,jax,pyarrow,onnxruntime",
        help="the frameworks that this environment must have",
    )
    parser.addoption(
        "--crossings", type=int, default=100_000, help="the length of the soak"
    )


@pytest.fixture(autouse=True)
def every_export_is_dropped_once():
    before = alive()
    yield
    eventually(lambda: alive() <= before)
    assert alive() >= 0
