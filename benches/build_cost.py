"""Measures what the derives cost a debug build, beside serde's on the same structs.

Run it with any Python 3.10 or later. It builds in a temporary folder and prints a Markdown table.
Times are the processor time of cargo and its children, which other work on the machine disturbs
less than it does the clock. The two sides take turns, and each figure is the least of its rounds.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

RUNTIME = Path(__file__).resolve().parent.parent / "dlpack-runtime"
TYPES = 100

# The two ways to give a shape.
STRUCTS = [
    """#[dlpack(shape = [height, width, 3])]
    struct NAME { #[dlpack(data)] pixels: STORAGE<u8>, height: usize, width: usize }""",
    """struct NAME {
        #[dlpack(data)] voxels: STORAGE<f32>,
        #[dlpack(shape)] shape: [usize; 3],
        #[dlpack(device)] device: DEVICE,
    }""",
]


@dataclass(frozen=True)
class Side:
    """One library, and the program that uses it."""

    name: str
    dependency: str
    driver: str  # what calls the conversions; not part of the clean build
    imports: str
    derives: str
    storage: str
    device: str
    calls: str

    def struct(self, index: int) -> str:
        text = STRUCTS[index % len(STRUCTS)]
        if self is not OURS:
            text = re.sub(r"#\[dlpack\(.*?\)\]", "", text)
        text = text.replace("STORAGE", self.storage).replace("DEVICE", self.device)
        return f"#[derive({self.derives})] " + text.replace("NAME", f"T{index}")

    def write(self, folder: Path, types: int, *, driven: bool) -> None:
        (folder / "src").mkdir(parents=True, exist_ok=True)
        manifest = (
            '[package]\nname = "user"\nedition = "2024"\n[workspace]\n[dependencies]\n'
        )
        lines = [manifest, self.dependency, self.driver if driven else ""]
        (folder / "Cargo.toml").write_text("\n".join(lines))
        structs = [self.struct(index) for index in range(types)]
        calls = [
            self.calls.replace("NAME", f"T{index}") for index in range(types) if driven
        ]
        head = ["#![allow(unused)]", "use std::hint::black_box;", self.imports]
        source = [*head, *structs, "fn main() {", *calls, "}"]
        (folder / "src/main.rs").write_text("\n".join(source))


OURS = Side(
    name="ours",
    dependency=f"dlpack-runtime = {{ path = {json.dumps(str(RUNTIME))} }}",
    driver="",
    imports="use dlpack_runtime::*;",
    derives="IntoDlpack, FromDlpack",
    storage="Buffer",
    device="Device",
    calls="if let Ok(value) = NAME::from_dlpack(vec![0_u8].into_dlpack().unwrap()) {"
    " black_box(value.as_dlpack().is_ok()); black_box(value.into_dlpack().is_ok()); }",
)
SERDE = Side(
    name="serde",
    dependency='serde = { version = "1", features = ["derive"] }',
    driver='serde_json = "1"',
    imports="use serde::{Deserialize, Serialize};",
    derives="Serialize, Deserialize",
    storage="Vec",
    device="u32",
    calls='if let Ok(value) = serde_json::from_str::<NAME>(black_box("")) {'
    " black_box(serde_json::to_string(&value).is_ok()); }",
)


def cargo(folder: Path, command: str, *, incremental: bool = True) -> float:
    """Runs cargo, and gives the processor time that it took in seconds."""
    env = {
        **os.environ,
        "CARGO_TARGET_DIR": str(folder / "target"),
        "CARGO_INCREMENTAL": str(int(incremental)),
        "RUSTC_WRAPPER": "",
    }
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["cargo", command, "--quiet"], cwd=folder, env=env, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def clean_build(side: Side, folder: Path, incremental: bool) -> float:
    """Builds a crate of one struct, and all its dependencies.

    Cargo builds a dependency incrementally, which is slower at first, only if it is given by a
    path. Ours is and serde is not, so the two are alike only without `incremental`.
    """
    side.write(folder, 1, driven=False)
    cargo(folder, "fetch")
    shutil.rmtree(folder / "target", ignore_errors=True)
    return cargo(folder, "build", incremental=incremental)


def own_build(side: Side, folder: Path, types: int) -> tuple[float, int]:
    """Builds only the user's crate, from nothing. Gives the time, and the bytes of its code."""
    side.write(folder, types, driven=True)
    shutil.rmtree(folder / "target/debug/incremental", ignore_errors=True)
    seconds = cargo(folder, "build")
    sizes = subprocess.check_output(["size", folder / "target/debug/user"], text=True)
    return seconds, int(sizes.splitlines()[1].split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = range(parser.parse_args().rounds)
    sides = (OURS, SERDE)
    with tempfile.TemporaryDirectory() as root:
        folders = {side: Path(root, side.name) for side in sides}
        builds = [(OURS, False), (SERDE, False), (OURS, True), (SERDE, True)]
        clean = [
            [clean_build(side, folders[side], how) for side, how in builds]
            for _ in rounds
        ]
        for side in sides:
            own_build(side, folders[side], 1)  # builds the driver
        # The difference between the two counts leaves out what a program pays only once.
        few, many = len(STRUCTS), len(STRUCTS) + TYPES
        cases = [(side, types) for side in sides for types in (few, many)]
        runs = [
            {case: own_build(case[0], folders[case[0]], case[1]) for case in cases}
            for _ in rounds
        ]

    def per_type(side: Side, figure: int) -> float:
        low, high = (
            min(run[side, types][figure] for run in runs) for types in (few, many)
        )
        return (high - low) / TYPES

    least = [min(times) for times in zip(*clean, strict=True)]
    rows = [
        ("clean build of one struct, in s", least[:2], "1.25"),
        ("the same, with ours by a path", least[2:], "1.25"),
        (
            "each further type, in ms",
            [1000 * per_type(side, 0) for side in sides],
            "1.00",
        ),
        ("code of each type, in kB", [per_type(side, 1) / 1000 for side in sides], ""),
    ]
    print("| debug build | ours | serde | ÷ serde | target |")
    print("| --- | --- | --- | --- | --- |")
    for work, (ours, serde), target in rows:
        print(f"| {work} | {ours:.1f} | {serde:.1f} | {ours / serde:.2f} | {target} |")


if __name__ == "__main__":
    main()
