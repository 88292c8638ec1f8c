"""Trains a classifier on batches that src/loader.rs gathers into pooled buffers."""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.utils.data import BatchSampler, DataLoader, Dataset, RandomSampler

from dlpack_example import Loader


class Spirals(Dataset[tuple[Tensor, Tensor]]):
    """Points on three spiral arms, labelled by arm. An index is a list of rows."""

    def __init__(self, size: int = 1536) -> None:
        self.labels = torch.arange(size) % 3
        radius = 0.1 + torch.rand(size)
        angle = 4 * radius + self.labels * (2 * torch.pi / 3) + 0.1 * torch.randn(size)
        self.features = radius[:, None] * torch.stack([angle.cos(), angle.sin()], 1)
        # Sending a tensor to a worker moves it to shared memory, and frees the old
        # memory under any `Loader` that holds it. So move it before there is one.
        self.features.share_memory_()
        self.labels.share_memory_()

    @cached_property
    def loader(self) -> Loader:
        """Made on first use, and left out when a worker is sent the data set."""
        return Loader(self.features, self.labels)

    def __getstate__(self) -> dict[str, Tensor]:
        return {"features": self.features, "labels": self.labels}

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: list[int]) -> tuple[Tensor, Tensor]:
        return self.loader.batch(index)


def train(data: Spirals, workers: int = 0, epochs: int = 6) -> list[float]:
    """Returns the mean loss of each epoch."""
    batches = DataLoader(
        data,
        sampler=BatchSampler(RandomSampler(data), batch_size=64, drop_last=False),
        batch_size=None,
        num_workers=workers,
        persistent_workers=workers > 0,
    )
    model = nn.Sequential(nn.Linear(2, 64), nn.ReLU(), nn.Linear(64, 3))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
    losses = []
    for _ in range(epochs):
        total = 0.0
        for features, labels in batches:
            loss = nn.functional.cross_entropy(model(features), labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item()
        losses.append(total / len(batches))
    return losses


if __name__ == "__main__":
    torch.manual_seed(0)
    spirals = Spirals()
    for epoch, mean in enumerate(train(spirals), 1):
        print(f"epoch {epoch}: loss {mean:.3f}")
    print(f"all the batches shared {spirals.loader.allocated} buffers")
