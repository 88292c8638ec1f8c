"""A function of an extension module, called through its C symbol."""

import pytest
from support.naming import LIBRARY
from support.process import PRELUDE, run


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("attach", "0"),
        ("exception", "-1 KeyError: 'its own'"),
        ("unspeakable", "-1 needs_python panicked: no words"),
        ("payload", "-1 needs_python panicked"),
    ],
)
def test_it_may_use_python_whoever_has_the_gil(how, expected):
    script = f"""
        # `CDLL` releases the GIL for a call, and `PyDLL` does not.
        def call():
            for library in ctypes.CDLL({LIBRARY!r}), ctypes.PyDLL({LIBRARY!r}):
                library.from_c_last_error.restype = ctypes.c_char_p
                status = library.from_c_needs_python(b"{how}")
                print(status, library.from_c_last_error().decode(), flush=True)

        # Below a Rust frame, PyO3 takes the GIL to be held.
        class Producer:
            def __dlpack__(self, **options):
                call()
                return ramp(2).__dlpack__(**options)

        call()
        probe.read(Producer())
    """
    result = run(PRELUDE, script)
    lines = [line.strip() for line in result.stdout.splitlines()]
    assert (result.returncode, lines) == (0, [expected] * 4), result.stderr
