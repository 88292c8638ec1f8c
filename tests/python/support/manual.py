"""The tables of docs/frameworks.md, which are the tests' expectations."""

from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "frameworks.md"


def table(heading):
    """The first table under a heading, as `{row: {column: cell}}`."""
    section = PAGE.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].strip()
    lines = next(
        block for block in section.split("\n\n") if block.startswith("|")
    ).splitlines()
    header, _, *rows = (
        [cell.strip(" `*") for cell in line.split("|")[1:-1]] for line in lines
    )
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}
