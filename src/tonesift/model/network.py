"""Loading and running a sentence-transformers model. Nothing here imports torch until one is loaded."""

import hashlib
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tonesift.errors import ModelError
from tonesift.kernels import Array

_NOISE = re.compile(r"</?(?:br|p|div|span)\b[^<>]{0,200}>|https?://\S+|(?<!\w)@\w+")


class Network(NamedTuple):
    model: Any
    revision: str | None
    checksum: str

    @property
    def depth(self) -> int:
        """In layers; 0 if it is not a transformer."""
        config = getattr(getattr(self.model[0], "auto_model", None), "config", None)
        return getattr(config, "num_hidden_layers", 0)

    @property
    def _room(self) -> float:
        """The tokens of a window: fewer than the limit, for special tokens and words cut in two."""
        return float(self.model.max_seq_length or np.inf) - 8

    def longest_first(self, texts: Iterable[str]) -> list[str]:
        """By tokens, which characters predict poorly: a batch is padded to its longest text."""

        def tokens(text: str) -> int:
            return len(self.model.tokenizer.tokenize(_plain(text), verbose=False)) if self.depth else 0

        return sorted(texts, key=lambda text: (-tokens(text), text))

    def encode(self, texts: Sequence[str], layers: Sequence[int]) -> Array:
        """(texts, dimensions): the sentence vector, of length 1, then the mean of each of the `layers`.

        A text longer than the network reads is cut into windows, whose vectors are averaged by length.
        """
        windows = [self._windows(_plain(text)) for text in texts]
        flat = [window for parts in windows for window in parts]
        weights = np.array([len(window) + 1 for window in flat], np.float32)[:, None]
        starts = np.cumsum([0, *map(len, windows[:-1])])
        with self._pooling(layers):
            outputs = self.model.encode(flat, output_value=None, show_progress_bar=False)

        def stacked(name: str) -> Array:
            return np.array([output[name].float().cpu().numpy() for output in outputs])

        def averaged(vectors: Array) -> Array:
            means: Array = np.add.reduceat(vectors * weights, starts) / np.add.reduceat(weights, starts)
            return means

        sentences = _unit(averaged(_unit(stacked("sentence_embedding"))))
        return np.hstack([sentences, averaged(stacked("layer_means"))]) if layers else sentences

    @contextmanager
    def _pooling(self, layers: Sequence[int]) -> Iterator[None]:
        """Inside, the model also gives "layer_means": these layers' means over each text's tokens."""
        if not layers:
            yield
            return
        import torch

        def pool(_module: Any, _inputs: Any, features: dict[str, Any]) -> None:
            states, mask = features.pop("all_layer_embeddings"), features["attention_mask"][:, None].float()
            sums = torch.cat([mask @ states[layer].float() for layer in layers], dim=2)
            features["layer_means"] = (sums / mask.sum(dim=2, keepdim=True).clamp(min=1))[:, 0]

        config = self.model[0].auto_model.config
        with self.model[0].register_forward_hook(pool):
            config.output_hidden_states = True
            try:
                yield
            finally:
                config.output_hidden_states = False

    def _windows(self, text: str) -> list[str]:
        if len(text.encode()) <= self._room:
            return [text]
        found = self.model.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        starts = [start for start, _ in found["offset_mapping"]]
        parts = int(-(-len(starts) // self._room))
        cuts = [0, *(starts[len(starts) * part // parts] for part in range(1, parts))]
        return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _plain(text: str) -> str:
    return html.unescape(_NOISE.sub(" ", text)).encode(errors="replace").decode()


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return unit


@lru_cache(maxsize=2)
def load_network(name: str, revision: str | None) -> Network:
    try:
        from huggingface_hub import try_to_load_from_cache
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging
    except ImportError:
        raise ModelError(
            f"The encoder {name!r} needs the extra tonesift[encoder]. In tonesift's folder, run: "
            'pip install ".[encoder]"'
        ) from None
    logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]
    try:
        model = SentenceTransformer(name, revision=revision, trust_remote_code=False)
    except Exception as error:  # The hub, the file system and torch each have errors of their own.
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Cannot load the encoder {name!r} ({reason}). "
            "Give a sentence-transformers model's hub name or folder."
        ) from None
    digest = hashlib.sha256()
    for _, weights in sorted(model.state_dict().items()):
        digest.update(weights.detach().cpu().float().numpy().data)
    # The hub's cache keeps each commit's files in a folder named after it.
    cached = None if revision or Path(name).is_dir() else try_to_load_from_cache(name, "config.json")
    return Network(
        model, Path(cached).parent.name if isinstance(cached, str) else revision, digest.hexdigest()
    )
