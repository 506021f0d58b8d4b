"""A pretrained sentence encoder, pinned to its weights."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tonesift import progress
from tonesift.errors import ModelError
from tonesift.kernels import Array
from tonesift.model.network import load_network

DEFAULT = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
_CHUNK = 64  # texts between two steps of the progress bar
_running = threading.Lock()  # Torch uses every core itself, and its tokenizers are not thread-safe.


class Encoder:
    """Known by name, revision and a checksum of its weights, which a saved model holds it to."""

    def __init__(
        self,
        name: str,
        revision: str | None = None,
        checksum: str | None = None,
        layers: Sequence[int] = (),
        *,
        remembers: bool = False,  # to encode each distinct text once, however often it is asked
    ) -> None:
        self.name, self.revision, self.checksum = name, revision, checksum
        self.layers = list(map(int, layers))  # the inner ones that are read too
        self._remembered: dict[str, Array] | None = {} if remembers else None
        self.seconds_per_text = 0.0  # over its first call

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, tuple(self.to_json().values())

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "revision": self.revision,
            "checksum": self.checksum,
            "layers": self.layers,
        }

    def embed(self, texts: Sequence[str]) -> Array:
        """(texts, dimensions)"""
        with _running:
            network = load_network(self.name, self.revision)
            if network.checksum != (self.checksum or network.checksum):
                raise ModelError(
                    f"The weights of the encoder {self.name!r} are not the ones that this model was "
                    f"trained with (revision {self.revision or 'unknown'}). Restore them, or retrain it."
                )
            if not all(0 <= layer <= network.depth for layer in self.layers):
                raise ModelError(f"The encoder {self.name!r} has no layers {self.layers}. Retrain the model.")
            found, began = {} if self._remembered is None else self._remembered, time.perf_counter()
            new = network.longest_first({text for text in texts if text not in found})
            with progress.task("Encoding", len(new)) as advance:
                for start in range(0, len(new), _CHUNK):
                    chunk = new[start : start + _CHUNK]
                    found.update(zip(chunk, network.encode(chunk, self.layers), strict=True))
                    advance(len(chunk))
            self.seconds_per_text = self.seconds_per_text or (time.perf_counter() - began) / max(len(new), 1)
            return np.array([found[text] for text in texts], np.float32) if texts else np.empty((0, 0))


def encoder_for(choice: bool | str) -> Encoder | None:
    """The encoder that a recipe names, pinned to the weights that are there now."""
    if not choice:
        return None
    name = DEFAULT if choice is True else str(Path(choice).resolve()) if Path(choice).is_dir() else choice
    with _running:
        network = load_network(name, None)
    # The sentence vector is trained to forget wording and style, which the inner layers still hold.
    layers = [network.depth // 3, 2 * network.depth // 3] if network.depth else []
    return Encoder(name, network.revision, network.checksum, layers, remembers=True)
