import json
from collections import Counter

import polars as pl
import pytest

from tonesift.data import columns
from tonesift.data.corpus import read_corpus
from tonesift.data.labels import clean_labels
from tonesift.data.table import open_table
from tonesift.errors import DataError


@pytest.mark.parametrize(
    ("name", "rows", "classes"),
    [
        ("magaza.csv", 11_425, 3),
        ("tr_polarity", 10_660, 2),
        ("astd-tweets.txt", 10_006, 4),
        ("imdb_labelled.txt", 1000, 2),
        ("nu-eg.csv", 2746, 3),
        ("husst-dev.json", 1165, 3),
        ("review_polarity.tar.gz", 2000, 2),
    ],
)
def test_published_files(public_data, name, rows, classes):
    corpus = read_corpus(public_data / "files" / name)
    assert (len(corpus.texts), len(set(corpus.labels))) == (rows, classes)
    assert name != "tr_polarity" or "iğrenç" in "".join(corpus.texts)


@pytest.mark.parametrize(
    ("header", "text", "label"),
    [
        ("review_id,product,reviewText,overall", "reviewText", "overall"),
        ("ItemID,source,SentimentText,Sentiment", "SentimentText", "Sentiment"),
        ("SIRA,ÜRÜN,MÜŞTERİ YORUMU,PUAN", "MÜŞTERİ YORUMU", "PUAN"),
        ("الرقم,المنتج,التعليق,التقييم", "التعليق", "التقييم"),
        ("a,brand,What did you think of it?,d", "What did you think of it?", "d"),
    ],
)
def test_columns_are_found(saved, header, text, label):
    body = "".join(f"r{n},Acme {n % 2},it was rather good {n},{n % 3}\n" for n in range(12))
    rows = read_corpus(saved(f"{header}\n{body}"))
    assert (rows.text_columns, rows.label_column) == ([text], label)
    assert {f"Text column: {text!r}.", f"Label column: {label!r}."} <= set(rows.notices)


def test_a_column_called_review_may_be_the_label(saved):
    rows = read_corpus(saved("review,words\npositive,I liked it a lot\nnegative,not for me at all\n"))
    assert (rows.text_columns, rows.label_column) == (["words"], "review")


def test_labels_are_never_taken_for_a_missing_text(saved):
    with pytest.raises(DataError, match="looks like text"):
        columns.text_columns(open_table(saved("id,date,sentiment\n1,2024-01-01,pos\n")))


def test_two_possible_labels_are_a_question(saved):
    with pytest.raises(DataError, match=r"'a' .*'b' .*--label 'a,b'"):
        read_corpus(saved("text,a,b\ngood,pos,pos\nbad,neg,pos\n"))


def test_column_by_name_or_number(saved):
    table = open_table(saved("Görüş,1,label\nx,y,z\n"))
    assert [columns.column(table, each) for each in ("gorus", 1, "1", "3")] == [
        "Görüş",
        "Görüş",
        "1",
        "label",
    ]
    with pytest.raises(DataError, match="Did you mean 'label'"):
        columns.column(table, "lable")
    with pytest.raises(DataError, match="from 1 to 3"):
        columns.column(table, 0)


def test_text_columns_are_joined_or_mentioned(saved):
    path = saved("title,body,label\nTop buy,works very well,pos\n,broke at once,neg\n")
    assert "Column 'title' also holds text" in " ".join(read_corpus(path).notices)
    assert read_corpus(path, text=["title", 2]).texts == ["Top buy\nworks very well", "broke at once"]


def test_rows_left_out_are_counted(saved):
    path = saved("text,label,split\na,None,x\n,,\n ,pos,x\nb, ,x\nc,spam,x\nd,pos,y\ne,pos,X\n")
    rows = read_corpus(path, label_map=["spam="], where=["split=x"])
    assert (rows.labels, rows.row_numbers, rows.frame["text"].to_list()) == (
        ["None", "pos"],
        [2, 8],
        ["a", "e"],
    )
    reasons = ["empty row", "not matched by --where", "empty text", "blank label", "dropped by --map"]
    assert rows.left_out == dict.fromkeys(reasons, 1)


def test_where(saved):
    path = saved("text,label,year\na,p,2022\nb,p,2023.0\nc,n,2024\n")
    assert read_corpus(path, where=["year=2022", "year=2023"]).texts == ["a", "b"]
    assert read_corpus(path, where=["year!=2022", "label=p"]).texts == ["b"]
    with pytest.raises(DataError, match="No row has year='2025'"):
        read_corpus(path, where=["year=2025"])


@pytest.mark.parametrize(
    "spellings",
    [
        ["pos", "pos", " Pos ", "POS.", "ｐｏｓ"],
        ["1", "1.0", "1.0", "1,0", "+1", "١"],
        ["Tarafsız", "TARAFSIZ"],
        ["iyi", "İYİ", "İyi".lower()],
        ["kötü", "kotu", "KÖTÜ"],
        ["Nötr", "NOTR"],
        ["إيجابي", "ايجابي", "ايجابى", "إِيجـابي"],
        ["محايدة", "محايده"],
        ["سيئ", "سيء", "سىء"],
    ],
)
def test_spellings_are_one_class(spellings):
    cleaned = clean_labels(pl.Series(spellings))
    assert cleaned.to_list() == [spellings[0]] * len(spellings)
    assert "one class" in cleaned.notices[0]


def test_typed_labels_come_back_typed():
    assert clean_labels(pl.Series([1.5, float("nan"), None])).to_list() == [1.5, None, None]
    assert clean_labels(pl.Series([True, False, None])).to_list() == [True, False, None]
    assert clean_labels(pl.Series([0, 1, 2]), {2: 1}).to_list() == [0, 1, 1]
    assert clean_labels(pl.Series([0, 1]), ["1=pos"]).to_list() == ["0", "pos"]


def test_stars_are_suggested_resolved_and_replayed():
    cells = pl.Series(["1", "2.0", "2,5", "3 stars", "3.5", "★★★★☆", "4,5", "5/5"])
    assert "--map stars" in clean_labels(cells).notices[0]
    mapped = clean_labels(cells, ["stars"])
    assert Counter(mapped.to_list()) == {"negative": 2, "neutral": 3, "positive": 3}
    saved_map = json.loads(json.dumps(mapped.label_map))
    assert clean_labels(pl.Series(["1.5", "5", "Neutral"]), saved_map).to_list() == [
        "negative",
        "positive",
        "neutral",
    ]


def test_polarity_is_not_guessed_from_other_numbers():
    assert not clean_labels(pl.Series([0, 1, 2])).notices
    with pytest.raises(DataError, match="'0' is not one"):
        clean_labels(pl.Series([0, 1, 5]), ["stars"])
    assert clean_labels(pl.Series([0, 3, 5]), ["stars", "0=", "3="]).to_list() == [None, None, "positive"]


def test_map_swaps_merges_and_reports_a_typo():
    cleaned = clean_labels(pl.Series(["a", "b", "c", "pos"]), ["A=b", "b=a", "c=a", "pso=x"])
    assert cleaned.to_list() == ["b", "a", "a", "pos"]
    assert "Did you mean 'pos'" in cleaned.notices[0]
    with pytest.raises(DataError, match="neither"):
        clean_labels(pl.Series(["a"]), ["star"])


def test_three_raters(saved):
    rows = read_corpus(saved("text,a,b,c\nw,p,p,P\nx,n,n,p\ny,p,n,o\nz,n,,\nv,,,\n"), label="a,b,c")
    assert (rows.texts, rows.labels) == (["w", "x", "z"], ["p", "n", "n"])
    assert rows.left_out == {"blank label": 1, "raters disagree": 1}
    observed, chance = (1 + 1 / 3 + 0) / 3, (5**2 + 3**2 + 1) / 81
    assert rows.agreement.agreement == pytest.approx(observed)
    assert rows.agreement.kappa == pytest.approx((observed - chance) / (1 - chance))


def test_two_raters_get_cohens_kappa(saved):
    votes = ["y,y"] * 20 + ["y,n"] * 5 + ["n,y"] * 10 + ["n,n"] * 15
    rows = read_corpus(saved("text,a,b\n" + "".join(f"t,{pair}\n" for pair in votes)), label="a,b")
    assert (rows.agreement.agreement, rows.agreement.kappa) == pytest.approx((0.7, 0.4))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\n", "no rows"),
        ("text\ngood\n", "no labels"),
        ("text,label\n,pos\n", r"no usable rows \(empty text: 1\)"),
        ("text,label\n" + "".join(f"t,{n}\n" for n in range(30)), "looks like an id"),
        ("text,label\n" + "".join(f"t,{n % 101}\n" for n in range(500)), "101 classes .* limit is 100"),
    ],
    ids=["header only", "one column", "no texts", "id", "classes"],
)
def test_unusable_files(saved, content, message):
    with pytest.raises(DataError, match=message):
        read_corpus(saved(content))


def test_one_class_is_allowed(saved):
    assert read_corpus(saved("text,label\ngood,pos\ngreat,pos\n")).labels == ["pos", "pos"]


@pytest.mark.parametrize(
    "content",
    [
        "text,label,label_text\ngood,1,positive\nbad,0,negative\n",
        "review,product_title,label\ngood,Acme phone in black,1\nbad,Acme phone in white,0\n",
        "air_sentiment_gold,air_sentiment,text\n1,1,good\n,0,bad\n",
        "text,*,^a$\ngood,1,\nbad,0,\n",
    ],
)
def test_neighbouring_columns_do_not_mislead(saved, content):
    rows = read_corpus(saved(content))
    assert (rows.texts, rows.labels) == (["good", "bad"], ["1", "0"])


@pytest.mark.parametrize(
    "form",
    [
        "5 üzerinden {}",
        "5 yıldız üzerinden {},0",
        "5 ÜZERİNDEN {} YILDIZ",
        "{} out of 5",
        "{}.0 out of 5 stars",
        "Rated {} stars out of 5",
        "{} / 5.0",
        "{} من 5",
        "{} من أصل ٥ نجوم",
        "{} نجمة",
    ],
)
def test_ratings_in_words(form):
    cells = pl.Series([form.format(stars) for stars in (1, 3, 4)])
    assert clean_labels(cells, "stars").to_list() == ["negative", "neutral", "positive"]


@pytest.mark.parametrize("rating", ["10 üzerinden 4", "4 out of 10", "4 من 50"])
def test_other_scales_are_not_stars(rating):
    with pytest.raises(DataError, match="is not one"):
        clean_labels(pl.Series([rating]), "stars")


@pytest.mark.parametrize("source", [pl.DataFrame({"text": ["a", "b"]}), pl.Series(["a", "b"]), ["a"], None])
def test_data_in_memory_is_not_a_file(source):
    with pytest.raises(DataError, match="pass its columns to train or study"):
        read_corpus(source)


@pytest.mark.parametrize(
    ("where", "kept"), [("v=1.10", "b"), ("v=1.1", "a"), ("v!=1.1", "bcde"), ("v=2", "cd"), ("v=2.5", "e")]
)
def test_where_keeps_versions_apart_and_spellings_of_a_number_together(saved, where, kept):
    source = saved("text,label,v\na,pos,1.1\nb,pos,1.10\nc,neg,2.0\nd,neg,2\ne,neg,2.50\n")
    assert "".join(read_corpus(source, where=where).texts) == kept


def test_the_text_column_is_found_when_its_blank_cells_come_first(saved):
    answers = [""] * 1500 + [f"the delivery took {days} days too long" for days in range(20)]
    rows = (f"North East,{answer},{row % 5 + 1}\n" for row, answer in enumerate(answers))
    source = saved("Region,What could we do better?,stars\n" + "".join(rows))
    assert read_corpus(source).text_columns == ["What could we do better?"]


def test_a_mapping_that_changes_nothing_says_so():
    (notice,) = clean_labels(pl.Series(["pos", "neg"]), {"positive": 1, "negative": 0}).notices
    assert notice == "The map changes nothing: the labels are 'pos', 'neg'."
