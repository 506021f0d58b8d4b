import json

import openpyxl
import polars as pl
import pytest
from summary_rates import PHRASES, reviews

import tonesift
from tonesift.cli.main import main
from tonesift.errors import DataError

HOSTILE = "=1+1 <script>x</script> [red]\x1b[2J"
BOTH = ["--by", "product", "--date", "date"]


@pytest.fixture
def data(tmp_path):
    frame = reviews(0, products=[HOSTILE, "Fan", "Kettle"], planted={(HOSTILE, 6): 0.6})
    frame.with_columns(pl.col("date").str.to_date().dt.to_string("%d.%m.%Y")).write_csv(
        tmp_path / "reviews.csv"
    )
    return tmp_path / "reviews.csv"


def test_the_terminal_and_the_page_name_the_drop_and_keep_text_as_text(data, capsys):
    assert main(["summary", str(data), *BOTH, "-o", str(data.with_suffix(".html"))]) == 0
    shown, page = capsys.readouterr().out, data.with_suffix(".html").read_text(encoding="utf-8")
    assert "[red]\\x1b[2J: worse in 2026-06" in shown
    assert page.count("<svg viewBox") == 2
    notebook = tonesift.summary(data, by="product", date="date")._repr_html_()
    for html in (page, notebook):
        assert "&lt;script&gt;x" in html and "<script>x" not in html
    for output in (shown, page, notebook):
        assert PHRASES["en"] in output and "worse in 2026-06" in output and "Labels from column" in output
    assert "<style" not in notebook and ".story" not in notebook


def test_json_and_the_workbook_agree(data, capsys):
    assert main(["summary", str(data), *BOTH, "--json", "-o", str(data.with_suffix(".xlsx"))]) == 0
    (change,) = json.loads(capsys.readouterr().out)["changes"]
    book = openpyxl.load_workbook(data.with_suffix(".xlsx"))
    row = {name.value: cell for name, cell in zip(*book["changes"].rows, strict=True)}
    assert (row["period"].value, row["negative"].value) == ("2026-06", change["negative"])
    assert (row["group"].data_type, row["phrases"].value) == ("s", PHRASES["en"])
    assert book["cells"].max_row == 3 * 12 + 1


def test_the_input_is_never_overwritten(tmp_path, capsys):
    reviews(0, 100).write_excel(path := tmp_path / "reviews.xlsx")
    before = path.read_bytes()
    assert main(["summary", str(path), *BOTH, "-o", str(path)]) == 2
    assert "would change the input" in capsys.readouterr().err
    with pytest.raises(DataError, match="would change the input"):
        tonesift.summary(path, by="product").save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ([], "--by COL, --date COL"),
        (["--by", "prodcut"], "Did you mean 'product'"),
        (["--date", "product"], "no dates that can be read"),
        (["--by", "product", "--period", "week"], "--date"),
        ([*BOTH, "--period", "monthly"], "Did you mean 'month'"),
        ([*BOTH, "--date-order", "dym"], "dmy, mdy, ymd"),
        ([*BOTH, "--negative", "negativ"], "Did you mean 'negative'"),
        ([*BOTH, "--min-rows", "0"], "1 or more"),
        ([*BOTH, "-o", "report.pdf"], ".html, .xlsx"),
    ],
)
def test_a_mistake_names_its_fix(data, capsys, arguments, fix):
    assert main(["summary", str(data), *arguments]) == 2
    assert fix in capsys.readouterr().err
