"""Living beside the interpreter: its interrupts, its lock, its queue, its forks and subinterpreters."""

import sys

import numpy as np
import probe
import pytest
from support.counting import ramp
from support.process import PRELUDE, exits_cleanly

HAS_GIL = getattr(sys, "_is_gil_enabled", lambda: True)()


@pytest.mark.parametrize(
    ("module", "call"),
    [
        ("atexit", "probe.ramp(3)"),
        ("_multiarray_umath", "probe.floats(ramp(3))"),
        ("_multiarray_umath", "probe.ramp(3).__array_interface__"),
    ],
    ids=["installing the hooks", "loading NumPy's ABI", "the array interface"],
)
def test_an_interrupt_in_the_first_call_is_raised_and_the_work_is_done_later(
    module, call
):
    script = f"""
        import builtins
        real, asked = builtins.__import__, []

        def interrupt_once(name, *rest, **options):
            if name.endswith({module!r}):
                asked.append(name)
                if len(asked) == 1:
                    raise KeyboardInterrupt
            return real(name, *rest, **options)

        builtins.__import__ = interrupt_once
        try:
            {call}
        except KeyboardInterrupt:
            print("interrupted")
        {call}
        {call}
        print(len(asked))
    """
    assert exits_cleanly(PRELUDE, script) == ["interrupted", "2"]


@pytest.mark.parametrize(
    "attribute", ["__mro__", "__module__", "__dict__", "__dlpack_c_exchange_api__"]
)
def test_an_interrupt_while_a_type_is_inspected_is_raised(attribute):
    pending = []

    class Meta(type):
        def __getattribute__(cls, name):
            if name == attribute and pending:
                raise pending.pop()
            return super().__getattribute__(name)

    class Array(bytes, metaclass=Meta):
        __dlpack_c_exchange_api__ = None

    x = Array(b"ab")
    pending.append(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        probe.read(x)
    assert probe.read(x).data == b"ab"


# With so long a switch interval, the other thread runs only if the call releases the GIL.
OTHERS_RUN = """
    import numpy as np
    sys.setswitchinterval(1000)
    large, small = np.ones(1 << 22, np.float32), np.ones((1 << 20) - 1, np.float32)

    def others_run_during(call, tries):
        gate, ran = threading.Lock(), []
        gate.acquire()
        thread = threading.Thread(target=lambda: ran.append(gate.acquire()))
        call()
        thread.start()
        gate.release()
        for _ in range(tries):
            call()
            if ran:
                break
        answer = bool(ran)
        thread.join()
        return answer
"""


def test_a_large_copy_releases_the_gil():
    script = """
        from support import routes
        result = probe.give(large)
        calls = [
            lambda: probe.copy_argument(large),
            lambda: probe.copy_argument(large[::-2]),
            lambda: probe.copy_argument(routes.Modern(large)),
            lambda: result.__dlpack__(copy=True),
            lambda: probe.cast_signal(large.view(np.int32)),
            lambda: probe.record_copy({"a": large}),
        ]
        print([others_run_during(call, tries=500) for call in calls])
    """
    assert exits_cleanly(PRELUDE, OTHERS_RUN, script) == [str([True] * 6)]


@pytest.mark.skipif(not HAS_GIL, reason="there is no GIL to keep")
def test_a_small_copy_and_one_that_the_users_code_makes_keep_the_gil():
    script = """
        result = probe.give(small)
        calls = [
            lambda: probe.copy_argument(small),
            lambda: result.__dlpack__(copy=True),
            lambda: probe.copy_in_body(large),
            lambda: probe.copy_in_check(large),
        ]
        print([others_run_during(call, tries=5) for call in calls])
    """
    assert exits_cleanly(PRELUDE, OTHERS_RUN, script) == [str([False] * 4)]


def test_a_large_copy_has_the_right_values():
    x = ramp(1 << 21)[::-2]
    assert probe.read_copy(x).data == x.tobytes()
    assert np.array_equal(np.from_dlpack(probe.give(x), copy=True), x)


def test_many_drops_on_rust_threads_queue_one_pending_call():
    script = """
        def fill_the_queue():
            add, nothing = ctypes.pythonapi.Py_AddPendingCall, ctypes.CDLL(None).sched_yield
            print(sum(add(nothing, None) == 0 for _ in range(100)))

        def drop_many():
            for _ in range(100):
                probe.hold(ramp(3)).release_on_thread()

        def while_blocked(*steps):
            # The main thread runs pending calls, unless it is waiting in C.
            @ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)
            def work(_):
                for step in steps:
                    step()

            libc, thread = ctypes.PyDLL(None), ctypes.c_void_p()
            create = functools.partial(libc.pthread_create, ctypes.byref(thread), None, work, None)
            join = functools.partial(ctypes.CDLL(None).pthread_join, thread, None)
            assert list(map(operator.call, [create, join])) == [0, 0]

        import functools, operator, time
        while_blocked(fill_the_queue)
        time.sleep(0.01)
        while_blocked(drop_many, fill_the_queue)
    """
    room, left = map(int, exits_cleanly(PRELUDE, script))
    assert left == room - 1 > 0


FORK = """
    import os, time, warnings
    warnings.simplefilter("ignore", DeprecationWarning)

    def refusal(call):
        try:
            call()
        except BufferError as error:
            return "names the fork" if "held at the fork" in str(error) else "refused"
        return "accepted"

    def in_child(*calls):
        if os.fork() == 0:
            print(*map(refusal, calls), sep=", ", flush=True)
            os._exit(0)
        assert os.wait()[1] == 0
"""


def test_a_claim_that_a_fork_strands_is_explained():
    script = """
        x, gate = ramp(3), probe.Gate()
        thread = threading.Thread(target=probe.fill_detached, args=(x, 1, gate))
        thread.start()
        while not gate.is_reached():
            time.sleep(0.001)
        in_child(lambda: probe.floats(x), lambda: probe.floats(x.copy()))
        print(refusal(lambda: probe.floats(x)), flush=True)
        gate.open()
        thread.join()
        in_child(lambda: probe.fill(x, 2))
        held = probe.hold(x)
        in_child(lambda: probe.fill(x, 2))
    """
    assert exits_cleanly(PRELUDE, FORK, script) == [
        "names the fork, accepted",
        "refused",
        "accepted",
        "names the fork",
    ]


# NumPy cannot be loaded in a subinterpreter, and the extension in only one interpreter.
SUBINTERPRETER = """
    import _testcapi, faulthandler, textwrap
    faulthandler.dump_traceback_later(60, exit=True)
    inside = '''
        import threading, probe

        def cross():
            global kept
            try:
                kept = [probe.hold(b"ab"), probe.ramp(2)]
                print(probe.floats(probe.ramp(2)), flush=True)
            except RuntimeError as error:
                print("a thread that the subinterpreter started" in str(error), flush=True)

        cross()
        thread = threading.Thread(target=cross)
        thread.start()
        thread.join()
        cross()
    '''
    assert _testcapi.run_in_subinterp(textwrap.dedent(inside)) == 0
"""


@pytest.mark.skipif(not HAS_GIL, reason="such a subinterpreter needs the GIL")
def test_a_subinterpreter_works_or_names_a_thread_on_which_it_does():
    works = "[0.0, 1.0]"
    on_the_main_thread = "True" if sys.version_info < (3, 12) else works
    assert exits_cleanly(SUBINTERPRETER) == [
        on_the_main_thread,
        works,
        on_the_main_thread,
    ]
