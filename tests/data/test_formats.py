import json
import os
import subprocess
import sys
import tarfile
from datetime import date, datetime, time

import openpyxl
import polars as pl
import pytest

from tonesift.data.corpus import read_corpus
from tonesift.data.table import open_table
from tonesift.errors import DataError

RECORDS = [{"text": "çok iyi", "label": 1}, {"text": "null", "label": 0}]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        json_lines(RECORDS),
        "\ufeff" + json_lines(RECORDS).replace("\n", "\r\n \r\n"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"version": 2, "reviews": RECORDS}, indent=2),
        json.dumps({"text": ["çok iyi", "null"], "label": [1, 0]}, indent=2),
        json.dumps({"text": {"0": "çok iyi", "1": "null"}, "label": {"0": 1, "1": 0}}, indent=2),
        json.dumps({"columns": ["text", "label"], "data": [["çok iyi", 1], ["null", 0]]}, indent=2),
    ],
)
def test_json_layouts(saved, name, content):
    assert open_table(saved(content, name)).read().to_dicts() == RECORDS


def test_a_late_key_or_type_is_not_lost(saved, small_blocks):
    records = [{"id": n, "text": "fine"} for n in range(50)] + [{"id": "007", "text": "bad", "late": True}]
    batches = list(open_table(saved(json_lines(records), "a.jsonl")).batches())
    assert len(batches) > 3
    assert pl.concat(batches).rows()[-2:] == [("49", "fine", None), ("007", "bad", True)]


def test_nan_infinity_and_half_an_emoji(saved):
    path = saved('{"text": NaN, "x": 1.5}\n{"text": "cut \\ud83d", "x": Infinity}\n', "a.jsonl")
    assert open_table(path).read().rows() == [(None, "1.5"), ("cut \ufffd", "Infinity")]
    assert open_table(saved('{"text": "cut \\ud83d here"}\n', "a.jsonl")).read().item() == "cut \ufffd here"


def test_x_api_pages_and_tweets(saved):
    tweets = [
        {"id": "1790000000000000001", "text": "حلو", "public_metrics": {"like_count": 2}},
        {"id": "1790000000000000002", "text": "cut…", "note_tweet": {"text": "cut no longer"}},
    ]
    pages = [
        {"data": tweets[:1], "meta": {}},
        {"meta": {"result_count": 0}},
        {"data": tweets[1], "includes": {}},
    ]
    for lines in (tweets, pages):
        frame = open_table(saved(json_lines(lines), "a.jsonl")).read()
        assert frame.select("id", "text").rows() == [
            (tweets[0]["id"], "حلو"),
            (tweets[1]["id"], "cut no longer"),
        ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "cut', "Line 3 .* not valid JSON"),
        ('{"a":' + "[" * 150 + "]" * 150 + "}", "100 levels"),
        ("[" * 100_000, "100 levels"),
    ],
    ids=["cut", "deep", "very deep"],
)
def test_bad_json(saved, line, message):
    with pytest.raises(DataError, match=message):
        open_table(saved(json_lines(RECORDS) + line, "a.jsonl"))


def test_fasttext(saved):
    rows = read_corpus(
        saved("__label__pos good, cheap\n\nvery bad\t__label__neg\n__label__2 , so so\n", "a.txt")
    )
    assert (rows.texts, rows.labels) == (["good, cheap", "very bad", "so so"], ["pos", "neg", "2"])
    with pytest.raises(DataError, match=r"Line 1 .* several labels"):
        read_corpus(saved("__label__a __label__b text\n", "a.txt"))


def test_workbook_keeps_types_below_a_title_and_beside_an_empty_column(tmp_path):
    rows = [
        [],
        [None, "March report"],
        [None, "zip", "day", "moment", "hour", "n", "x", "mixed", "review", "label"],
        [None, "007", date(2024, 3, 1), datetime(2024, 3, 1, 9, 30), time(9, 30), 3, 1e-12, 5, "NA", 1],
        [None, "010", date(2024, 3, 2), datetime(2024, 3, 2), time(10), None, 2.5, "n/a", "so bad", 0],
    ]
    corpus = read_corpus(workbook(tmp_path / "a.xlsx", data=rows))
    assert corpus.frame.row(0) == (*rows[3][1:7], "5", "NA", 1)
    assert corpus.frame["mixed"][1] == "n/a"
    assert (corpus.row_numbers, corpus.labels) == ([4, 5], [1, 0])


def test_sheets(tmp_path):
    tables = {name: [["text", "label"], [name, "pos"]] for name in ("May", "June")}
    path = workbook(tmp_path / "a.xlsx", Notes=[["Notes"], ["made in June"], ["by hand"]], **tables)
    assert read_corpus(path).texts == ["May"]
    assert "'June'" in read_corpus(path).notices[0]
    assert read_corpus(path, sheet="june").texts == read_corpus(path, sheet=3).texts == ["June"]
    with pytest.raises(DataError, match="Did you mean 'June'"):
        read_corpus(path, sheet="Jun")


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.tar.gz", "a.zip"])
def test_a_damaged_file_is_refused(saved, name):
    with pytest.raises(DataError, match=name):
        open_table(saved("text,label\ngood,pos\n", name))


def test_parquet_in_batches(tmp_path, small_blocks):
    frame = pl.DataFrame({"text": [f"review {n}" for n in range(200)], "label": [0, 1] * 100})
    frame.write_parquet(tmp_path / "a[1].parquet")
    table = open_table(tmp_path / "a[1].parquet")
    assert len(list(table.batches())) > 3
    assert table.read().equals(frame)


def test_folder_per_class_and_its_archive(saved, tmp_path):
    saved("about", "corpus/README.txt")
    saved("çok güzel\nışıl ışıl\n", "corpus/all/pos/1.txt")
    saved("kötü, sağlam değil", "corpus/all/neg/1.txt", "cp1254")
    saved(b"\0\1", "corpus/all/neg/.DS_Store")
    with tarfile.open(tmp_path / "corpus.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "corpus", "corpus")
    for name in ("corpus", "corpus/all", "corpus.tar.gz"):
        rows = read_corpus(tmp_path / name)
        assert (rows.texts, rows.labels) == (["kötü, sağlam değil", "çok güzel\nışıl ışıl"], ["neg", "pos"])


@pytest.mark.parametrize("pattern", ["{}.txt", "reviews.{}", "{}_tweets.txt", "rt-polarity.{}"])
def test_file_per_class(saved, tmp_path, pattern):
    saved("good\n\ngreat", pattern.format("pos"))
    saved("bad\r\n", pattern.format("neg"))
    rows = read_corpus(tmp_path)
    assert (rows.texts, rows.labels) == (["bad", "good", "great"], ["neg", "pos", "pos"])


def test_splits_are_not_classes(saved, tmp_path):
    saved("good", "train/pos/1.txt")
    saved("good", "test/pos/1.txt")
    with pytest.raises(DataError, match="is a split"):
        read_corpus(tmp_path)


def test_a_piped_line_does_not_wait_for_the_next(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        os.write(writing, "iyi, güzel\n".encode())
        batches = open_table("-").batches()
        assert next(batches)["text"].to_list() == ["iyi, güzel"]
        os.write(writing, b"one\n\nthree\nfo")
        assert next(batches)["text"].to_list() == ["one", "", "three"]
        os.write(writing, b"ur")
        os.close(writing)
        assert [batch["text"].to_list() for batch in batches] == [["four"]]


def test_lines_of_a_pipe_load_no_heavy_library():
    script = (
        "import sys, tonesift.data.corpus, tonesift.data.writer, tonesift.data.table as t;"
        "print(t.open_table('-').read().item(),"
        "{'numba', 'chardet', 'python_calamine', 'xlsxwriter'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], input="good", text=True) == "good set()\n"


def test_a_key_that_polars_reserves_is_refused(saved):
    with pytest.raises(DataError, match="is reserved"):
        open_table(saved('{"^a$": "x", "text": "good"}\n', "a.jsonl"))
