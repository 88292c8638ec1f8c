import json
import re
from pathlib import Path

import models
import numpy as np
import pytest
import safetensors.torch
import torch
import weights

QUERY = "encoder.layer.3.attention.self.query.weight"


@pytest.fixture(scope="module")
def checkpoint():
    return weights.download().resolve()


@pytest.fixture(scope="module")
def state(checkpoint):
    return safetensors.torch.load_file(checkpoint)


def test_every_weight_lies_where_the_mapped_file_has_it(checkpoint):
    with checkpoint.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = file.tell()
    header.pop("__metadata__", None)

    model = models.map_mini_lm(checkpoint)
    assert model.keys() == header.keys()
    starts = set()
    for name, tensor in model.items():
        array = np.from_dlpack(tensor)
        assert list(array.shape) == header[name]["shape"]
        starts.add(array.ctypes.data - data - header[name]["data_offsets"][0])
    (start,) = starts
    maps = Path("/proc/self/maps").read_text()
    assert re.search(
        rf"^0*{start:x}-.* {re.escape(str(checkpoint))}$", maps, re.MULTILINE
    )


def test_the_embedding_equals_pytorchs(checkpoint, state):
    ids = [101, 7592, 2088, 102]
    part = {name.removeprefix("embeddings."): weight for name, weight in state.items()}
    expected = torch.layer_norm(
        part["word_embeddings.weight"][ids]
        + part["token_type_embeddings.weight"][0]
        + part["position_embeddings.weight"][: len(ids)],
        [384],
        part["LayerNorm.weight"],
        part["LayerNorm.bias"],
        eps=1e-12,
    )
    for model in (models.map_mini_lm(checkpoint), state):
        np.testing.assert_allclose(models.embed(model, ids), expected, atol=1e-5)
    with pytest.raises(IndexError):
        models.embed(state, [30522])


def test_a_renamed_weight_in_a_file_is_refused_by_name(checkpoint, tmp_path):
    path, renamed = tmp_path / "model.safetensors", QUERY.replace("query", "qeury")
    path.write_bytes(
        checkpoint.read_bytes().replace(QUERY.encode(), renamed.encode(), 1)
    )
    message = (
        f"expected `{QUERY}`, which is missing, and got `{renamed}`, which is unknown"
    )
    with pytest.raises(ValueError, match=message):
        models.map_mini_lm(path)


def test_a_reshaped_weight_in_a_file_is_refused_by_name(state, tmp_path):
    path = tmp_path / "model.safetensors"
    safetensors.torch.save_file(state | {QUERY: state[QUERY].reshape(192, 768)}, path)
    message = rf"`{QUERY}`: expected float32\[384, 384\], got float32\[192, 768\]"
    with pytest.raises(ValueError, match=message):
        models.map_mini_lm(path)


def test_a_weight_too_many_is_refused_and_the_pooler_may_be_absent(state):
    with pytest.raises(ValueError, match="got `classifier.weight`, which is unknown"):
        models.embed(state | {"classifier.weight": state[QUERY]}, [101])
    bare = {name: weight for name, weight in state.items() if "pooler" not in name}
    assert models.embed(bare, [101]).shape == (1, 384)
