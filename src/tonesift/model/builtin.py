"""Labelling with no training: the lexicon's cues, mixed by fixed weights."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tonesift.errors import ModelError
from tonesift.features import cues
from tonesift.kernels import Array
from tonesift.lang.registry import BUILT_IN, UNKNOWN, language
from tonesift.learn.classifier import Classifier
from tonesift.learn.table import Table
from tonesift.model.columns import as_texts
from tonesift.model.detect import CODES, detect, detect_rows, language_shares
from tonesift.model.explain import Explanation
from tonesift.model.labeller import Labeller, Predictions
from tonesift.model.model import Model
from tonesift.model.reader import Reader
from tonesift.recipe import Recipe
from tonesift.text.steps import Steps

CLASSES = ("negative", "neutral", "positive")
_PRIOR = np.array([0.26, 0.5, 0.24])
_RECIPE = Recipe.of({"ngrams": 1, "char_ngrams": False, "negation": False})  # The lexicon negates by itself.


def _table() -> Table:
    """Late and strong words count more, and conceded ones less. Any sentiment at all counts against neutral.

    People soften their complaints with praise, so blame outweighs it and a draw leans to the negative.
    """
    leaning, mix = np.zeros(cues.CUES), np.zeros((cues.CUES, len(CLASSES)))
    leaning[[cues.POLARITY, cues.LATE, cues.EXTREME, cues.CONCEDED]] = 2.0, 0.4, 1.2, -1.2
    leaning[[cues.STRENGTH, cues.NEGATED_PRAISE, cues.NEGATED_BLAME]] = -0.3, -0.5, -0.5
    mix[:, 0], mix[:, 2] = -leaning, leaning
    mix[cues.STRENGTH, 1] = -0.6
    return Table(np.zeros((0, 0, 2), np.float32), np.empty(0), np.empty(0), mix, np.array([0.3, 0.85, -0.3]))


def _no_lexicon(code: str) -> str:
    return (
        f"There is no built-in lexicon for {language(code).name}, only for English, Turkish and Arabic. "
        "Label some rows and train a model: tonesift train DATA -o MODEL."
    )


@cache
def builtin_model(code: str) -> Model:
    spoken = language(code)
    if spoken.rules.code not in BUILT_IN:
        raise ModelError(_no_lexicon(code))
    reader, nothing = Reader(Steps(spoken.rules, _RECIPE), spoken.lexicon), np.empty(0, np.uint64)
    return Model(list(CLASSES), reader, Classifier(_RECIPE, _table(), _PRIOR), nothing, nothing)


class AnyLanguage(Labeller):
    """Each text goes to its own language's lexicon. One in any other language gets the prior."""

    def __init__(self) -> None:
        self.classes, self.lang = list(CLASSES), "mul"

    def __repr__(self) -> str:
        return f"<tonesift built-in lexicons: {', '.join(BUILT_IN)}>"

    def _route(self, texts: list[str]) -> tuple[Predictions, Array]:
        found, rows = detect_rows(texts), len(texts)
        counts, chosen = np.zeros((2, rows), np.int64), np.full(rows, -1)
        best = Predictions(
            np.full(rows, _PRIOR.argmax()), np.tile(_PRIOR, (rows, 1)), np.zeros((rows, 3)), *counts
        )
        for number, code in enumerate(BUILT_IN):
            # A text that gives no sign goes to the lexicon that knows most of its words.
            tried = np.flatnonzero((found == CODES.index(code)) | (found < 0)).tolist()
            tried = [row for row in tried if code != "ar" or found[row] >= 0 or not texts[row].isascii()]
            if tried:
                answers = builtin_model(code).label_batch([texts[row] for row in tried])
                better = (chosen[tried] < 0) | (answers.known_words > best.known_words[tried])
                won = np.array(tried)[better]
                chosen[won] = number
                for kept, new in zip(best, answers, strict=True):
                    kept[won] = new[better]
        return best, chosen

    def label_batch(self, texts: list[str]) -> Predictions:
        return self._route(texts)[0]

    def explain(self, text: str, label: Any = None) -> Explanation:
        (text,) = as_texts([text])
        chosen = self._route([text])[1][0]
        if chosen < 0:
            raise ModelError(_no_lexicon(CODES[detect_rows([text])[0]]))
        return builtin_model(BUILT_IN[chosen]).explain(text, label)

    def check(self, texts: Sequence[str]) -> None:
        """Refuse texts that are mostly in a language with no lexicon."""
        texts = [text for text in texts if any(map(str.isalpha, text))]
        if _foreign_share(texts) > 0.5 or (len(texts) >= 50 and detect(texts) not in BUILT_IN):
            raise ModelError(_no_lexicon(code if (code := detect(texts)) not in BUILT_IN else UNKNOWN))

    def doubt(self, texts: Sequence[str], known_words: int, words: int) -> str | None:
        if (share := _foreign_share(texts[:: len(texts) // 200 + 1])) < 0.05:
            return None
        return f"About {share:.0%} of these texts are in a language with no lexicon, and were left neutral."


def builtin(lang: str | None = None) -> Labeller:
    """The lexicon of a language, which says positive, negative or neutral. With none, each text's own."""
    return builtin_model(lang) if lang else AnyLanguage()


def _foreign_share(texts: Sequence[str]) -> float:
    return sum(share for code, share in language_shares(texts).items() if code not in BUILT_IN)
