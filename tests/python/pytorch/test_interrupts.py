"""An interrupt can arrive wherever a subclass runs Python code, and must reach the caller."""

import itertools

import probe
import pytest
import torch


@pytest.mark.parametrize("dtype", [torch.int32, torch.float32, torch.complex64])
def test_an_interrupt_in_any_call_of_torch_function_is_raised(dtype):
    class Interrupted(torch.Tensor):
        calls_left = None

        @classmethod
        def __torch_function__(cls, *arguments, **keywords):
            if cls.calls_left is not None:
                cls.calls_left -= 1
                if cls.calls_left == -1:
                    raise KeyboardInterrupt
            return super().__torch_function__(*arguments, **keywords)

    x = torch.ones(2, dtype=dtype).as_subclass(Interrupted)
    for calls in itertools.count():
        Interrupted.calls_left = calls
        try:
            probe.describe(x)
        except KeyboardInterrupt:
            continue
        assert Interrupted.calls_left >= 0, f"the interrupt in call {calls} was lost"
        break
    assert calls >= 3
