import hashlib
import re
import shutil
import subprocess
import sys

import models
import numpy as np
import onnxruntime
import pytest
import safetensors.torch
import similarity
import torch
import weights


@pytest.fixture(scope="module")
def checkpoint():
    return weights.download()


@pytest.fixture(scope="module")
def encoder():
    return models.Encoder(similarity.download("onnx/model.onnx"))


def test_every_weight_equals_what_safetensors_loads(checkpoint):
    ours, theirs = weights.load(checkpoint), safetensors.torch.load_file(checkpoint)
    assert ours.keys() == theirs.keys()
    assert len(ours) > 100
    for name, weight in ours.items():
        torch.testing.assert_close(weight, theirs[name], rtol=0, atol=0)


def test_the_hand_over_adds_under_5_percent_of_the_file(checkpoint):
    # A process of its own has no freed memory for a copy to hide in.
    output = subprocess.check_output([sys.executable, weights.__file__], text=True)
    print(output)
    handed_over, read = map(int, re.findall(r"(-?\d+) bytes more", output))
    size = checkpoint.stat().st_size
    assert handed_over < 0.05 * size
    assert read > 0.9 * size, "the measure must see mapped pages"


def test_a_write_from_pytorch_neither_crashes_nor_alters_the_file(checkpoint, tmp_path):
    path = tmp_path / "model.safetensors"
    shutil.copyfile(checkpoint, path)
    digest = hashlib.sha256(path.read_bytes()).digest()
    bias = weights.load(path)["pooler.dense.bias"]
    bias.fill_(7)
    assert bias.eq(7).all()
    del bias
    assert hashlib.sha256(path.read_bytes()).digest() == digest


def test_four_bit_weights_equal_what_safetensors_loads(tmp_path):
    path = tmp_path / "model.safetensors"
    pairs = torch.arange(6, dtype=torch.uint8).reshape(2, 3)
    safetensors.torch.save_file({"w": pairs.view(torch.float4_e2m1fn_x2)}, path)
    assert models.map_checkpoint(path)["w"].shape == (2, 6)
    ours, theirs = (
        models.copy_checkpoint(path)["w"],
        safetensors.torch.load_file(path)["w"],
    )
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    assert ours.view(torch.uint8).equal(theirs.view(torch.uint8))


def test_a_truncated_checkpoint_is_refused(checkpoint, tmp_path):
    path = tmp_path / "model.safetensors"
    path.write_bytes(checkpoint.read_bytes()[:100_000])
    with pytest.raises(BufferError, match="the file is truncated"):
        weights.load(path)


def test_the_encoder_equals_onnxruntime(encoder):
    ids, mask = (tensor.numpy() for tensor in similarity.tokenize(similarity.SENTENCES))
    session = onnxruntime.InferenceSession(similarity.download("onnx/model.onnx"))
    inputs = {
        "input_ids": ids,
        "attention_mask": mask,
        "token_type_ids": np.zeros_like(ids),
    }
    (expected,) = session.run(["last_hidden_state"], inputs)

    states = np.from_dlpack(encoder.encode(ids, mask))
    encoder.encode(ids[:1], mask[:1])
    np.testing.assert_array_equal(states, expected, strict=True)


def test_a_paraphrase_is_nearer_than_another_topic(encoder):
    _, paraphrase, other = similarity.similarities(encoder, similarity.SENTENCES)
    assert paraphrase > 0.6
    assert other < 0.2


def test_the_input_type_names_what_is_wrong(encoder):
    ids, mask = similarity.tokenize(similarity.SENTENCES)
    with pytest.raises(
        TypeError, match=r"expected int64\[sentences, tokens\], got int32\[3, 9\]"
    ):
        encoder.encode(ids.int(), mask)
