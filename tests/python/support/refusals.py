"""Checks a refusal, and keeps nothing of the call alive."""

import pytest


def refused(kind, message, call, *arguments, **keywords):
    # `pytest.raises` would keep this frame, and so the arguments, alive.
    try:
        call(*arguments, **keywords)
    except kind as error:
        assert message in str(error)
    else:
        pytest.fail(f"expected a refusal: {message}")
