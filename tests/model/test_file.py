import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tonesift
from tonesift.model.archive import FORMAT

FIXTURES = Path(__file__).with_name("released")


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("*/*.tonesift")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_released_model_predicts_the_same(path):
    expected, model = json.loads(path.with_suffix(".json").read_text(encoding="utf-8")), tonesift.load(path)
    if model.recipe.encoder:
        pytest.importorskip("sentence_transformers")
    found = model.label(expected["texts"])
    assert model.names(found.predicted) == expected["predicted"]
    assert found.known_words.tolist() == expected["known_words"]
    assert found.proba == pytest.approx(
        np.array(expected["proba"]), abs=1e-4 if model.recipe.encoder else 1e-6
    )


def test_a_migrated_model_predicts_the_same_when_saved_again(tmp_path):
    pytest.importorskip("sentence_transformers")
    old, texts = tonesift.load(FIXTURES / "format-1/en-encoder.tonesift"), ["splendid", "it broke"]
    old.save(tmp_path / "m")
    assert tonesift.load(tmp_path / "m").predict_proba(texts) == pytest.approx(old.predict_proba(texts))


@pytest.mark.parametrize("name", ["head_weights", "head_axes", "head_forms"])
def test_an_encoders_weights_that_do_not_fit_are_refused(tmp_path, name):
    (path := tmp_path / "m").write_bytes((FIXTURES / "format-2/en-encoder.tonesift").read_bytes())
    rewrite(path, lambda document: document["arrays"][name][1].reverse())
    with pytest.raises(tonesift.ModelError, match="damaged"):
        tonesift.load(path)


def test_every_language_and_classifier_has_a_released_model():
    names = {
        f"{code}-{kind}"
        for code in ("en", "tr", "ar", "de")
        for kind in tonesift.recipe.CHOICES["classifier"]
    }
    for number in range(1, FORMAT + 1):
        assert names | {"en-encoder"} <= {path.stem for path in FIXTURES.glob(f"format-{number}/*.tonesift")}


@pytest.fixture
def saved(models, tmp_path):
    models["en"].save(path := tmp_path / "m.tonesift")
    return path


def rewrite(path, change, **extra):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(document := json.loads(members["model.json"]))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**members, "model.json": json.dumps(document), **extra}.items():
            archive.writestr(name, content)


def test_equal_models_are_equal_files(saved, samples, tmp_path):
    tonesift.train(samples["en"].texts, samples["en"].labels).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_model_keeps_its_own_word_lists(saved, models):
    rewrite(saved, lambda document: document["lexicon"].append("zzqx\t-4"))
    assert tonesift.load(saved).predict(["zzqx"]) == ["negative"] != models["en"].predict(["zzqx"])


def test_a_cut_or_flipped_file_is_refused(saved):
    whole = saved.read_bytes()
    middle = len(whole) // 2
    for content in (b"", whole[:100], whole[:middle], whole[:middle] + b"\xff\x00\xff" + whole[middle + 3 :]):
        saved.write_bytes(content)
        with pytest.raises(tonesift.ModelError, match="damaged or cut short"):
            tonesift.load(saved)


def test_a_pickle_is_not_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "m").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(tonesift.ModelError):
        tonesift.load(tmp_path / "m")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("key", ["format", "text_rules"])
def test_a_newer_file_says_to_upgrade(saved, key):
    rewrite(saved, lambda document: document.update({key: 99}))
    with pytest.raises(tonesift.ModelError, match="upgrade tonesift"):
        tonesift.load(saved)


def test_a_file_that_unpacks_too_large_is_refused(saved):
    rewrite(saved, lambda document: None, padding=bytes(100_000_000))
    with pytest.raises(tonesift.ModelError, match="too large"):
        tonesift.load(saved)


@pytest.mark.parametrize(
    "change",
    [
        lambda document: document["arrays"]["grams"].__setitem__(1, [-1, 1, 2]),
        lambda document: document["arrays"]["keys"].__setitem__(0, "|O"),
        lambda document: document["classes"].pop(),
        lambda document: document["recipe"].update(char_ngrams=False),
        lambda document: document.update(lexicon=[]),
        lambda document: document.update(lexicon=[3]),
        lambda document: document.pop("rules"),
        lambda document: document.update(source={"text_columns": 3}),
    ],
)
def test_parts_that_do_not_fit_are_refused(saved, change):
    rewrite(saved, change)
    with pytest.raises(tonesift.ModelError, match="damaged"):
        tonesift.load(saved)


def test_a_stemming_function_cannot_be_saved(tmp_path):
    model = tonesift.train(["good", "bad"], [1, 0], stem=str.upper)
    with pytest.raises(tonesift.ModelError, match="function"):
        model.save(tmp_path / "m")
    assert list(tmp_path.iterdir()) == []


def test_a_studys_folder_stands_for_its_model(models, samples, tmp_path):
    models["en"].save(tmp_path / "model.tonesift")
    texts, labels = samples["en"].texts, samples["en"].labels
    assert tonesift.load(tmp_path).predict(texts) == models["en"].predict(texts)
    assert tonesift.evaluate(tmp_path, texts, labels) == tonesift.evaluate(models["en"], texts, labels)
