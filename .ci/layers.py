"""Checks the layers of the runtime: `layers.py [path/to/dlpack-runtime/src]`.

It reads tokens, so it sees inside macros and behind every `cfg`. It follows paths, and
cannot tell in which file a method was defined.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The modules that may name each of these crates.
CONFINED = {
    "cudarc": [("driver",), ("adapters", "cudarc")],
    "pyo3": [("python",), ("__private",)],
}
# The core is every module before this one.
FIRST_UPPER = "adapters"

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|b?r(\#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\w+|::|\S""",
    re.DOTALL,
)

Module = tuple[str, ...]


class File:
    def __init__(self, source: Path, path: Path) -> None:
        self.name = path.relative_to(source)
        parts = self.name.with_suffix("").parts
        parts = parts[:-1] if parts[-1] in ("mod", "lib") else parts
        self.module = tuple("__private" if p == "macro_support" else p for p in parts)
        self.text = path.read_text()
        found = [m for m in TOKEN.finditer(self.text) if m[0][:2] not in ("//", "/*")]
        self.starts = [m.start() for m in found]
        self.words = [m[0] for m in found] + ["", "", ""]

    def place(self, k: int) -> str:
        line = self.text.count("\n", 0, self.starts[k]) + 1
        return f"{self.name}:{line}"

    def tree(self, k: int, path: Module) -> Iterator[tuple[Module, str]]:
        """Each path of the path or `use` tree at `k`, with the name that it gets."""
        words = self.words
        while words[k + 1] == "::":
            path, k = (*path, words[k]), k + 2
        if words[k] != "{":
            yield (*path, words[k]), words[k + 2 if words[k + 1] == "as" else k]
            return
        depth = 0
        while depth := depth + (words[k] == "{") - (words[k] == "}"):
            k += 1
            if depth == 1 and words[k - 1] in ("{", ",") and words[k] != "}":
                yield from self.tree(k, path)

    def paths(self) -> Iterator[tuple[int, Module]]:
        """Each path that starts with `crate` or `super`, from the crate's root."""
        scopes: list[Module] = [self.module]
        for k, word in enumerate(self.words):
            if word == "{":
                is_module = self.words[k - 2] == "mod"
                scopes.append(scopes[-1] + (self.words[k - 1],) * is_module)
            elif word == "}":
                scopes.pop()
            elif word in ("crate", "super") and self.words[k + 1] == "::":
                # `pub(in crate::tensor)` uses nothing.
                if self.words[k - 1] == "::" or self.words[k - 2 : k] == ["(", "in"]:
                    continue
                for path, _ in self.tree(k, ()):
                    yield k, absolute(scopes[-1], path)

    def imports(self) -> Iterator[tuple[Module, str]]:
        for k, word in enumerate(self.words):
            if word == "use":
                for path, name in self.tree(k + 1, ()):
                    yield absolute(self.module, path), name

    def after(self, *start: str) -> Iterator[tuple[int, str]]:
        for k in range(len(self.starts)):
            if tuple(self.words[k : k + len(start)]) == start:
                yield k, self.words[k + len(start)]


def absolute(module: Module, path: Module) -> Module:
    for word in path:
        if word == "crate":
            module = ()
        elif word == "super":
            module = module[:-1]
        elif word != "self":
            module = (*module, word)
    return module


class Crate:
    def __init__(self, source: Path) -> None:
        self.files = [File(source, path) for path in sorted(source.rglob("*.rs"))]
        self.modules = {file.module: file for file in self.files}
        root = self.modules[()]
        self.layers = [n for k, n in root.after("mod") if root.words[k + 2] == ";"]
        self.adapters = {m[1] for m in self.modules if m[:1] == ("adapters",) and m[1:]}
        # What a name at the root, or at the top of `tensor`, stands for.
        self.aliases = {(name,): ("adapters", name) for name in self.adapters}
        self.aliases["element",] = ("value", "element")
        for module in [(), ("tensor",)]:
            for path, name in self.modules[module].imports():
                # A derive has the name of its trait.
                is_own = name != "*" and path[0] in self.layers
                if is_own and (*module, name) not in self.modules:
                    self.aliases[*module, name] = path
        for file in self.files:
            for _, name in file.after("macro_export", "]", "macro_rules", "!"):
                self.aliases[name,] = file.module

    def resolve(self, path: Module) -> Module:
        for n in (1, 2):
            path = self.aliases.get(path[:n], path[:n]) + path[n:]
        return path

    def upward_paths(self, file: File) -> Iterator[str]:
        own = file.module[0]
        for k, written in file.paths():
            layer, *_ = self.resolve(written) or ("*",)
            name = "::".join(("crate", *written))
            if layer not in self.layers:
                yield f"{file.place(k)}: cannot place `{name}`: name its module"
            elif self.layers.index(layer) > self.layers.index(own):
                yield f"{file.place(k)}: `{own}` uses `{name}`, of the later `{layer}`"

    def stray_crates(self, file: File) -> Iterator[str]:
        for name, homes in CONFINED.items():
            if not any(file.module[: len(home)] == home for home in homes):
                for k, _ in file.after(name):
                    if file.words[k - 1] != "mod":
                        yield f"{file.place(k)}: the crate {name} is named out of place"

    def upper_features(self, file: File) -> Iterator[str]:
        own = file.module[0]
        if self.layers.index(own) < self.layers.index(FIRST_UPPER):
            for k, quoted in file.after("feature", "="):
                name = quoted.strip('"')
                is_upper = name in self.adapters | {"python"}
                if is_upper and (own, name) != ("driver", "cudarc"):
                    yield f"{file.place(k)}: the core has a `cfg` for `{name}`"

    def tensor_cycles(self) -> Iterator[str]:
        """A folder counts as one file, since its parts share one type."""
        uses: dict[str, set[str]] = {}
        for file in self.files:
            if file.module[:1] == ("tensor",) and file.module[1:]:
                own = file.module[1]
                for k, written in file.paths():
                    path = self.resolve(written)[:2]
                    if path == ("tensor", "*"):
                        yield f"{file.place(k)}: a glob hides which files are used"
                    elif path[:1] == ("tensor",):
                        uses.setdefault(own, set()).update(set(path[1:]) - {own})
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            yield f"tensor: a cycle: {' uses '.join(reversed(error.args[1]))}"

    def faults(self) -> Iterator[str]:
        for file in self.files:
            if file.module:
                yield from self.upward_paths(file)
                yield from self.stray_crates(file)
                yield from self.upper_features(file)
        yield from self.tensor_cycles()


if __name__ == "__main__":
    default = Path(__file__).parent.parent / "dlpack-runtime/src"
    faults = list(Crate(Path(sys.argv[1]) if sys.argv[1:] else default).faults())
    sys.exit("\n".join(faults) or None)
