"""Measure how often `summary` raises a false alarm and finds a planted drop, and print Markdown tables."""

import argparse
import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import tonesift
from tonesift.data.names import polarity
from tonesift.lang.lists import shipped_path

PHRASES = {"en": "charger overheats", "tr": "şarj aleti ısınıyor", "ar": "الشاحن بيسخن"}
CORPORA = {"en": "en-blitzer-electronics", "tr": "tr-demirtas-products", "ar": "ar-nu-eg"}
PRODUCTS = ("Kettle", "Lamp", "Blender", "Toaster", "Fan", "Heater", "Scale", "Mixer")
USUAL_SHARE = 0.15


@cache
def texts_of(path: Path) -> dict[bool, np.ndarray]:
    """The negative texts, under True, and the others."""
    corpus = tonesift.read(path)
    texts, negative = np.array(corpus.texts, object), np.array([*map(polarity, corpus.labels)]) == "negative"
    return {True: texts[negative], False: texts[~negative]}


def reviews(
    seed: int,
    rows: int = 4800,
    *,
    products: Sequence[str] = PRODUCTS,
    months: int = 12,
    planted: Mapping[tuple[str, int], float] | None = None,
    lang: str = "en",
    corpus: Path | None = None,
) -> pl.DataFrame:
    """Random reviews. `planted` sets a product and month's share; its extra negatives hold the phrase."""
    random, texts = np.random.default_rng(seed), texts_of(corpus or shipped_path(lang, "sample.csv"))
    product, month = random.choice(products, rows), random.integers(1, months + 1, rows)
    share, luck = np.full(rows, USUAL_SHARE), random.random(rows)
    for (name, number), own in (planted or {}).items():
        share[(product == name) & (month == number)] = own
    negative = luck < share
    text = np.where(negative, random.choice(texts[True], rows), random.choice(texts[False], rows))
    text[negative & (luck >= USUAL_SHARE)] += f" {PHRASES[lang]}."
    days = np.datetime64("2025-12") + month + random.integers(0, 28, rows).astype("timedelta64[D]")
    label = np.where(negative, "negative", "positive")
    return pl.DataFrame({"date": days.astype(str), "product": product, "text": text.tolist(), "label": label})


def false_alarms(corpora: Mapping[str, Path | None], files: int) -> None:
    print("| Rows | Products | Periods | A change | A worse group | A phrase | Any |\n" + "|---" * 7 + "|")
    for rows, count, period in (
        (600, 4, "month"),
        (4800, 8, "month"),
        (4800, 100, "month"),
        (4800, 8, "week"),
        (50_000, 8, "month"),
    ):
        alarms = []
        for seed in range(files):
            lang, products = list(corpora)[seed % len(corpora)], [f"P{each}" for each in range(count)]
            frame = reviews(seed, rows, products=products, lang=lang, corpus=corpora[lang])
            found = tonesift.summary(frame, by="product", date="date", period=period, lang=lang).data
            raised = [
                bool(each) for each in (found["changes"], found["worse_groups"], found["latest"]["phrases"])
            ]
            alarms.append([*raised, any(raised)])
        rates = " | ".join(f"{rate:.1%}" for rate in np.mean(alarms, axis=0))
        print(f"| {rows:,} | {count} | {period}s | {rates} |", flush=True)


def detections(corpora: Mapping[str, Path | None], files: int) -> None:
    print("| Rows in the month | Its share | Product and month | Also the phrase, first | Another change |")
    print("|---" * 5 + "|")
    for each, share in ((20, 0.6), (50, 0.3), (50, 0.45), (50, 0.6), (200, 0.25), (200, 0.3), (200, 0.45)):
        results = []
        for seed in range(files):
            lang, month = list(corpora)[seed % len(corpora)], seed // len(corpora) % 12 + 1
            frame = reviews(
                seed, each * 96, planted={("Lamp", month): share}, lang=lang, corpus=corpora[lang]
            )
            changes = tonesift.summary(frame, by="product", date="date", lang=lang).data["changes"]
            wanted = ("Lamp", f"2026-{month:02}", f"2026-{month:02}", "worse")
            right = [
                one
                for one in changes
                if (one["group"], one["period"], one["until"], one["direction"]) == wanted
            ]
            named = any(phrase["phrase"] == PHRASES[lang] for one in right for phrase in one["phrases"][:1])
            results.append([bool(right), named, len(changes) > len(right)])
        rates = " | ".join(f"{rate:.0%}" for rate in np.mean(results, axis=0))
        print(f"| {each} | {share:.0%} | {rates} |", flush=True)


def speed(corpus: Path | None) -> None:
    print("| A million rows, labels from | Seconds | CPU seconds |\n|---|---|---|")
    frame = reviews(0, 1_000_000, planted={("Lamp", 6): 0.3}, lang="tr", corpus=corpus)
    with TemporaryDirectory() as folder:
        for source, rows in (("a column", frame), ("the lexicon", frame.drop("label"))):
            rows.write_csv(path := Path(folder, "reviews.csv"))
            wall, cpu = time.perf_counter(), time.process_time()
            tonesift.summary(path, by="product", date="date")
            print(
                f"| {source} | {time.perf_counter() - wall:.1f} | {time.process_time() - cpu:.1f} |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpora", type=Path, help="take the texts from here, not from the built-in samples"
    )
    parser.add_argument("--files", type=int, default=300, help="for each row of a table")
    parser.add_argument("--only", choices=("alarms", "detections", "speed"))
    args = parser.parse_args()
    corpora = {lang: args.corpora and args.corpora / f"{name}.csv" for lang, name in CORPORA.items()}
    tables = {
        "alarms": lambda: false_alarms(corpora, args.files),
        "detections": lambda: detections(corpora, args.files),
        "speed": lambda: speed(corpora["tr"]),
    }
    for name in [args.only] if args.only else tables:
        tables[name]()
        print()


if __name__ == "__main__":
    main()
