"""Writes the benchmark's sentence embeddings: all-MiniLM-L6-v2 on WordNet's shortest definitions.

usage: embed.py WORDNET_FOLDER OUTPUT.npy
"""

import itertools
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
SENTENCES = 100_000
BATCH = 64


def shortest_definitions(wordnet: Path) -> list[str]:
    definitions = set()
    for part in ("noun", "verb", "adj", "adv"):
        for line in (wordnet / f"data.{part}").read_text().splitlines():
            # An entry ends: | definition; "example"; "example"
            gloss = line.partition(" | ")[2]
            definitions.add(gloss.partition('; "')[0].strip())
    definitions.discard("")
    return sorted(definitions, key=lambda text: (len(text), text))[:SENTENCES]


def embed(sentences: list[str]) -> NDArray[np.float32]:
    """Returns the mean of each sentence's token vectors, at unit length, as the model's card says."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding = None
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    encoder = tokenizer.compile()
    tokens = [encoder.encode(sentence).ids for sentence in sentences]
    lengths = np.array([len(ids) for ids in tokens])
    vectors = np.empty((len(sentences), 384), np.float32)
    # Sentences of one length need no padding.
    for length in np.unique(lengths):
        for batch in itertools.batched(np.flatnonzero(lengths == length), BATCH):
            ids = np.array([tokens[i] for i in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[list(batch)] = session.run(None, inputs)[0].mean(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def main(wordnet: Path, output: Path) -> None:
    vectors = embed(shortest_definitions(wordnet))
    np.save(output, np.random.default_rng(0).permutation(vectors))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
