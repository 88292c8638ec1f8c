"""A module and its state dict are the same record."""

import probe
import torch
from torch import nn


def test_a_module_and_its_state_dict_give_the_same_memory():
    model = nn.Module()
    model.encoder = nn.Module()
    model.encoder.layers = nn.ModuleList([nn.Linear(3, 2), nn.Linear(2, 4, bias=False)])
    model.head = nn.Linear(4, 1)
    expected = {name: weight.data_ptr() for name, weight in model.state_dict().items()}
    for given in (model.state_dict(), model.requires_grad_(False)):
        result = probe.record_model(given)
        assert {
            name: torch.from_dlpack(one).data_ptr() for name, one in result.items()
        } == expected
