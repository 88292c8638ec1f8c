"""Checks that the manual's links work on a git host and in rustdoc: `links.py target/doc`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def faults(docs: Path, rendered: Path) -> Iterator[str]:
    for page in sorted(docs.glob("*.md")):
        text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\[(\w+)(#[\w-]+)?\]", text):
            definition = f"[{name}{anchor}]: {name.replace('_', '-')}.md{anchor}"
            if definition not in text.splitlines():
                yield f"{page.name}: end the page with `{definition}`"

        html = rendered / page.stem.replace("-", "_") / "index.html"
        if not html.exists():
            yield f"{page.name}: add the page to manual.rs"
            continue
        body = html.read_text().partition('class="docblock"')[2]
        for path, anchor in re.findall(r'href="([^":#]*)(?:#([^"]*))?"', body):
            target = html.parent / path if path else html
            if not target.is_file():
                yield f"{page.name}: link to {path} by a label, and list it in manual.rs"
            elif anchor and f'id="{anchor}"' not in target.read_text():
                yield f"{page.name}: no heading answers to {path}#{anchor}"


if __name__ == "__main__":
    docs = Path(__file__).parent.parent / "docs"
    sys.exit(
        "\n".join(faults(docs, Path(sys.argv[1], "dlpack_runtime/manual"))) or None
    )
