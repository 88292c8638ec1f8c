"""Compares sentences with a real encoder that Rust runs through ort."""

from pathlib import Path

import models
import torch
from huggingface_hub import hf_hub_download

SENTENCES = [
    "a cat sleeps on the sofa",
    "the kitten is asleep on a couch",
    "interest rates rose again",
]


def download(name: str) -> Path:
    return Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", name))


def tokenize(sentences: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
    """The ids and the mask. Each word must be in the vocabulary as it stands."""
    vocabulary = download("vocab.txt").read_text(encoding="utf-8").split("\n")
    rows = [
        torch.tensor(
            [vocabulary.index(word) for word in ["[CLS]", *sentence.split(), "[SEP]"]]
        )
        for sentence in sentences
    ]
    ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
    return ids, (ids != 0).long()


def similarities(encoder: models.Encoder, sentences: list[str]) -> torch.Tensor:
    """The cosine between the first sentence and each one."""
    ids, mask = tokenize(sentences)
    states = torch.from_dlpack(encoder.encode(ids, mask))
    meanings = (states * mask[..., None]).sum(dim=1)
    return torch.cosine_similarity(meanings[:1], meanings)


def main() -> None:
    encoder = models.Encoder(download("onnx/model.onnx"))
    for sentence, cosine in zip(
        SENTENCES, similarities(encoder, SENTENCES), strict=True
    ):
        print(f"{cosine:5.2f}  {sentence}")


if __name__ == "__main__":
    main()
