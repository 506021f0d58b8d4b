"""Mining a stop list."""

from collections.abc import Iterable
from typing import Any

from tonesift.api.record import Record
from tonesift.model.examples import Examples
from tonesift.model.prepare import mined_stop_list
from tonesift.recipe import Recipe


def stopwords(
    texts: Iterable[Any],
    labels: Iterable[Any],
    *,
    lang: str | None = None,
    pool: Iterable[Any] | None = None,
    seed: int = 0,
) -> Record:
    """The frequent words that a classifier can do without. Give `.words` to a recipe as `stop_words`.

    `.uses` counts each of them, `.bands` are the frequency bands, and `.accuracy` is that of inner
    validation with every word left in. The list has seen these labels, so to score it on these same rows,
    use `stop_words="mined"`.
    """
    examples = Examples.of(texts, labels, lang, pool, seed)
    mined = mined_stop_list(examples, Recipe(), examples.rows)
    return Record(
        rows=len(examples.texts),
        pool_rows=len(examples.pool),
        lang=examples.lang,
        words=list(mined.words),
        uses=list(mined.uses),
        accuracy=mined.accuracy,
        bands=[Record(band._asdict()) for band in mined.bands],
    )
