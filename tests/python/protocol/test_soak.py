"""Many crossings on eight threads, of tensors, functions, records and casts, and their refusals.

Memory stays flat, and deleters equal exports.
"""

import collections
import gc
import os
import random
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import probe
import twin
from support import routes, sanitizer
from support.counting import address, alive, eventually, ramp

THREADS = 8
ROUNDS = 10
# Free-threaded Python gives each thread its own heaps, which take this many short rounds to fill.
WARM_UP = 2
# In the full soak, this is less than a leak of one byte in each crossing.
ALLOWED_GROWTH = 3 * 2**20

DATA, LAYOUT = ramp(64).tobytes(), ([64], [1], 0)
ROUTES = [
    routes.itself,
    routes.Modern,
    routes.versioned_capsule,
    routes.subclass,
    memoryview,
]


def resident_bytes():
    gc.collect()
    return 1024 * int(
        subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])
    )


def is_refused(exception, function, *arguments):
    try:
        function(*arguments)
    except exception:
        return True
    return False


def call_functions(module, route, x, y):
    """`x` is the ramp, and `y` may be written."""
    assert module.add_any(route(x), [1] * 64)[5] == 6
    assert module.add_any(x, x, out=y) is y and y[5] == 10
    assert is_refused(ValueError, module.add_any, route(x), y[1:])
    assert is_refused(BufferError, partial(module.add_any, out=y), x, route(y))
    assert is_refused(KeyError, module.ends_badly, route(y), "exception")
    return {"crossings": 12, "refusals": 3}


def pass_records(module, route, x, y):
    linear = {"weight": x.reshape(8, 8), "bias": route(y[:8])}
    made, _ = module.record_like(linear)
    assert made["sums"][0] == 28
    layer = {"weight": route(x.reshape(8, 8))}
    model = module.record_model({"encoder": {"layers": [layer]}})
    assert address(np.from_dlpack(model["encoder.layers.0.weight"])) == address(x)
    assert is_refused(ValueError, module.record_echo, linear | {"bias": route(y)})
    assert is_refused(ValueError, module.record_model, {"head.weight": route(x)})
    assert is_refused(BufferError, module.record_swap, {"a": y, "b": route(y)})
    return {"exports": 2, "crossings": 11, "refusals": 3}


def cast(module, route, x, y):
    assert module.cast(route(x), "float64")[5] == 5
    assert module.cast([[1, 2], [3, 4]], "uint8")[1, 0] == 3
    assert module.record_copy({"a": route(y[::-1]), "b": [1, 2]}) == [y[0], 2]
    assert is_refused(TypeError, module.cast, route(x), "int32")
    assert is_refused(ValueError, module.cast, [1, 256], "uint8")
    return {"crossings": 8, "refusals": 2}


def work(seed, crossings, contested, mailbox):
    """A crossing is one tensor that goes into Rust, comes out of it, or is refused."""
    rng, tally = random.Random(seed), collections.Counter()
    while tally["crossings"] < crossings:
        module, route = rng.choice([probe, twin]), rng.choice(ROUTES)
        x = np.from_dlpack(module.export(DATA, "float32", LAYOUT, keep=rng)[0])
        y, _ = probe.export(DATA, "float32", LAYOUT, to="Numpy")
        probe.negate(route(x), y)
        z = twin.increment(route(y))
        assert np.from_dlpack(z)[5] == -4
        assert probe.dot(rng.choice(routes.LEGACY)(x), x) == 85344
        assert is_refused(TypeError, module.mirror_negative, route(x))
        assert is_refused(BufferError, module.swap, y, route(y))
        tally.update(exports=2, crossings=11, refusals=2)
        more = rng.choice([call_functions, pass_records, cast])
        tally.update(more(module, route, x, y), **{more.__name__: 1})

        # Some other thread drops these, and once in a while a thread that Python does not know.
        mailbox.append((z, module.hold(x)))
        _, held = mailbox.popleft()
        if rng.random() < 0.002:
            held.release_on_thread()

        # Only claims keep these increments from racing.
        was_refused = is_refused(BufferError, module.increment, contested)
        tally.update(crossings=2, refusals=was_refused, increments=not was_refused)
    return tally


def test_soak(request):
    free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    assert not free_threaded or not sys._is_gil_enabled()

    crossings = request.config.getoption("crossings")
    each = -(-crossings // (THREADS * ROUNDS))
    contested, tally, sizes = np.zeros(256, np.float32), collections.Counter(), []
    mailbox = collections.deque((None, probe.hold(ramp(1))) for _ in range(64))
    before = np.add(probe.counts(), twin.counts())
    with ThreadPoolExecutor(THREADS) as pool:
        for start in range(0, THREADS * ROUNDS, THREADS):
            seeds = range(start, start + THREADS)
            tally = sum(
                pool.map(lambda seed: work(seed, each, contested, mailbox), seeds),
                tally,
            )
            # AddressSanitizer holds freed memory back, and `ps` hangs under it.
            if not sanitizer.IS_ON:
                sizes.append(resident_bytes())
    mailbox.clear()
    eventually(lambda: alive() == 0 and len(set(twin.counts())) == 1)

    made, dropped = np.add(probe.counts(), twin.counts()) - before
    print(
        f"\nPython {sys.version.split()[0]}, free-threaded: {free_threaded}, {dict(tally)}"
    )
    print(
        f"made {made}, dropped {dropped}, resident KiB by round: {[s // 1024 for s in sizes]}"
    )
    assert tally["crossings"] >= crossings
    assert made == dropped == tally["exports"]
    assert set(contested.tolist()) == {tally["increments"]}
    assert sanitizer.IS_ON or max(sizes[WARM_UP:]) - sizes[WARM_UP - 1] < ALLOWED_GROWTH
