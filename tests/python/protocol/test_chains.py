"""Chains of tensors, each owning the last. A mistake here kills the process, so each has its own."""

import pytest
from support.process import PRELUDE, exits_cleanly

CHAINS = {
    "rounds inside Rust": "x = probe.cycle_buffer(x, 60_000)",
    "rounds of an ndarray handle": "x = probe.cycle_handle(x, 20_000)",
    "a class that keeps its argument": """
        for _ in range(15_000):
            x = probe.Keeper(x)
    """,
    "that class, NumPy and another module": """
        for _ in range(5_000):
            x = twin.give(probe.Keeper(np.from_dlpack(x)), "Numpy")
    """,
    "buffers": """
        for _ in range(15_000):
            x = memoryview(probe.give(x))
    """,
    "capsules": """
        for _ in range(15_000):
            x = probe.give(x).__dlpack__(max_version=(1, 0))
    """,
}


@pytest.mark.parametrize("chain", CHAINS.values(), ids=CHAINS)
def test_it_is_made_and_dropped_on_a_small_stack(chain):
    start = """
        import numpy as np, twin
        from support.counting import eventually, owned
    """
    finish = """
        def run():
            x, at = owned(ramp(3))
            names = {**globals(), "x": x}
            del x
            exec(CHAIN, names)
            print(probe.describe(names.pop("x")).address == at)

        threading.stack_size(512 << 10)
        thread = threading.Thread(target=run)
        thread.start()
        thread.join()
        eventually(lambda: twin.counts() and alive() == 0)
    """
    chain = f"import textwrap; CHAIN = textwrap.dedent({chain!r})"
    assert exits_cleanly(PRELUDE, start, chain, finish) == ["True"]
