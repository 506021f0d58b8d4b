"""A pretrained sentence encoder. Nothing here imports torch until one is used."""

import hashlib
import html
import re
import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tonesift import progress
from tonesift.errors import ModelError
from tonesift.kernels import Array

DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_CHUNK = 256  # texts between two steps of the progress bar
_NOISE = re.compile(r"</?(?:br|p|div|span)\b[^<>]{0,200}>|https?://\S+|(?<!\w)@\w+")
_running = threading.Lock()  # Torch uses every core itself, and its tokenizers are not thread-safe.


class _Network(NamedTuple):
    model: Any
    revision: str | None
    checksum: str


@lru_cache(maxsize=2)
def _load(name: str, revision: str | None) -> _Network:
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
    return _Network(
        model, Path(cached).parent.name if isinstance(cached, str) else revision, digest.hexdigest()
    )


class Encoder:
    """Known by name, revision and a checksum of its weights, which a saved model holds it to."""

    def __init__(self, name: str, revision: str | None = None, checksum: str | None = None) -> None:
        self.name, self.revision, self.checksum = name, revision, checksum
        self._remembered: dict[str, Array] | None = None
        self.seconds_per_text = 0.0  # over its first call

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.name, self.revision, self.checksum)

    def to_json(self) -> dict[str, str | None]:
        return {"name": self.name, "revision": self.revision, "checksum": self.checksum}

    def remembering(self) -> "Encoder":
        """A copy that encodes each distinct text once, however often it is asked."""
        copy = Encoder(self.name, self.revision, self.checksum)
        copy._remembered = {}
        return copy

    def embed(self, texts: Sequence[str]) -> Array:
        """(texts, dimensions), each of length 1."""
        with _running:
            network = _load(self.name, self.revision)
            if network.checksum != (self.checksum or network.checksum):
                raise ModelError(
                    f"The weights of the encoder {self.name!r} are not the ones that this model was "
                    f"trained with (revision {self.revision or 'unknown'}). Restore them, or retrain it."
                )
            found = {} if self._remembered is None else self._remembered
            new = sorted({text for text in texts if text not in found}, key=lambda text: (-len(text), text))
            began = time.perf_counter()
            with progress.task("Encoding", len(new)) as advance:
                for start in range(0, len(new), _CHUNK):
                    chunk = new[start : start + _CHUNK]
                    found.update(zip(chunk, _encode(network.model, chunk), strict=True))
                    advance(len(chunk))
            self.seconds_per_text = self.seconds_per_text or (time.perf_counter() - began) / max(len(new), 1)
            return np.array([found[text] for text in texts], np.float32) if texts else np.empty((0, 0))


def _encode(model: Any, texts: list[str]) -> Array:
    """A text longer than the network reads is cut into windows, whose vectors are averaged by length."""
    texts = [html.unescape(_NOISE.sub(" ", text)).encode(errors="replace").decode() for text in texts]
    windows = [_windows(model, text) for text in texts]
    flat = [window for parts in windows for window in parts]
    vectors = model.encode(flat, normalize_embeddings=True, show_progress_bar=False)
    weights = np.array([len(window) + 1 for window in flat])[:, None]
    sums = np.add.reduceat(vectors * weights, np.cumsum([0, *map(len, windows[:-1])]))
    unit: Array = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)
    return unit


def _windows(model: Any, text: str) -> list[str]:
    room = (model.max_seq_length or np.inf) - 8  # for special tokens, and words cut in two
    if len(text.encode()) <= room or room == np.inf:
        return [text]
    offsets = model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    starts = [start for start, _ in offsets["offset_mapping"]]
    parts = int(-(-len(starts) // room))
    cuts = [0, *(starts[len(starts) * part // parts] for part in range(1, parts))]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def encoder_for(choice: bool | str) -> Encoder | None:
    """The encoder that a recipe names, pinned to the weights that are there now."""
    if not choice:
        return None
    name = DEFAULT if choice is True else str(Path(choice).resolve()) if Path(choice).is_dir() else choice
    with _running:
        network = _load(name, None)
    return Encoder(name, network.revision, network.checksum).remembering()
