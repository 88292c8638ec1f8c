"""How a wrapper imports its framework. Each test has a process that has not imported it yet."""

import pytest
from support.process import exits_cleanly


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
