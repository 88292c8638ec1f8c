"""Running a script in an interpreter of its own."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

# For a script that may hang, and must not load a framework.
PRELUDE = """
    import ctypes, faulthandler, sys, threading
    import probe
    from support import capi
    from support.counting import alive, ramp, tensor

    faulthandler.dump_traceback_later(120, exit=True)
"""


def run(*parts):
    paths = [str(Path(__file__).parent.parent), os.environ["PYTHONPATH"]]
    return subprocess.run(
        [
            sys.executable,
            "-X",
            "faulthandler",
            "-c",
            "\n".join(map(textwrap.dedent, parts)),
        ],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def exits_cleanly(*parts):
    """Gives the lines that the script printed."""
    result = run(*parts)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout.splitlines()
