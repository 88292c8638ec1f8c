"""Reads what `jobs.py` printed and callgrind counted in a folder, and fails if a count outgrew its job."""

import json
import re
import sys
from pathlib import Path

# Ten times the job may cost this many times as much. Names are sorted, and their indices get longer.
MOST = {"instructions": 13, "allocations": 13}
# A vector that doubles may be just full at one size, and half empty at the other.
MOST |= {"bytes": 20, "Python's peak": 20}


def main(folder: Path) -> None:
    jobs: dict[str, list[dict[str, int]]] = {}
    for turn, line in enumerate((folder / "jobs.txt").read_text().splitlines()):
        name, counts = json.loads(line)
        profile = (folder / f"profile.{2 * turn + 2}").read_text()
        (total,) = re.findall(r"^totals: (\d+)", profile, re.MULTILINE)
        jobs.setdefault(name, []).append({"instructions": int(total), **counts})
    assert jobs and not (folder / f"profile.{4 * len(jobs) + 1}").exists()

    faults = []
    print(f"{'ten times the job costs':40}", *(f"{kind:>14}" for kind in MOST))
    for name, (usual, large) in jobs.items():
        ratios = {kind: large[kind] / max(usual[kind], 1) for kind in MOST}
        print(f"{name:40}", *(f"{ratio:14.1f}" for ratio in ratios.values()))
        faults += [f"{name}: {kind}" for kind in MOST if ratios[kind] > MOST[kind]]
    if faults:
        sys.exit("These grow faster than their jobs:\n" + "\n".join(faults))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
