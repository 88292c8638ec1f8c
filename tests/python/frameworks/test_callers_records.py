"""A record crosses to and from each framework with no copy."""

import probe
from support.counting import ramp


def test_each_caller_gets_a_dict_of_its_own_kind(framework, wrapper):
    weight = framework.make("float32")
    given = {"step": 3, "weight": weight}
    assert probe.record_addresses(given) == [framework.address(weight)]

    result, addresses = probe.record_like(given)
    assert (type(result), list(result)) == (dict, ["sums", "rows"])
    assert [type(array) for array in result.values()] == [type(weight)] * 2
    assert [framework.address(array) for array in result.values()] == addresses
    assert framework.contents(result["rows"]) == (
        "int32",
        (2,),
        bytes([0, 0, 0, 0, 1, 0, 0, 0]),
    )


def test_a_record_takes_any_frameworks_arrays(framework):
    weight = framework.make("float32")
    echoed = probe.record_echo({"weight": framework.offer(weight)})["weight"]
    assert probe.record_addresses({"weight": echoed}) == [framework.address(weight)]


def test_a_function_takes_and_returns_a_record(framework, wrapper):
    x = probe.KeptFramework(wrapper.lower()).wrap([1.0, 2.0, 3.0])
    result, columns = probe.record_apply(x, {"weight": ramp(1, 3)})
    assert [type(array) for array in result.values()] == [type(x)] * 2
    assert (float(result["sums"][0]), columns) == (8, 3)
