"""Runs the common tests on each framework in `--frameworks`, and `test_NAME.py` if it has NAME."""

import pytest
from support.frameworks import FRAMEWORKS


def chosen(config):
    return config.getoption("frameworks").split(",")


def pytest_ignore_collect(collection_path, config):
    name = collection_path.stem.removeprefix("test_")
    return (name in FRAMEWORKS and name not in chosen(config)) or None


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", chosen(metafunc.config))


def pytest_collection_modifyitems(items):
    """A framework that has no wrapper has no tests of one."""
    items[:] = [
        item
        for item in items
        if not {"framework", "wrapper"} <= set(item.fixturenames)
        or FRAMEWORKS[item.callspec.params["name"]].wrapper
    ]


@pytest.fixture
def framework(name):
    return FRAMEWORKS[name]()


@pytest.fixture
def wrapper(framework):
    return framework.wrapper
