"""Threads that Python did not start. A mistake here kills the process, so each has its own."""

import sys

import probe
import pytest
from support.process import PRELUDE, exits_cleanly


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
