"""Reading a labelled file, and looking it over."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Unpack

from tonesift.analysis.audit import audit
from tonesift.api.record import Record
from tonesift.data import columns
from tonesift.data.corpus import Rows, read_corpus
from tonesift.data.filters import matching
from tonesift.data.labels import LabelMap
from tonesift.data.table import Layout, Source, Table, open_table
from tonesift.lang.registry import language
from tonesift.model import labeller
from tonesift.model.columns import as_texts
from tonesift.model.detect import detect
from tonesift.model.examples import labelled


@dataclass(frozen=True)
class Corpus(Rows):
    lang: str = field(kw_only=True)

    @property
    def source(self) -> labeller.Source:
        """In a file with no header a column's name is only its place, which says nothing of the next file."""
        if any(re.fullmatch(r"column_\d+", name) for name in self.text_columns):
            return labeller.Source(label_map=self.label_map)
        return labeller.Source(self.text_columns, self.label_column, self.label_map)

    def reading(self) -> dict[str, Any]:
        """How the file was read."""
        agreement = self.agreement and asdict(self.agreement)
        chosen = labeller.Source(self.text_columns, self.label_column, self.label_map)
        return {**chosen._asdict(), "left_out": self.left_out, "agreement": agreement}


def read(
    source: Source | Table,
    *,
    text: columns.Column | Sequence[columns.Column] = (),
    label: columns.Column | Sequence[columns.Column] | None = None,
    lang: str | None = None,
    map: LabelMap | None = None,
    where: str | Sequence[str] = (),
    encoding: str | None = None,
    sheet: str | int | None = None,
    **layout: Unpack[Layout],
) -> Corpus:
    """The texts and labels of a file or folder. What is not given is worked out, and told in `.notices`."""
    rows = read_corpus(
        source, text=text, label=label, label_map=map, where=where, encoding=encoding, sheet=sheet, **layout
    )
    return Corpus(**vars(rows), lang=language(lang or detect(rows.texts)).rules.code)


def read_texts(source: Source, *, like: Sequence[str] = (), encoding: str | None = None) -> list[str]:
    """The texts of a file that needs no labels, from the columns `like` if it has them all."""
    table = open_table(source, encoding=encoding)
    names = columns.text_columns(table, like if set(like) <= set(table.columns) else ())
    return columns.texts_of(table.read(), names)


def inspect(texts: Iterable[Any], labels: Iterable[Any] | None = None, *, lang: str | None = None) -> Record:
    """Statistics and problems, with no training. Rows are numbered from 0."""
    texts, labels, rows = labelled(texts, labels) if labels is not None else (as_texts(texts), None, None)
    return Record(audit(texts, labels, lang or detect(texts), rows or range(len(texts))))


def inspect_table(table: Table, **choices: Any) -> Record:
    """What was read from a file, and what is wrong with it. `choices` are those of `read`."""
    names, layout = (
        columns.text_columns(table, choices["text"]),
        {"format": table.format, "encoding": table.encoding},
    )
    # Standard input can be read only once.
    if choices["label"] or choices["map"] or table.path is None or columns.find_label(table.read(), names):
        corpus = read(table, **choices)
        found = audit(corpus.texts, corpus.labels, corpus.lang, corpus.row_numbers)
        return Record({**found, **layout, **corpus.reading(), "notices": corpus.notices})
    frame = table.read()
    texts, wanted = columns.texts_of(frame, names), matching(frame, choices["where"]).to_list()
    kept = [text for text, matches in zip(texts, wanted, strict=True) if matches and text.strip()]
    notices = [*table.notices, *columns.text_notices(table, names), "No column looks like labels."]
    left_out = {"empty text or not matched": len(texts) - len(kept)} if len(kept) < len(texts) else {}
    return Record({**inspect(kept, lang=choices["lang"]), **layout, "left_out": left_out, "notices": notices})
