import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

from dlpack_example import Loader
from training import Spirals, train


@pytest.fixture
def spirals():
    torch.manual_seed(0)
    return Spirals()


def test_a_buffer_returns_when_its_last_view_is_dropped(spirals):
    loader = spirals.loader
    features, labels = loader.batch([5, 0, 5])
    assert torch.equal(features, spirals.features[[5, 0, 5]])
    assert labels.tolist() == [2, 0, 2]

    address, row = features.data_ptr(), features[1]
    del features
    other, _ = loader.batch([1, 2, 3])
    assert (loader.allocated, loader.idle) == (2, 0)
    assert other.data_ptr() != address
    assert torch.equal(row, spirals.features[0])

    del row
    assert loader.idle == 1
    assert loader.batch([7, 8, 9])[0].data_ptr() == address


def test_a_batch_outlives_its_loader():
    features, _ = Loader(np.eye(2, dtype=np.float32), np.arange(2)).batch([1])
    assert features.tolist() == [[0, 1]]


def test_bad_arguments_are_refused(spirals):
    with pytest.raises(ValueError, match="expected 1536 labels, got 3"):
        Loader(spirals.features, spirals.labels[:3])
    with pytest.raises(IndexError, match="below 1536, got 1536"):
        spirals.loader.batch([0, 1536])
    assert spirals.loader.allocated == 0


def test_the_loss_falls_with_two_buffers(spirals):
    losses = train(spirals)
    assert losses[-1] < losses[0] / 4
    assert spirals.loader.allocated == spirals.loader.idle == 2


# JAX warns of any fork once another test has used it. The workers do not.
@pytest.mark.filterwarnings("ignore:os.fork")
def test_the_loss_falls_with_worker_processes(spirals):
    losses = train(spirals, workers=2)
    assert losses[-1] < losses[0] / 4
    assert spirals.loader.allocated == 0, "the workers made every batch"


class Reporting(Spirals):
    def __getitem__(self, index):
        return *super().__getitem__(index), self.loader.allocated


@pytest.mark.filterwarnings("ignore:os.fork")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_worker_reuses_its_buffers(start):
    data = Reporting()
    first = data.loader.batch([0])[0].clone()
    rows = torch.randperm(len(data)).view(-1, 32).tolist()
    batches = DataLoader(
        data, None, sampler=rows, num_workers=1, multiprocessing_context=start
    )
    for index, (features, labels, allocated) in zip(rows, list(batches), strict=True):
        assert torch.equal(features, data.features[index])
        assert torch.equal(labels, data.labels[index])
        assert allocated <= 3, "two prefetched batches, and one in the making"
    assert torch.equal(data.loader.batch([0])[0], first)
