import csv
import re
import shutil
import subprocess

import polars as pl
import pytest

import tonesift
from tonesift.errors import DataError
from tonesift.report.latex import escape, latex
from tonesift.report.table import Column, Table
from tonesift.report.tables import study_tables


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_frames_hold_the_exact_results(tested_study):
    data, recipes = tested_study.data, tested_study.frame()
    assert recipes["macro_f1"].to_list() == [each["macro_f1"] for each in data["recipes"]]
    assert recipes["test_accuracy"].to_list() == [each["test"]["accuracy"] for each in data["recipes"]]
    assert recipes["stem"].to_list() == [False, False, True, True]
    assert recipes.filter("chosen")["recipe"].to_list() == [data["best"]["index"]]
    assert tested_study.frame("effects")["test_delta"].to_list() == [e["test_delta"] for e in data["effects"]]
    cumulative = tested_study.frame("cumulative")
    assert cumulative["title"].to_list() == ["Raw text", "Stemming", "Marking negation"]
    assert cumulative["naive-bayes"].to_list() == recipes["macro_f1"].gather([0, 2, 3]).to_list()


def test_the_confusion_matrix_counts_the_predictions(tested_study):
    predictions = tested_study.frame("predictions")
    for row in tested_study.frame("confusion").to_dicts():
        label = row.pop("label")
        for answer, rows in row.items():
            assert rows == predictions.filter(label=label, predicted=answer).height


def test_an_unknown_table_names_the_nearest(tested_study):
    with pytest.raises(DataError, match="Did you mean 'per_class'"):
        tested_study.frame("perclass")


def test_the_other_column_does_not_clash_with_a_class(data):
    data["classes"] = ["label", "other", "x"]
    data["best"]["confusion"] = [[1, 0, 0, 7], [0, 2, 0, 8], [0, 0, 3, 9]]
    frame = study_tables(data)["confusion"].frame()
    assert frame.columns == ["label", "label_", "other", "x", "other_"]
    assert frame["other_"].to_list() == [7, 8, 9]


@pytest.mark.parametrize(("kind", "dtype"), [(int, pl.Int64), (bool, pl.Boolean)])
def test_labels_keep_their_type(sample, tmp_path, kind, dtype):
    labels = [kind(label == "positive") for label in sample.labels]
    result = tonesift.study(sample.texts, labels, vary={"ngrams": [1]}, classifier="naive-bayes", folds=2)
    result.save(tmp_path)
    for name in ("per_class", "confusion", "predictions", "mistakes"):
        assert result.frame(name)["label"].dtype == dtype
    assert f"Always “<bdi>{kind(0)}</bdi>”" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert rows_of(tmp_path / "tables/effects.csv") == [result.frame("effects").columns]


def test_csv_is_exact_and_runs_no_formula(hostile_study, hostile, tmp_path):
    hostile_study.save(tmp_path)
    assert rows_of(tmp_path / "tables/paper.csv")[:2] == [[hostile, "F", "F_"], [hostile, "0.12345", "2000"]]
    matrix = rows_of(tmp_path / "tables/confusion.csv")
    assert "'=1+1" in matrix[0]
    assert "'=1+1" in [row[0] for row in matrix]


def test_a_later_study_removes_our_stale_files_only(tested_study, hostile_study, tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"
    for result in (hostile_study, tested_study):
        result.save(used)
    assert not list(used.glob("tables/paper.*"))
    shutil.copy(used / "tables/recipes.tex", used / "tables/my_copy.tex")
    (used / "tables/mine.csv").write_text("a\n")
    for folder in (used, fresh):
        hostile_study.save(folder)
    assert files(used).keys() - {"tables/my_copy.tex", "tables/mine.csv"} == files(fresh).keys()
    assert len(files(used)) == len(files(fresh)) + 2


def test_a_failed_save_changes_nothing(tested_study, hostile_study, tmp_path):
    tested_study.save(tmp_path)
    before = files(tmp_path)
    (tmp_path / "tables/paper.csv").mkdir()
    with pytest.raises(DataError, match=r"paper\.csv"):
        hostile_study.save(tmp_path)
    (tmp_path / "tables/paper.csv").rmdir()
    assert files(tmp_path) == before


def test_half_an_emoji_is_spelt_out():
    assert Table("", [Column("text", None, ["cut \ud83d"])]).frame().item() == "cut \\ud83d"


def test_a_long_table_keeps_every_row_once():
    fragment = latex("long", Table("Long", [Column("n", "n", range(100))]))
    assert re.findall(r"^(\d+) ", fragment, re.MULTILINE) == list(map(str, range(100)))
    assert fragment.count(r"\label") == 1


def test_latex_escapes():
    assert escape("a_b 5% \\input{x} --") == r"a\_b 5\% \textbackslash{}input\{x\} -{}-"
    assert escape("Işığı جد") == r"Işığı \nonlatin{جد}{U+062C U+062F}"


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_latex_compiles(hostile_study, tested_study, tmp_path, engine):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    hostile_study.save(tmp_path / "a")
    tested_study.save(tmp_path / "b")
    letters = [*map(chr, range(0x700)), *"–—‘’“”…√😀中"]
    every = Table("Letters", [Column("letter", "Letter", letters)])
    (tmp_path / "letters.tex").write_text(latex("letters", every), encoding="utf-8")
    inputs = [rf"\input{{{path.relative_to(tmp_path).as_posix()}}}" for path in tmp_path.rglob("*.tex")]
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "main.tex").write_text(preamble + "\\clearpage\n".join(inputs) + r"\end{document}")
    command = [engine, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "main.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
