"""Odd but legal Python that could crash, hang or lose data. What may kill the process has its own."""

import sys

import numpy as np
import probe
import pytest
from support import routes
from support.counting import ramp, tensor
from support.process import exits_cleanly

PRELUDE = """
    import ctypes, faulthandler, sys, threading
    import probe
    from support import capi
    from support.counting import alive, ramp, tensor

    faulthandler.dump_traceback_later(120, exit=True)
"""


@pytest.mark.parametrize(
    "value", ["tensor(3)", "tensor(3, to='Numpy')", "probe.hold(tensor(3))"]
)
def test_a_thread_local_is_dropped_when_a_native_thread_leaves_python(value):
    # The stable ABI cannot avoid this bug of older CPythons, so there the thread drops the value itself.
    is_exposed = probe.ABI3 and sys.version_info < (3, 12, 4)
    script = f"""
        local = threading.local()

        @ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)
        def callback(_):
            local.value = {value}
            print(alive())
            if {is_exposed}:
                del local.value

        libc, thread = ctypes.CDLL(None), ctypes.c_void_p()
        assert libc.pthread_create(ctypes.byref(thread), None, callback, None) == 0
        assert libc.pthread_join(thread, None) == 0
        print(alive())
    """
    assert exits_cleanly(PRELUDE, script) == ["1", "0"]


def test_the_end_of_a_long_chain_on_a_device_is_asked_for_another_stream():
    script = """
        ROCM = 10
        x = probe.give(capi.Handmade([3], device_type=ROCM))
        for _ in range(100_000):
            x = probe.give(x)
        try:
            x.__dlpack__(stream=77, max_version=(1, 0))
        except BufferError as error:
            print("nothing can make it wait" in str(error))
    """
    assert exits_cleanly(PRELUDE, script) == ["True"]


@pytest.mark.parametrize(("to", "module"), [("Torch", "torch"), ("Numpy", "numpy")])
def test_a_wrapper_is_used_again_while_it_imports_its_framework(to, module):
    script = f"""
        import faulthandler, sys
        import probe

        faulthandler.dump_traceback_later(120, exit=True)

        def give():
            try:
                probe.give(b"bytes", "{to}")
            except ImportError as error:
                print(error)

        class Finder:
            depth = 0

            def find_spec(self, name, *_):
                if name == "{module}":
                    self.depth = depth = self.depth + 1
                    if depth == 1:
                        give()
                    raise ImportError(depth)

        sys.meta_path.insert(0, Finder())
        give()
    """
    assert exits_cleanly(script) == ["2", "1"]


class Copying(routes.Modern):
    """Answers with a copy, as a producer may when `copy` is `None`."""

    def __dlpack__(self, **keywords):
        return super().__dlpack__(**keywords, copy=True)


@pytest.mark.parametrize("make", [ramp, tensor])
def test_a_copy_that_was_not_asked_for_is_not_written_to(make):
    x = Copying(make(3))
    assert probe.floats(x) == [0, 1, 2]
    with pytest.raises(BufferError, match="read-only"):
        probe.fill(x, 7)


def test_a_copy_in_a_bare_capsule_is_writable():
    capsule = ramp(3).__dlpack__(max_version=(1, 0), copy=True)
    assert np.from_dlpack(probe.increment(capsule)).tolist() == [1, 2, 3]


def test_an_error_that_is_raised_again_is_not_its_own_context():
    error = TypeError("no such keyword")

    class Stubborn:
        def __dlpack__(self, **_):
            raise error

    with pytest.raises(TypeError) as raised:
        probe.describe(Stubborn())
    assert raised.value is error
    assert error.__context__ is None


def test_python_cannot_make_an_empty_tensor_object():
    kind = type(tensor(3))
    for make in (kind, lambda: object.__new__(kind)):
        with pytest.raises(TypeError):
            make()
    # PyO3 cannot freeze a class for the stable ABI of 3.11.
    if not probe.ABI3:
        with pytest.raises(TypeError, match="immutable"):
            kind.__new__ = lambda cls: object.__new__(cls)
