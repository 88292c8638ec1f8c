"""`#[dlpack_methods]` on a user's own class."""

import numpy as np
import probe
import pytest
from support import capi, routes
from support.counting import address, alive


def test_it_shares_its_memory_read_only():
    grid = probe.Grid([1, 2, 3, 4])
    array = np.from_dlpack(grid)
    assert (address(array), array.tolist()) == (grid.address(), [[1, 2], [3, 4]])
    assert not array.flags.writeable
    assert grid.__dlpack_device__() == (capi.CPU, 0)
    assert probe.read(grid).address == grid.address()
    with pytest.raises(BufferError, match="read-only"):
        probe.fill(grid, 0)
    with pytest.raises(BufferError, match="read-only"):
        grid.__dlpack__()


@pytest.mark.parametrize(
    "export", [np.from_dlpack, routes.versioned_capsule, probe.hold]
)
def test_mutation_raises_while_an_export_lives(export):
    grid = probe.Grid([1, 2, 3, 4])
    exported = export(grid)
    with pytest.raises(RuntimeError, match="borrowed"):
        grid.extend([5, 6])
    del exported
    grid.extend([5, 6])
    assert np.from_dlpack(grid).shape == (3, 2)


def test_a_copy_does_not_hold_the_object():
    grid = probe.Grid([1, 2, 3, 4])
    copy = np.from_dlpack(grid, copy=True)
    grid.extend([5, 6])
    assert copy.tolist() == [[1, 2], [3, 4]]


def test_it_is_not_exported_while_it_is_mutated():
    grid = probe.Grid([1, 2, 3, 4])
    with pytest.raises(RuntimeError, match="borrowed"):
        grid.while_mutable(lambda: np.from_dlpack(grid))


def test_an_export_keeps_the_object_alive():
    array = np.from_dlpack(probe.Grid([1, 2]))
    assert (alive(), array.tolist()) == (1, [[1, 2]])
    del array
    assert alive() == 0


def test_a_refused_export_leaves_the_object_usable():
    grid = probe.Grid([1, 2, 3])
    with pytest.raises(ValueError, match="Grid"):
        np.from_dlpack(grid)
    grid.extend([4])
    with pytest.raises(BufferError, match="dl_device"):
        grid.__dlpack__(max_version=(1, 0), dl_device=(capi.CUDA, 0))
    grid.extend([5, 6])


def test_a_consumer_that_drops_the_flag_cannot_give_rust_a_mutable_borrow():
    grid = probe.Grid([1, 2, 3, 4])
    array = np.from_dlpack(grid)
    with pytest.raises(BufferError, match="read-only export"):
        probe.fill(capi.Handmade([4], data=address(array)), 0)
