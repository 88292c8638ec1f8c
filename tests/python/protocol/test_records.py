"""A record comes from a mapping or from attributes, and returns as a flat dict."""

import enum
import itertools
import sys
from collections import namedtuple
from collections.abc import Mapping
from types import MappingProxyType
from types import SimpleNamespace as Object

import numpy as np
import probe
import pytest
from support.counting import address, ramp

HOLDERS = [
    dict,
    Object,
    lambda **members: MappingProxyType(members),
    lambda **members: namedtuple("Members", members)(**members),
]


def shapes(tensors):
    return [(name, tensor.shape) for name, tensor in tensors.items()]


@pytest.mark.parametrize("holder", HOLDERS)
def test_each_member_is_shared(holder):
    weight, bias = ramp(2, 3), ramp(2)
    given = holder(bias=bias, other="anything", weight=weight)
    before = sys.getrefcount(weight)
    assert probe.record_addresses(given) == [address(weight), address(bias)]
    assert sys.getrefcount(weight) == before

    result = probe.record_echo(given)
    assert (type(result), shapes(result)) == (
        dict,
        [("weight", (2, 3)), ("bias", (2,))],
    )
    assert type(result["bias"]) is probe.Tensor
    assert probe.record_addresses(result) == [address(weight), address(bias)]


@pytest.mark.parametrize("holder", HOLDERS)
def test_none_and_a_missing_name_are_absent(holder):
    for bias in ({}, {"bias": None}):
        assert list(probe.record_echo(holder(weight=ramp(2, 3), **bias))) == ["weight"]
    for weight in ({}, {"weight": None}):
        with pytest.raises(ValueError, match="expected `weight`, which is missing"):
            probe.record_echo(holder(bias=ramp(2), **weight))


def test_a_key_that_is_a_string_counts_by_its_text():
    key = enum.Enum("Key", {"WEIGHT": "weight", "BIAS": "bias"}, type=str)
    assert str(key.BIAS) != "bias"
    for weight in ("weight", key.WEIGHT):
        given = {weight: ramp(2, 3), key.BIAS: ramp(2)}
        assert list(probe.record_echo(given)) == ["weight", "bias"]


def test_only_what_the_record_needs_is_fetched():
    class Lazy(Mapping):
        def __iter__(self):
            return iter(["huge", "weight", 7, "\ud800", "weights"])

        def __len__(self):
            return 5

        def __getitem__(self, key):
            fetched.append(key)
            return ramp(2, 3)

    fetched = []
    assert list(probe.record_echo(Lazy())) == ["weight"]
    assert fetched == ["weight"]


@pytest.mark.parametrize(
    ("bias", "kind", "message"),
    [
        (ramp(3), ValueError, "`bias` has rows = 3, but `weight` has rows = 2"),
        (np.zeros(2), TypeError, r"`bias`: expected float32\[rows\], got float64\[2\]"),
        (ramp(4)[::2], BufferError, "`bias`: expected a contiguous"),
        ([1.0, 2.0], TypeError, "`bias`: expected an array"),
    ],
)
def test_a_refusal_names_the_member(bias, kind, message):
    with pytest.raises(kind, match=f"cannot import Linear: {message}"):
        probe.record_echo({"weight": ramp(2, 3), "bias": bias})


@pytest.mark.parametrize("other", [None, 3, ramp(2), [ramp(2)]])
def test_an_object_with_none_of_the_attributes_is_a_wrong_type(other):
    with pytest.raises(
        TypeError, match="expected a mapping, or an object with attributes such as `a`"
    ):
        probe.record_copy(other)


def test_what_python_code_raises_passes_through():
    class Producer:
        def __dlpack__(self, **_):
            raise KeyboardInterrupt("mine")

    class Holder:
        @property
        def weight(self):
            raise ZeroDivisionError

    with pytest.raises(KeyboardInterrupt) as raised:
        probe.record_echo({"weight": Producer()})
    assert raised.value.args == ("mine",)
    assert "cannot import Linear: `weight`" in raised.value.__notes__
    with pytest.raises(ZeroDivisionError):
        probe.record_echo(Holder())


def test_a_refusal_leaves_each_bare_capsule_unused():
    weight, bias = ramp(2, 3), ramp(2)
    capsules = {"weight": weight.__dlpack__(), "bias": bias.__dlpack__()}
    for wrong in ({"bias": ramp(5)}, {"weight": "text"}):
        with pytest.raises((ValueError, TypeError)):
            probe.record_addresses(capsules | wrong)
    assert probe.record_addresses(capsules) == [address(weight), address(bias)]


def test_members_are_claimed_as_arguments_are():
    x = ramp(4)
    with pytest.raises(BufferError, match="`a`: "):
        probe.record_swap({"a": x[:2], "b": x[1:3]})
    assert x.tolist() == [0, 1, 2, 3]
    probe.record_swap({"a": x[:2], "b": x[2:]})
    assert x.tolist() == [2, 3, 0, 1]

    # The first member was taken when the second was refused, and its claim has ended.
    frozen = ramp(4)
    frozen.flags.writeable = False
    with pytest.raises(BufferError, match="`b`: "):
        probe.record_swap({"a": x, "b": frozen})
    probe.record_swap({"a": x, "b": ramp(4)})
    assert x.tolist() == [0, 1, 2, 3]


def test_members_copy_and_cast():
    assert probe.record_copy({}) == [None, None]
    assert probe.record_copy({"b": [[1, 2.5]]}) == [None, 2.5]
    large = ramp(1 << 10, 1 << 10).T
    assert probe.record_copy({"a": large, "b": np.arange(3)}) == [large[-1, -1], 2]


LAYERS = [{"weight": ramp(2, 3), "bias": ramp(2)}, {"weight": ramp(4, 2)}]
FLAT = {
    f"encoder.layers.{k}.{name}": array
    for k, layer in enumerate(LAYERS)
    for name, array in layer.items()
}


@pytest.mark.parametrize(
    "model",
    [
        FLAT,
        FLAT | {"head": None},
        FLAT | {"head.weight": None, "head.bias": None},
        {"encoder.layers": LAYERS},
        {"encoder.layers": dict(enumerate(LAYERS))},
        {"encoder": {"layers": LAYERS}},
        {
            "encoder": {
                "layers.0": LAYERS[0],
                "layers": {"1.weight": LAYERS[1]["weight"]},
            }
        },
        Object(encoder=Object(layers=[Object(**layer) for layer in LAYERS]), other=1),
        Object(encoder={"layers": LAYERS}),
    ],
)
def test_nested_records_come_flat_or_nested_and_return_flat(model):
    result = probe.record_model(model)
    assert shapes(result) == shapes(FLAT)
    assert all(
        address(np.from_dlpack(result[name])) == address(FLAT[name]) for name in FLAT
    )


@pytest.mark.parametrize(
    ("model", "kind", "message"),
    [
        (FLAT | {"extra": 1}, ValueError, "got `extra`, which is unknown"),
        (
            FLAT | {"head": LAYERS[0] | {"x": 1}},
            ValueError,
            "got `head.x`, which is unknown",
        ),
        (FLAT | {"encoder": {"x": 1}}, ValueError, "got `encoder.x`, which is unknown"),
        (
            FLAT | {"encoder.layers": LAYERS},
            ValueError,
            "got `encoder.layers.0.weight` twice",
        ),
        (FLAT | {"head": 3}, TypeError, "`head`: expected a mapping, or an object"),
        (
            FLAT | {"encoder.layers.99999999999.weight": ramp(1, 1)},
            ValueError,
            "expected `encoder.layers.2` before `encoder.layers.99999999999.weight`",
        ),
        (
            {"encoder.layers": []},
            ValueError,
            "expected `encoder.layers.0.weight`, which is",
        ),
        ({"encoder.layers": 3}, TypeError, "`encoder.layers`: expected a sequence"),
        (
            {"encoder.layers": [*LAYERS, {}]},
            ValueError,
            "a member in `encoder.layers.2`",
        ),
        (
            {"encoder.layers": itertools.repeat(None)},
            ValueError,
            "a member in `encoder.layers.0`",
        ),
    ],
)
def test_a_wrong_name_is_refused(model, kind, message):
    with pytest.raises(kind, match=f"cannot import Model: .*{message}"):
        probe.record_model(model)


@pytest.mark.parametrize(
    "last",
    [
        {"encoder.layers.2.weight": None},
        {"encoder.layers.2": None},
        {"encoder.layers.2": {}},
        {"encoder.layers": {2: Object(weight=None)}},
    ],
)
def test_a_last_record_with_no_member_does_not_shorten_its_list(last):
    with pytest.raises(ValueError, match=r"a member in `encoder\.layers\.2`, got none"):
        probe.record_model(FLAT | last)


def test_none_in_a_listed_record_is_absent_wherever_its_members_come():
    given = {"encoder.layers.1.bias": None} | FLAT
    assert shapes(probe.record_model(given)) == shapes(FLAT)
