"""Python can pass one array twice. Rust must never get a mutable borrow that overlaps another."""

import random
import threading

import numpy as np
import probe
import pytest
import twin
from support import naming, routes
from support.capi import Handmade
from support.counting import address, eventually, ramp, tensor
from support.process import exits_cleanly


def conflict():
    return pytest.raises(BufferError, match="overlaps.*pass arrays that do not overlap")


@pytest.mark.parametrize("reader", routes.ALL)
@pytest.mark.parametrize("writer", routes.WRITABLE)
def test_one_array_by_any_two_routes(reader, writer):
    x = ramp(3)
    with conflict() as caught:
        probe.negate(reader(x), writer(x))
    assert "overlaps" in naming.message(caught.value, "out")
    with conflict():
        probe.assign(writer(x), reader(x))
    assert probe.dot(reader(x), writer(x)) == 5
    probe.fill(writer(x), 1)
    assert x.tolist() == [1, 1, 1]


@pytest.mark.parametrize("alias", [routes.itself, np.from_dlpack, np.ndarray.view])
@pytest.mark.parametrize("function", [probe.negate, probe.assign, probe.swap])
def test_an_array_and_its_alias(function, alias):
    x = ramp(3)
    with conflict():
        function(x, alias(x))
    assert x.tolist() == [0, 1, 2]


def test_neighbours_do_not_conflict():
    x = ramp(6)
    probe.swap(x[:3], x[3:])
    assert x.tolist() == [3, 4, 5, 0, 1, 2]
    with conflict():
        probe.swap(x[:3], x[2:5])


def test_a_strided_view_claims_its_gaps_and_what_lies_below_it():
    x = ramp(8)
    held = probe.hold(x[6:0:-2])
    for index in range(2, 7):
        with conflict():
            probe.fill(x[index : index + 1], 0)
    probe.fill(x[:2], 0)
    probe.fill(x[7:], 0)
    held.release()


def test_an_empty_view_claims_nothing():
    x = ramp(4)
    held = probe.hold_mut(x)
    probe.swap(x[2:2], x[2:2])
    held.release()


def test_a_claim_starts_shared_and_mutable_access_upgrades_it():
    x = ramp(3)
    first, second = probe.hold(x), probe.hold(x)
    with conflict():
        first.upgrade()
    assert first.floats() == second.floats() == [0, 1, 2]
    second.release()
    first.upgrade()
    with conflict():
        probe.floats(x)
    first.release()
    probe.fill(x, 0)


def test_a_mutable_device_slice_upgrades_the_claim_of_its_buffer():
    x = ramp(4)
    with conflict():
        probe.kernel_target(x, x[2:])
    assert probe.kernel_target(x[:2], x[2:]) == address(x[2:])


def test_a_refused_call_leaves_no_claim():
    x = ramp(3)
    with pytest.raises(TypeError):
        probe.assign(x, np.zeros(3))
    with pytest.raises(ValueError):
        probe.probabilities(x)
    probe.fill(x, 0)


def test_a_capsule_refused_for_aliasing_stays_usable():
    x = ramp(3)
    capsule, held = routes.versioned_capsule(x), probe.hold_mut(x)
    with conflict():
        probe.floats(capsule)
    held.release()
    assert probe.floats(capsule) == [0, 1, 2]


@pytest.mark.parametrize("function", [probe.identity, probe.increment, probe.give])
def test_returning_an_argument_ends_its_claim(function):
    x = ramp(3)
    y = function(x)
    probe.fill(x, 5)
    assert probe.read(y).address == address(x)
    assert probe.floats(y) == [5, 5, 5]
    with conflict():
        probe.assign(x, y)


def test_a_returned_values_drop_cannot_reach_the_memory_that_python_got():
    x, lengths = ramp(3), []
    y = probe.spy(x, lengths.append)
    probe.fill(x, 5)
    assert probe.floats(y) == [5, 5, 5]
    del y
    assert lengths == [0]


def test_a_read_only_export_is_protected_from_a_consumer_that_drops_the_flag():
    exported = tensor(3, read_only=True)
    alias = Handmade([3], data=probe.describe(exported).address)
    with conflict():
        probe.fill(alias, 9)
    assert probe.floats(exported) == [0, 1, 2]


def test_claims_agree_with_a_list_across_two_modules():
    rng, x, held, refusals = random.Random(4), ramp(300), [], 0
    for _ in range(4000):
        if held and rng.random() < 0.3:
            held.pop(rng.randrange(len(held)))[0].release()
        start, mutable = rng.randrange(290), rng.random() < 0.4
        end, module = start + rng.randint(1, 10), rng.choice([probe, twin])
        hold = module.hold_mut if mutable else module.hold
        if any(start < e and s < end and (mutable or m) for _, s, e, m in held):
            refusals += 1
            with conflict():
                hold(x[start:end])
        else:
            held.append((hold(x[start:end]), start, end, mutable))
    assert refusals > 500
    assert len(held) > 20
    held.clear()
    probe.fill(x, 0)


@pytest.mark.parametrize(("first", "second"), [(probe, twin), (twin, probe)])
def test_a_mutable_borrow_in_one_module_blocks_the_other(first, second):
    assert type(first.ramp(1)) is not type(second.ramp(1))
    x = ramp(3)
    held = first.hold_mut(x)
    with conflict():
        second.floats(x)
    held.release()
    held = first.hold(x)
    assert second.floats(x) == [0, 1, 2]
    with conflict():
        second.fill(x, 1)
    held.release()
    second.fill(x, 1)


@pytest.mark.parametrize("names", ["probe, twin", "twin, probe"])
def test_either_module_can_be_first_and_neither_needs_numpy(names):
    script = f"""
        import array, sys, {names}
        first, second = {names}
        x = array.array("f", [1, 2])
        held = first.hold_mut(x)
        try:
            second.floats(x)
        except BufferError:
            print("blocked", "numpy" in sys.modules)
    """
    assert exits_cleanly(script) == ["blocked False"]


def test_a_function_keeps_its_claim_while_it_runs_without_the_gil():
    x, gate = ramp(3), probe.Gate()
    worker = threading.Thread(target=probe.fill_detached, args=(x, 8, gate))
    worker.start()
    try:
        eventually(gate.is_reached)
        with conflict():
            twin.floats(x)
    finally:
        gate.open()
        worker.join()
    assert probe.floats(x) == [8, 8, 8]


@pytest.mark.parametrize(
    "route", [routes.itself, routes.subclass, routes.Modern, memoryview]
)
def test_returning_an_arg_returns_the_callers_object(route):
    y = np.zeros(3, np.float32)
    out = route(y)
    assert probe.negate(ramp(3), out=out) is out
    assert y.tolist() == [0, -1, -2]
    probe.fill(y, 0)


def test_a_result_keeps_the_claim_of_a_buffer_behind_an_expression():
    x = ramp(3)
    result = probe.behind_expression(x)
    assert np.shares_memory(np.from_dlpack(result), x)
    for either in (x, result):
        with pytest.raises(BufferError, match="borrowed mutably"):
            probe.floats(either)
    del result, either
    assert probe.floats(x) == [0, 1, 2]
