import csv
import json
import os
import tempfile
from datetime import date
from pathlib import Path
from unittest import mock

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonesift.data import sheets, stream
from tonesift.data.atomic import replacing
from tonesift.data.printable import printable
from tonesift.data.table import open_table
from tonesift.data.writer import open_writer, write_workbook
from tonesift.errors import DataError

EXTENSIONS = ["csv", "tsv", "xlsx", "jsonl", "parquet"]
CELLS = st.text(st.sampled_from('"",;\t\n\r =ı😀') | st.characters(codec="utf-8"), max_size=12)


def copy(source, target, **options):
    table = open_table(source)
    with open_writer(target, like=table, **options) as writer:
        for batch in table.batches():
            writer.write(batch)
    return writer


@pytest.mark.parametrize("extension", EXTENSIONS)
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=20), st.sampled_from(",;\t"), st.integers(60, 300)
)
def test_rows_out_equal_rows_in(extension, cells, delimiter, block_bytes):
    rows = [(f"00{n}", *pair) for n, pair in enumerate(cells)]
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(stream, "BLOCK_BYTES", block_bytes):
        source, target = Path(folder, "in.csv"), Path(folder, f"out.{extension}")
        with source.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([("id", "text", "note"), *rows])
        copy(source, target, verbatim=True)
        assert open_table(target, encoding="utf-8").read().fill_null("").rows() == rows


@pytest.mark.parametrize(
    ("encoding", "bom"), [("utf-8", ""), ("utf-8-sig", "\ufeff"), ("cp1254", "\ufeff"), ("utf-16", "\ufeff")]
)
def test_csv_opens_again_where_it_came_from(saved, tmp_path, encoding, bom):
    content = ';yorum;not;not\r\n007;"çok güzel; ışıl ışıl";1,50;\r\n;;;\r\n'
    copy(saved(content, encoding=encoding), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode() == bom + content


def test_formulas_are_guarded_and_numbers_are_not(saved, tmp_path):
    formulas, harmless = (
        ["=1+1", "+A1", "-2+3", "@user hi", " =x", "\tx"],
        ["-5", "+1.5e3", "-1,5", "-", "a=b"],
    )
    source = saved("text;=sum\n" + "".join(f"{cell};1\n" for cell in formulas + harmless))
    assert copy(source, tmp_path / "out.csv").guarded == len(formulas) + 1
    cells = ["'" + cell for cell in formulas] + harmless
    assert (tmp_path / "out.csv").read_text() == "text;'=sum\n" + "".join(f"{cell};1\n" for cell in cells)
    assert copy(source, tmp_path / "out.csv", verbatim=True).guarded == 0
    assert (tmp_path / "out.csv").read_text() == source.read_text()


def test_json_values_come_back_as_they_were(saved, tmp_path):
    records = [
        {"id": 10**25, "big": 2**62 + 1, "text": "a\u2028b", "user": {"tags": ["x", 1]}, "price": 2.5},
        {"id": 2, "big": None, "text": "[1]", "user": {}, "price": "n/a"},
    ]
    copy(saved("\n".join(map(json.dumps, records)), "in.jsonl"), tmp_path / "out.jsonl")
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())) == records


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_any_parquet_type_can_be_written(tmp_path, extension):
    frame = pl.DataFrame(
        {"text": ["ok"], "tags": [["a"]], "raw": [b"\xff"], "day": [date(2024, 3, 1)], "none": [None]}
    )
    moment = pl.col("day").cast(pl.Datetime)
    frame.with_columns(
        zoned=moment.dt.replace_time_zone("UTC"),
        wait=moment - moment,
        kind=pl.col("text").cast(pl.Categorical),
    ).write_parquet(tmp_path / "in.parquet")
    copy(tmp_path / "in.parquet", tmp_path / f"out.{extension}")
    row = open_table(tmp_path / f"out.{extension}").read().row(0, named=True)
    assert (str(row["day"]), row["kind"], str(row["zoned"])[:10]) == ("2024-03-01", "ok", "2024-03-01")


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_a_header_alone_is_kept(saved, tmp_path, extension):
    copy(saved("id,text\n"), tmp_path / f"out.{extension}")
    assert open_table(tmp_path / f"out.{extension}").read().to_dict(as_series=False) == {"id": [], "text": []}


def test_xlsx_holds_text_as_strings(tmp_path):
    texts = ["=1+1", "007", "https://example.com", "{=A1}", "<r><t>x</t></r>"]
    frame = pl.DataFrame({"text": texts, "id": [1234567890123456789, 1, 2, 3, 4]})
    write_workbook(tmp_path / "a.xlsx", {"a/b": frame, "A?B": frame})
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["a b", "A B 2"]
    assert [(cell.value, cell.data_type) for cell in book.active["A"][1:]] == [(text, "s") for text in texts]
    assert [cell.value for cell in book.active["B"][1:3]] == ["1234567890123456789", 1]


def test_xlsx_refuses_what_does_not_fit(tmp_path, monkeypatch):
    with pytest.raises(DataError, match=r"Row 3 of column 'text' .* 32,767"):
        write_workbook(tmp_path / "a.xlsx", {"a": pl.DataFrame({"text": ["x" * 32_767, "😀" * 16_384]})})
    monkeypatch.setattr(sheets, "XLSX_ROWS", 3)
    with pytest.raises(DataError, match="at most 3 rows"):
        write_workbook(tmp_path / "a.xlsx", {"a": pl.DataFrame({"n": [1, 2, 3]})})
    assert not list(tmp_path.iterdir())


def test_the_input_is_never_overwritten(saved, tmp_path):
    source = saved("text\ngood\n")
    (tmp_path / "link.csv").symlink_to(source)
    for target in (source, tmp_path / "link.csv"):
        with pytest.raises(DataError, match="would change the input"):
            copy(source, target)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_an_interrupt_leaves_the_earlier_file(saved, tmp_path, extension):
    target = saved("earlier", f"out.{extension}")
    with pytest.raises(KeyboardInterrupt), open_writer(target) as writer:
        writer.write(pl.DataFrame({"text": ["good"]}))
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "earlier")


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_failed_write_leaves_the_earlier_file(saved, tmp_path, extension):
    resource = pytest.importorskip("resource")
    target, limits = saved("earlier", f"out.{extension}"), resource.getrlimit(resource.RLIMIT_FSIZE)
    frame = pl.select(text=pl.int_range(200_000).hash(1).cast(pl.String))
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    try:
        with pytest.raises(DataError, match="Cannot write"), open_writer(target) as writer:
            writer.write(frame)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "earlier")


def test_new_files_get_normal_permissions(tmp_path):
    with replacing(tmp_path / "new") as temporary:
        temporary.write_text("whole")
    (tmp_path / "plain").write_text("whole")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_stdout_is_exact_in_a_pipe(saved, capsysbinary):
    copy(saved("id;text\n1;\x1b[2Jgood\n"), None)
    assert capsysbinary.readouterr().out == b"id;text\n1;\x1b[2Jgood\n"


def test_stdout_is_harmless_in_a_terminal(saved, monkeypatch):
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as stdout:
        monkeypatch.setattr("sys.stdout", stdout)
        copy(saved("id;text\n1;\x1b[2Jgood\n"), None)
        shown = b""
        while b"good" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert shown.split() == [b"id;text", rb"1;\x1b[2Jgood"]


def test_printable():
    assert printable("a\x1b[31m\x9b\u202eb\nc") == r"a\x1b[31m\x9b\u202eb c"
    assert printable("لا\u200f 👩\u200d💻\nx", lines=True) == "لا\u200f 👩\u200d💻\nx"


def test_a_sheet_keeps_its_name(tmp_path):
    write_workbook(tmp_path / "in.xlsx", {"Ocak Yorumları": pl.DataFrame({"text": ["a"], "id": ["00123"]})})
    copy(tmp_path / "in.xlsx", tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx")["Ocak Yorumları"]["B2"].value == "00123"


@pytest.mark.parametrize(
    ("price", "added"),
    [
        ("12,5", "0,8222"),
        ("1.299,90 TL", "0,8222"),
        ("0,125", "0,8222"),
        ("12.5", "0.8222"),
        ("12", "0.8222"),
        ("1,250", "0.8222"),
        ("1,2,3", "0.8222"),
        ("about 1,5 or so", "0.8222"),
    ],
)
def test_added_numbers_follow_the_decimal_mark(saved, tmp_path, price, added):
    table = open_table(saved(f"text;date;price\ngood;01.02.2024;{price}\n"))
    with open_writer(tmp_path / "out.csv", like=table) as writer:
        writer.write(table.read().with_columns(confidence=0.8222))
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == f"good;01.02.2024;{price};{added}"


@pytest.mark.parametrize(
    ("extension", "unused"),
    [
        ("csv", []),
        ("jsonl", ["--delimiter", "--header", "--no-quotes"]),
        ("xlsx", ["--encoding", "--delimiter", "--no-quotes"]),
        ("parquet", ["--encoding", "--delimiter", "--header", "--no-quotes"]),
    ],
)
def test_options_that_do_not_apply_are_mentioned(saved, tmp_path, extension, unused):
    copy(saved("text,label\ngood,pos\n"), path := tmp_path / f"out.{extension}")
    table = open_table(path, encoding="utf-8", delimiter=",", header=True, quotes=False)
    assert [notice.split()[0] for notice in table.notices if "was not used" in notice] == unused
