"""Deleters on any thread and at any time. A mistake here kills the process, so each has its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import naming
from support.process import exits_cleanly, run

PRELUDE = """
    import atexit, os, sys, threading, time, weakref
    import numpy as np, probe, twin
    from support import capi, routes
    from support.counting import alive, eventually, ramp, tensor

    class Kept:
        pass

    def exports():
        "Each kind of thing that a deleter may have to drop."
        return [
            tensor(3),
            tensor(3, read_only=True),
            tensor(3, keep=Kept()),
            probe.Grid([1, 2]),
            twin.give(tensor(3)),
            *(probe.identity(route(np.from_dlpack(tensor(3)))) for route in routes.ALL),
        ]

    def headers():
        return [capi.consume(routes.versioned_capsule(x)) for x in exports()]
"""

# PyO3 lets go of references that were dropped without the GIL when it is next called, as by `alive`.
ALL_DROPPED = """
    eventually(lambda: twin.counts() and alive() == 0)
    print("dropped")
"""

SCRIPTS = {
    "on a foreign thread, which must not wait for the GIL": """
        for header in headers():
            capi.join(capi.start_deleting(header))
    """,
    "on many foreign threads at once": """
        threads = [capi.start_deleting(header) for _ in range(20) for header in headers()]
        for thread in threads:
            capi.join(thread)
    """,
    "with the GIL released": """
        for header in headers():
            capi.delete(header)
    """,
    "on Python threads": """
        threads = [threading.Thread(target=capi.delete, args=(header,)) for header in headers()]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    """,
    "imports, on a Rust thread and without the GIL": """
        for release in (probe.Held.release_on_thread, probe.Held.release_detached):
            for route in routes.ALL:
                x = np.from_dlpack(tensor(3))
                release(probe.hold(route(x)))
                probe.fill(x, 1)
        del x
    """,
    "while an exception is pending": """
        producer = capi.Handmade([3])
        try:
            [probe.hold(producer), exports(), 1 / 0]
        except ZeroDivisionError:
            assert producer.deleted == 1
    """,
    "from a finaliser that calls back in": """
        class Reentrant(routes.Modern):
            def __del__(self):
                probe.fill(self.array, 2)
                twin.hold_mut(tensor(3))

        x = ramp(3)
        probe.hold_mut(Reentrant(x)).release()
        assert x.tolist() == [2, 2, 2]
    """,
    "at the end of a long chain": """
        for step in (probe.increment, lambda x: twin.increment(probe.give(x))):
            x = tensor(1)
            for _ in range(50_000):
                x = step(x)
            assert probe.floats(x) == [50_000]
            del x
    """,
}


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_everything_is_dropped(script):
    assert exits_cleanly(PRELUDE, script, ALL_DROPPED) == ["dropped"]


def test_a_foreign_thread_drops_the_rust_value_at_once():
    script = """
        header = capi.consume(tensor(3).__dlpack__())
        assert alive() == 1
        capi.join(capi.start_deleting(header))
        print(alive())
    """
    assert exits_cleanly(PRELUDE, script) == ["0"]


def test_an_import_dropped_on_a_rust_thread_is_deleted_with_no_further_call():
    script = """
        producer = capi.Handmade([3])
        probe.hold(producer).release_on_thread()
        eventually(lambda: producer.deleted)
        print(producer.deleted)
    """
    assert exits_cleanly(PRELUDE, script) == ["1"]


AT_EXIT = {
    "globals hold exports": """
        kept = exports()
        arrays = [np.from_dlpack(x) for x in exports()]
        capsules = [routes.versioned_capsule(x) for x in exports()]
        views = [memoryview(tensor(3)), tensor(3, to="Numpy")]
    """,
    "globals hold imports": """
        held = [probe.hold(route(ramp(3))) for route in routes.ALL]
        sys.held = [twin.hold(x) for x in exports()]
    """,
    "a cycle holds them": """
        cycle = [exports(), probe.hold_mut(ramp(3))]
        cycle.append(cycle)
        del cycle
    """,
    "exit handlers make and drop them": """
        atexit.register(exports)
        atexit.register(exports().clear)
    """,
    "the first use is in an exit handler": """
        atexit.register(lambda: setattr(sys, "kept", exports()))
    """,
    "a finaliser makes them": """
        class Late:
            def __del__(self, identity=probe.identity, make=probe.ramp):
                identity(make(3))
                identity(b"bytes")

        sys.late = Late()
    """,
    "C calls the deleters after Python has gone": """
        import ctypes
        for header in headers():
            assert ctypes.CDLL(None)["__cxa_atexit"](header.deleter, ctypes.byref(header), None) == 0
    """,
    "Rust threads drop imports meanwhile": """
        for delay in range(0, 60_000, 200):
            probe.hold(routes.Modern(np.from_dlpack(tensor(3)))).release_later(delay)
    """,
    "daemon threads are still crossing": f"""
        from operator import attrgetter

        # Rust runs no Python code for it. Exit can abort a thread in that, as the safety page says.
        class Producer(routes.Modern):
            __dlpack__ = property(attrgetter("array.__dlpack__"))
            __dlpack_device__ = property(attrgetter("array.__dlpack_device__"))

        def cross():
            while True:
                out = np.from_dlpack(tensor(3))
                # With PyO3 0.28 any `detach` can abort here, as the safety page says.
                if {naming.SINCE_0_29}:
                    probe.negate(Producer(ramp(3)), out)
                    probe.hold(out).release_detached()
                else:
                    probe.assign(out, Producer(ramp(3)))
                capi.delete(capi.consume(tensor(3, keep=Kept()).__dlpack__()))

        for _ in range(4):
            threading.Thread(target=cross, daemon=True).start()
        eventually(lambda: probe.counts()[0] > 200)
    """,
}


@pytest.mark.parametrize("script", AT_EXIT.values(), ids=AT_EXIT)
def test_a_clean_exit_when(script):
    assert exits_cleanly(PRELUDE, script, "print('done')") == ["done"]


@pytest.fixture
def slow_gil(tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("it needs LD_PRELOAD")
    library, source = tmp_path / "slow_gil.so", Path(__file__).with_name("slow_gil.c")
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, source], check=True)
    monkeypatch.setenv("LD_PRELOAD", f"{os.environ.get('LD_PRELOAD', '')} {library}")
    script = """
        import ctypes
        ensure = (ctypes.CDLL(name).PyGILState_Ensure for name in (None, {!r}))
        print(len({{ctypes.cast(own, ctypes.c_void_p).value for own in ensure}}))
    """
    if exits_cleanly(script.format(str(library))) != ["1"]:
        pytest.skip("this Python is linked statically")


DROPS = {
    "an export": "partial(capi.delete, capi.consume(tensor(3).__dlpack__()))",
    "an import": "probe.hold(ramp(3)).release_detached",
}


@pytest.mark.usefixtures("slow_gil")
@pytest.mark.parametrize("drop", DROPS.values(), ids=DROPS)
@pytest.mark.parametrize(
    "start",
    ["start()", "atexit.register(start)", "tensor(1); atexit._clear(); start()"],
)
def test_a_clean_exit_when_a_daemon_thread_stalls_on_its_way_to_the_gil(drop, start):
    if "detached" in drop and not naming.SINCE_0_29 and sys.version_info < (3, 14):
        pytest.skip("PyO3 0.28 aborts at the end of `detach`, as the safety page says")
    script = f"""
        import ctypes
        from functools import partial

        slow, ready = ctypes.PyDLL(None), threading.Event()

        def work():
            ready.wait()
            drop = {drop}
            slow.stall_this_thread()
            drop()

        def start():
            ready.set()
            eventually(slow.has_stalled)
            print("stalled")

        threading.Thread(target=work, daemon=True).start()
        {start}
    """
    assert exits_cleanly(PRELUDE, script) == ["stalled"]


# A C function of one argument, which would use Python.
LATE_CALLS = {
    "a deleter": "header.deleter, ctypes.byref(header)",
    "a function": f"ctypes.CDLL({naming.LIBRARY!r}).from_c_needs_python, b'attach'",
}


@pytest.mark.usefixtures("slow_gil")
@pytest.mark.parametrize("call", LATE_CALLS.values(), ids=LATE_CALLS)
def test_a_clean_exit_when_a_daemon_thread_under_rust_outlives_python(call):
    script = f"""
        import ctypes

        slow = ctypes.CDLL(None)
        header = capi.consume(tensor(3, keep=Kept()).__dlpack__())

        class Producer(routes.Modern):
            def __dlpack__(self, **keywords):
                slow.call_after_exit({call})

        threading.Thread(target=probe.hold, args=(Producer(ramp(3)),), daemon=True).start()
        eventually(ctypes.PyDLL(None).has_stalled)
        print("stalled")
    """
    assert exits_cleanly(PRELUDE, script) == ["stalled"]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs `__cxa_atexit`")
@pytest.mark.parametrize("call", LATE_CALLS.values(), ids=LATE_CALLS)
def test_a_clean_exit_from_under_rust_when_c_calls_afterwards(call):
    script = f"""
        import ctypes

        header = capi.consume(tensor(3, keep=[Kept()]).__dlpack__())
        call = {call}
        # The argument must outlast Python.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(call))
        ctypes.CDLL(None)["__cxa_atexit"](*call, None)

        class Producer(routes.Modern):
            def __dlpack__(self, **keywords):
                print("exiting", flush=True)
                ctypes.pythonapi.Py_Exit(0)

        probe.hold(Producer(ramp(3)))
    """
    assert exits_cleanly(PRELUDE, script) == ["exiting"]


@pytest.mark.skipif(sys.version_info < (3, 15), reason="exit does not join it")
def test_a_thread_that_an_exit_handler_starts_still_drops():
    script = """
        many = [capi.consume(tensor(3).__dlpack__()) for _ in range(50_000)]

        def work():
            for header in many:
                capi.delete(header)
            print(alive())

        atexit.register(threading.Thread(target=work).start)
    """
    for _ in range(8):
        assert exits_cleanly(PRELUDE, script) == ["0"]


def test_threads_still_drop_after_the_exit_handlers_are_cleared():
    script = """
        header = capi.consume(tensor(3).__dlpack__())
        atexit._clear()
        thread = threading.Thread(target=capi.delete, args=(header,))
        thread.start()
        thread.join()
    """
    assert exits_cleanly(PRELUDE, script, ALL_DROPPED) == ["dropped"]


@pytest.mark.usefixtures("slow_gil")
def test_a_forked_child_does_not_wait_at_exit_for_a_thread_that_it_lacks():
    script = """
        import ctypes, signal, warnings

        slow = ctypes.PyDLL(None)
        header = capi.consume(tensor(3).__dlpack__())

        def work():
            slow.stall_this_thread()
            capi.delete(header)

        threading.Thread(target=work).start()
        eventually(slow.has_stalled)
        warnings.simplefilter("ignore", DeprecationWarning)
        if os.fork():
            print(os.wait()[1])
        else:
            signal.alarm(60)
    """
    assert exits_cleanly(PRELUDE, script) == ["0"]


@pytest.mark.skipif(
    (3, 12) <= sys.version_info < (3, 12, 3), reason="exit forbids a fork"
)
@pytest.mark.usefixtures("slow_gil")
@pytest.mark.parametrize("waits", [True, False], ids=["exit waits", "exit has waited"])
def test_a_child_that_another_thread_forks_during_exit_still_drops(waits):
    script = f"""
        import ctypes, signal, warnings

        slow, exiting = ctypes.PyDLL(None), threading.Event()
        first, second = (capi.consume(tensor(3).__dlpack__()) for _ in range(2))
        warnings.simplefilter("ignore", DeprecationWarning)

        def stall():
            slow.stall_this_thread()
            capi.delete(first)

        def fork():
            exiting.wait()
            time.sleep(0.2)
            if not os.fork():
                signal.alarm(20)
                before = alive()
                capi.delete(second)
                print(before - alive(), flush=True)
                os._exit(0)

        # Python drops this handler after the module's own, and so stays until the fork.
        class Handler:
            def __call__(self):
                exiting.set()

            def __del__(self):
                forker.join()

        forker = threading.Thread(target=fork, daemon=True)
        forker.start()
        atexit.register(Handler())
        if {waits}:
            threading.Thread(target=stall, daemon=True).start()
            eventually(slow.has_stalled)
    """
    assert exits_cleanly(PRELUDE, script) == ["1"]


def test_a_panic_in_drop_does_not_cross_into_c():
    script = """
        probe.panics_on_drop()
        np.from_dlpack(probe.panics_on_drop())
        capi.join(capi.start_deleting(capi.consume(probe.panics_on_drop().__dlpack__())))
        print(probe.counts())
    """
    result = run(PRELUDE, script)
    assert (result.returncode, result.stdout) == (0, "(3, 3)\n")
    assert result.stderr.count("this drop panics on purpose") == 3
