"""How PyO3 names the argument that it could not extract, which depends on its version."""

import probe
import pytest

# PyO3 alone refuses this argument. Before 0.29 it adds no note, and names only a `TypeError`'s argument.
with pytest.raises(TypeError) as _refusal:
    probe.ramp("a string")
SINCE_0_29 = hasattr(_refusal.value, "__notes__")


def message(error, argument):
    """Checks that `error` names the argument as well as this PyO3 can, and gives the rest of it."""
    if SINCE_0_29:
        assert error.__notes__ == [f"while processing {argument!r}"]
    elif type(error) is TypeError:
        before, _, rest = str(error).partition(": ")
        assert before == f"argument {argument!r}"
        return rest
    return str(error)


# The extension's shared library. In a wheel, `probe` is a package around it.
LIBRARY = getattr(probe, "probe", probe).__file__
