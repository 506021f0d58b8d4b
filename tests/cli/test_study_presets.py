import json

import pytest

import tonesift
from tonesift.cli.main import main
from tonesift.lang.lists import shipped_path

ENGLISH, ARABIC = (str(shipped_path(lang, "sample.csv")) for lang in ("en", "ar"))


def test_several_files_print_a_column_each_and_save_every_model(tmp_path, capsys):
    narrow = ["--vary", "classifier=naive-bayes", "--set", "keep=100", "--set", "stem=false", "--show-leak"]
    assert main(["study", ENGLISH, ARABIC, "--preset", "parlar2019", *narrow, "-o", str(tmp_path)]) == 0
    out, data = capsys.readouterr().out, json.loads((tmp_path / "results.json").read_text())
    tables = {table["name"]: table for table in data["preset"]["tables"]}
    table = tables["combinations-naive-bayes"]
    assert table["columns"][4:] == [ENGLISH, ARABIC]  # Both are called sample.
    row = ["6", "yes", "no", "no", *(f"{score:.4f}" for score in table["rows"][-1][4:])]
    assert row in [line.split() for line in out.splitlines()]
    assert "leaky (inflated)" in out and "blocked by corpus" in out
    assert [tonesift.load(path).lang for path in sorted(tmp_path.rglob("model.tonesift"))] == ["ar", "en"]


def test_the_leak_is_shown_without_a_preset(tmp_path, capsys):
    choices = ["--vary", "select=none,chi2", "--set", "classifier=naive-bayes", "--vary", "keep=50"]
    assert main(["study", ENGLISH, *choices, "--show-leak", "-o", str(tmp_path)]) == 0
    selected = json.loads((tmp_path / "results.json").read_text())["recipes"][1]
    scores = [f"{100 * selected[key]:.1f}" for key in ("weighted_f1", "leaky_weighted_f1")]
    assert scores in [line.split()[-2:] for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([ARABIC], "Only --preset parlar2019"),
        ([ARABIC, "--preset", "shoukry2012"], "Only --preset parlar2019"),
        ([ENGLISH, "--preset", "parlar2019"], "given twice"),
        ([ARABIC, "--preset", "parlar2019", "--test", ENGLISH], "belongs to one corpus"),
        ([ARABIC, "--preset", "parlar2019", "--set", "stem=porter"], f"{ARABIC}: Unknown value 'porter'"),
        (["--show-leak"], "needs a recipe that selects"),
    ],
)
def test_a_mistake_writes_nothing(arguments, message, tmp_path, capsys):
    assert main(["study", ENGLISH, *arguments, "-o", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()
