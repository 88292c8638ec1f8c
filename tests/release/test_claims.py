"""Claims between `twin`, built from the release, and `probe`, built from the working tree.

The first module to make a claim lends its table to the other, so each case has a new process.
"""

import array
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

import pytest

MODULES = {"released": "twin", "new": "probe"}


def granted(call, *arguments):
    try:
        call(*arguments)
    except BufferError:
        return False
    return True


def contend(first, holder, other, hold):
    """What `other` may do with two halves of an array, while `holder` has one and afterwards."""
    first, holder, other = (import_module(MODULES[m]) for m in (first, holder, other))
    first.floats(array.array("f", [0]))
    x = memoryview(array.array("f", [1, 2, 3, 4]))

    def rights(part):
        return {
            "read": granted(other.floats, part),
            "write": granted(other.fill, part, 0),
        }

    held = getattr(holder, hold)(x[:2])
    during, beside = rights(x[1:]), rights(x[2:])
    held.release()
    return during, beside, rights(x)


@pytest.mark.parametrize("hold", ["hold", "hold_mut"])
@pytest.mark.parametrize("holder", MODULES, ids="{}_holds".format)
@pytest.mark.parametrize("first", MODULES, ids="{}_table".format)
def test_a_conflict_is_refused_until_the_claim_ends(first, holder, hold):
    (other,) = MODULES.keys() - {holder}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        outcome = process.submit(contend, first, holder, other, hold)
        during, beside, after = outcome.result()
    assert during == {"read": hold == "hold", "write": False}
    assert beside == after == {"read": True, "write": True}
