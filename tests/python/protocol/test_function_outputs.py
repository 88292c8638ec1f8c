"""The outputs of a `#[dlpack_function]`: their sizes, and when they are zeroed."""

import numpy as np
import probe
import pytest
from support.refusals import refused


def test_outputs_start_as_zeros_whoever_supplied_them():
    assert [x.tolist() for x in probe.untouched(2)] == [
        [[0, 0], [0, 0]],
        [False, False],
        [0],
    ]
    base, flags = np.ones((3, 4), "float32"), np.full(3, 2, "uint8").view(bool)
    numbers = base[::-1, ::2]
    result = probe.untouched(3, numbers=numbers, flags=flags)
    assert result[0] is numbers and result[1] is flags
    assert base.tolist() == [[0, 1, 0, 1]] * 3
    assert flags.view("uint8").tolist() == [0, 0, 0]


def test_a_later_outputs_refusal_leaves_an_earlier_one_alone():
    numbers, flags = np.ones((3, 2), "float32"), np.ones(3, bool)
    odd = np.frombuffer(bytearray(17), "int64", offset=1)
    for others in ({"flags": np.ones(6, bool)[::2]}, {"flags": flags, "rest": odd}):
        with pytest.raises(BufferError):
            probe.untouched(3, numbers=numbers, **others)
        assert numbers.all() and flags.all()


@pytest.mark.parametrize(
    ("size", "order", "byte", "message"),
    [
        ((3, 2), "C", 1, "column-major"),
        ((3, 2), "C", 2, "column-major"),
        ((256, 2), "F", 1, "expected `rows` to fit `u8`"),
        ((256, 2), "F", 2, "expected `rows` to fit `u8`"),
        ((2, 3), "F", 1, "wider than it is tall"),
    ],
)
def test_the_type_of_a_bool_output_refuses_before_the_zeroing(
    size, order, byte, message
):
    first, mask = np.ones(2, "float32"), np.full(size, byte, "uint8", order)
    refused(Exception, message, probe.masked, size, first=first, mask=mask.view(bool))
    assert first.all() and (mask == byte).all()


def test_a_check_that_fails_after_the_zeroing_is_no_refusal():
    out, mask = np.ones(2, "float32"), np.full((2, 3), 2, "uint8", "F").view(bool)
    capsule = out.__dlpack__(max_version=(1, 0))
    message = "the outputs were zeroed, and then `out`: it is not positive"
    refused(ValueError, message, probe.positive, out=capsule)
    refused(BufferError, "already used", probe.positive, out=capsule)
    refused(ValueError, "were zeroed, and then `mask`", probe.masked, (2, 3), mask=mask)
    assert not out.any() and not mask.any()


@pytest.mark.parametrize("n", [2**44, 2**60, 2**63 - 1])
def test_an_output_that_is_too_large_is_a_memory_error(n):
    refused(MemoryError, f"`numbers`: float32[{n}, 2] is more than", probe.untouched, n)


def test_a_size_that_cannot_be_is_refused():
    refused(
        ValueError,
        "`rest` has a size of n - 1, which is -1 where `n` is 0",
        probe.untouched,
        0,
    )
    refused(ValueError, "`n`", probe.untouched, 2**63)
    with pytest.raises((OverflowError, ValueError)):
        probe.untouched(-1)
