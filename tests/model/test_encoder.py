import sys

import numpy as np
import pytest

import tonesift
from tonesift.model import encoder
from tonesift.model.explain import ENCODER_LINE
from tonesift.model.network import Network

SMALL = "sentence-transformers/all-MiniLM-L6-v2"


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(tonesift.ModelError, match=r"tonesift\[encoder\]"):
        tonesift.train(["good", "bad"], [1, 0], encoder="some/model")


@pytest.fixture(scope="module")
def model(samples):
    pytest.importorskip("sentence_transformers")
    return tonesift.train(samples["en"].texts, samples["en"].labels, encoder=SMALL, lexicon="none")


def test_it_knows_words_that_training_never_had(model, tmp_path):
    model.save(tmp_path / "m")
    texts = ["splendid, delightful", "defective, malfunctioning"]
    loaded = tonesift.load(tmp_path / "m")
    assert loaded.predict(texts) == ["positive", "negative"]
    assert loaded.predict_proba(texts) == pytest.approx(model.predict_proba(texts), abs=1e-5)
    assert (loaded.reader.encoder.name, len(loaded.reader.encoder.checksum)) == (SMALL, 64)
    assert len(loaded.reader.encoder.revision) == 40
    assert loaded.predict([]) == []


def test_its_share_is_one_line_of_an_explanation(model):
    found = model.explain("splendid thing")
    assert [word.word for word in found.words] == ["splendid", "thing", ENCODER_LINE]
    assert found.bias + sum(word.value for word in found.words) == pytest.approx(found.score)


def test_the_end_of_a_long_text_counts(model):
    opening = "The parcel was sent on a weekday. " * 80
    first, second = model.reader.encoder.embed([opening + "wonderful " * 60, opening + "horrible " * 60])
    assert np.abs(first - second).max() > 0.01


def test_other_or_missing_weights_are_refused(model, tmp_path):
    with pytest.raises(tonesift.ModelError, match="not the ones"):
        encoder.Encoder(SMALL, None, "0" * 64).embed(["a"])
    with pytest.raises(tonesift.ModelError, match="Cannot load the encoder"):
        encoder.Encoder(str(tmp_path / "gone"), None, "0" * 64).embed(["a"])


@pytest.fixture
def encoded(model, monkeypatch):
    """Every text that reaches the network."""
    seen, encode = [], Network.encode
    monkeypatch.setattr(
        Network, "encode", lambda network, texts, layers: seen.extend(texts) or encode(network, texts, layers)
    )
    return seen


def test_labelling_encodes_a_repeated_text_once_and_keeps_the_order(model, encoded, monkeypatch):
    monkeypatch.setattr("tonesift.model.model._ENCODED_AT_ONCE", 2)
    texts = ["splendid", "defective", "delightful", "defective", "splendid"]
    assert model.predict(texts) == ["positive", "negative", "positive", "negative", "positive"]
    assert sorted(encoded) == sorted(set(texts))


def test_padding_does_not_reach_the_inner_layers(model):
    alone, (_, padded) = map(model.reader.encoder.embed, (["fine"], ["a much longer text " * 9, "fine"]))
    assert alone.shape == (1, 3 * 384)
    assert padded == pytest.approx(alone[0], abs=1e-5)


def test_a_folder_with_a_model_of_no_layers_will_do(model, samples, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from transformers import AutoTokenizer

    table = StaticEmbedding(AutoTokenizer.from_pretrained(SMALL), embedding_dim=16)
    SentenceTransformer(modules=[table]).save(str(tmp_path))
    static = tonesift.train(samples["en"].texts, samples["en"].labels, encoder=str(tmp_path))
    assert static.reader.encoder.embed(["", "good"]).shape == (2, 16)
    assert static.predict(["excellent, love it", "terrible, hate it"]) == ["positive", "negative"]


def test_a_study_encodes_each_text_once_and_reports_the_cost(samples, encoded):
    texts, labels = samples["en"].texts, samples["en"].labels
    found = tonesift.study(
        texts, labels, vary={"encoder": [False, SMALL]}, lexicon="none", test=(texts[:9], labels[:9])
    )
    (effect,) = found.effects
    assert (effect.step, effect.verdict, set(effect.texts_per_second)) == ("encoder", "helps", {"from", "to"})
    assert sorted(text for text in encoded if len(text.split()) > 1) == sorted(
        {text for text in texts if len(text.split()) > 1}
    )
