"""Memory lives as long as either side needs it, and the process exits cleanly."""

import gc

import probe
import pytest
from support import samples
from support.counting import alive, eventually, ramp, tensor
from support.process import run


def test_an_import_outlives_the_frameworks_array(framework):
    held = probe.hold(framework.offer(framework.make("float32")))
    gc.collect()
    # These would take the memory over, had it been freed.
    others = [framework.make("int32") for _ in range(50)]
    assert held.floats() == samples.values_of("float32")
    del others


def test_an_export_lives_until_the_framework_lets_go(framework):
    array = framework.take(tensor(2, 4))
    result = framework.compute(array)
    assert framework.contents(result) == samples.from_numpy(ramp(2, 4))
    assert alive() == (0 if framework.title == "MLX" else 1)
    del array, result
    eventually(lambda: alive() == 0)


def test_one_array_is_not_both_read_and_written(framework):
    array = framework.make("float32")
    held, argument = probe.hold(framework.offer(array)), framework.offer(array)
    with pytest.raises(BufferError):
        probe.fill(argument, 0)
    assert held.floats() == samples.values_of("float32")


def test_a_clean_exit_after_deleters_on_the_frameworks_threads(name):
    result = run(f"""
        import probe
        from support.counting import ramp, tensor
        from support.frameworks import FRAMEWORKS

        framework = FRAMEWORKS[{name!r}]()
        def exports():
            return tensor(64, 64, keep=object()), probe.increment(tensor(64, 64))

        for _ in range(50):
            results = [framework.compute(framework.take(x)) for x in exports()]
            probe.hold(framework.offer(framework.make("float32"))).release_on_thread()
        print(framework.contents(results[0])[2] == ramp(64, 64).tobytes())

        kept = [framework.take(x) for x in exports()]
        pending = [framework.compute(x) for x in kept]
        held = probe.hold(framework.offer(framework.make("float32")))
    """)
    assert (result.returncode, result.stdout) == (0, "True\n"), result.stderr
