"""The manual's examples do what it says."""

import re
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import probe
import pytest
import torch
from support.counting import ramp, tensor

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("page", "name"),
    [
        ("python.md", "fn weighted_sum"),
        ("python.md", "struct Counter"),
        ("python.md", "mod mylib"),
        ("rust-numpy.md", "fn row_sums"),
    ],
)
def test_the_extension_has_the_manuals_own_code(page, name):
    text = (HERE.parents[1] / "docs" / page).read_text(encoding="utf-8")
    [block] = [block for block in text.split("```")[1::2] if name in block]
    code = re.sub(r"(?m)^(rust|use |// ).*\n", "", block).strip()
    assert code in (HERE / "extension" / "manual.rs").read_text(encoding="utf-8")


def test_an_optional_array_may_be_left_out_and_is_checked_if_given():
    assert probe.weighted_sum(ramp(3)) == probe.weighted_sum(ramp(3), None) == 3
    assert probe.weighted_sum(ramp(3), weights=torch.arange(3.0)) == 5
    with pytest.raises(TypeError, match="float64"):
        probe.weighted_sum(ramp(3), np.ones(3))


def test_a_list_holds_any_mix_of_frameworks():
    parts = [ramp(2), torch.ones(1), jnp.full(1, 7, "float32"), tensor(2)]
    assert probe.concatenate(parts).tolist() == [0, 1, 1, 7, 0, 1]
    assert probe.concatenate(tuple(parts)).size == 6
    assert probe.concatenate([]).size == 0
    for rows in (ramp(2, 2), tensor(2, 2)):
        assert probe.concatenate(rows).tolist() == [0, 1, 2, 3]


def test_a_refused_list_leaves_no_claim():
    first = ramp(2)
    with pytest.raises(TypeError, match="float64"):
        probe.concatenate([first, np.ones(2)])
    probe.fill(first, 5)
    assert first.tolist() == [5, 5]


@pytest.mark.parametrize("library", [np, torch])
def test_a_kept_object_locks_nobody_out(library):
    counts = library.zeros(2, dtype=library.int64)
    one, other = probe.Counter(counts), probe.Counter(counts)
    one.tick()
    counts[0] = 10
    assert probe.read(counts).data == np.int64([10, 1]).tobytes()
    other.tick()
    assert counts.tolist() == [11, 2]


def test_a_kept_import_does_lock_others_out():
    counts = ramp(2)
    held = probe.hold_mut(counts)
    with pytest.raises(BufferError):
        probe.floats(counts)
    held.release()
    assert probe.floats(counts) == [0, 1]


def test_a_kept_object_is_checked_at_first_and_at_each_call():
    with pytest.raises(TypeError, match="float32"):
        probe.Counter(ramp(2))
    counts = np.zeros(2, np.int64)
    counter = probe.Counter(counts)
    counts.flags.writeable = False
    with pytest.raises(BufferError, match="read-only"):
        counter.tick()


def test_the_functions_from_rust_numpy_take_any_layout_and_framework():
    x = np.arange(6.0).reshape(2, 3)
    sums = probe.row_sums(x.T[::-1])
    assert (type(sums), sums.tolist()) == (np.ndarray, [7, 5, 3])
    assert probe.row_sums(torch.from_numpy(x)).tolist() == [3, 12]
    probe.scale(x[:, 1], 10)
    assert x.tolist() == [[0, 10, 2], [3, 40, 5]]
    with pytest.raises(ValueError, match=r"got float64\[3\]"):
        probe.row_sums(x[0])
