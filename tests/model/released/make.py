"""Write the fixtures of a new model format. Those of a released format are never written again."""

import json
import warnings
from pathlib import Path

import tonesift
from tonesift.lang.lists import shipped_path
from tonesift.model.archive import FORMAT

RECIPES = {
    "blend": {},
    "svm": {"stem": True, "stop_words": "mined", "ngrams": 3},
    "naive-bayes": {"normalize": False, "punctuation": "6^2", "clean": "none"},
    "smo": {"stem": "snowball", "select": "qer", "keep": 200},
    "c45": {"char_ngrams": True, "weighting": "tfidf", "min_df": 3},
    "lexicon": {"lexicon": "mined"},
}
AWKWARD = ["", "İYİ DEĞİL!!! :))) <br>&amp; isn’t 👍🏽 www.x.co @a ١٢ جمـــيلٌ", "sooooo goood, not baaad"]

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def write(model, texts, path):
    model.save(path.with_suffix(".tonesift"))
    found = model.label(texts)
    expected = {
        "texts": texts,
        "predicted": model.names(found.predicted),
        "known_words": found.known_words.tolist(),
        "proba": found.proba.round(8).tolist(),
    }
    path.with_suffix(".json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    folder = Path(__file__).with_name(f"format-{FORMAT}")
    folder.mkdir()
    for code in ("en", "tr", "ar", "de"):  # The last stands for the neutral rules.
        sample = tonesift.read(shipped_path("en" if code == "de" else code, "sample.csv"))
        texts = sample.texts[1::16] + AWKWARD
        for kind, keys in RECIPES.items():
            model = tonesift.train(sample.texts[::4], sample.labels[::4], lang=code, classifier=kind, **keys)
            write(model, texts, folder / f"{code}-{kind}")
        if code == "en":
            model = tonesift.train(sample.texts[::8], sample.labels[::8], lang=code, encoder=ENCODER)
            write(model, [*texts, " ".join(sample.texts[2:80:2])], folder / "en-encoder")
