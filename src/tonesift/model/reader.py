"""Everything between a text and its features."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tonesift.features.extract import Features, Numbering, add_lexicon, extract
from tonesift.kernels import Array
from tonesift.model.encoder import Encoder
from tonesift.text.lexicon import Lexicon, lexicon
from tonesift.text.steps import Steps
from tonesift.text.tokens import Tokens, Vocabulary


@dataclass(frozen=True)
class Reader:
    steps: Steps
    lexicon_lines: tuple[str, ...] = ()  # for the blend's cues
    encoder: Encoder | None = None

    @cached_property
    def _lexicon(self) -> Lexicon:
        return lexicon(self.steps.speller, self.lexicon_lines)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reader, (self.steps, self.lexicon_lines, self.encoder)

    def forgetful(self) -> "Reader":
        """Without the training texts that the encoder remembers."""
        return replace(self, encoder=copy(self.encoder))

    def features(
        self,
        texts: Sequence[str],
        cut: Tokens,
        numberings: tuple[Numbering, Numbering],
        stems: tuple[Vocabulary, Array] | None = None,
    ) -> Features:
        features = extract(self.steps.apply(cut, stems), self.steps.recipe, *numberings)
        if self.lexicon_lines:
            add_lexicon(features, self._lexicon, cut)
        if self.encoder:
            features.embeddings = self.encoder.embed(texts)
        return features
