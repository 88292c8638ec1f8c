"""Hands every weight of a real checkpoint to PyTorch, and shows what that costs in memory."""

import mmap
from pathlib import Path

import models
import torch
from huggingface_hub import hf_hub_download


def download() -> Path:
    return Path(
        hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
    )


def load(path: Path) -> dict[str, torch.Tensor]:
    # `Torch<T>` would copy read-only data. The map is copy-on-write, so PyTorch may share it.
    return {
        name: torch.from_dlpack(weight)
        for name, weight in models.map_checkpoint(path).items()
    }


def resident_bytes() -> int:
    """The memory of this process, mapped pages included. It needs Linux."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def main() -> None:
    path = download()
    size = path.stat().st_size
    before = resident_bytes()
    weights = load(path)
    handed_over = resident_bytes() - before
    for weight in weights.values():
        weight.max()
    read = resident_bytes() - before

    print(f"{len(weights)} weights in {size} bytes")
    print(
        f"resident after the hand-over: {handed_over} bytes more, {handed_over / size:.1%}"
    )
    print(f"resident after reading them: {read} bytes more, {read / size:.1%}")


if __name__ == "__main__":
    main()
