import gzip
import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from tonesift.api.labelling import output_names
from tonesift.cli.main import main
from tonesift.errors import DataError


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("id,text\n1,It is wonderful\n2,It is awful\n")
    Path("b.txt").write_text("I love it\n")
    Path("c.jsonl.gz").write_bytes(gzip.compress(b'{"text": "I hate it"}\n{"text": "An excellent meal"}\n'))


def tree(folder="."):
    return {path.as_posix(): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.mark.parametrize(
    ("sources", "suffix", "names"),
    [
        ("x/a.csv y/b.tsv.gz c.txt d.json e.ods f", None, "a.csv b.tsv c.csv d.jsonl e.xlsx f.csv"),
        ("x/2025/jan.csv x/2026/JAN.csv", None, "2025/jan.csv 2026/JAN.csv"),
        ("a.csv a.txt a.csv.gz", None, "a.csv a.txt.csv a.csv.gz.csv"),
        ("a.csv a.xlsx", ".parquet", "a.csv.parquet a.xlsx.parquet"),
        ("x/../../a.csv y/a.csv", ".tsv", "a.tsv HERE/y/a.tsv"),
    ],
)
def test_outputs_never_share_a_name(sources, suffix, names):
    found = output_names(list(map(Path, sources.split())), suffix)
    assert [name.as_posix() for name in found] == names.replace("HERE", Path.cwd().name).split()


def test_names_that_cannot_be_told_apart_are_refused():
    with pytest.raises(DataError, match="would both be written"):
        output_names([Path("a.csv"), Path("A.csv")])


def test_each_output_is_what_one_run_writes_and_the_totals_add_up(capsys):
    assert main(["predict", "a.csv", "b.txt", "c.jsonl.gz", "-o", "out", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["rows"], summary["classes"]) == (5, {"negative": 2, "neutral": 0, "positive": 3})
    assert [file["rows"] for file in summary["files"]] == [2, 1, 2]
    assert sorted(tree("out")) == ["out/a.csv", "out/b.csv", "out/c.jsonl"]
    for file in summary["files"]:
        alone = Path("alone" + Path(file["output"]).suffix)
        assert main(["predict", file["input"], "-o", str(alone)]) == 0
        assert Path(file["output"]).read_bytes() == alone.read_bytes()


def test_a_pattern_that_matches_one_file_still_fills_a_folder():
    assert main(["predict", "*.csv", "-o", "out"]) == 0
    assert main(["predict", "a.csv", "-o", "out", "--to", "parquet"]) == 0
    assert sorted(tree("out")) == ["out/a.csv", "out/a.parquet"]
    assert pl.read_parquet("out/a.parquet")["predicted"].to_list() == ["positive", "negative"]


def test_a_bad_file_keeps_its_old_output_and_stops_no_other(capsys):
    Path("bad.csv").write_text("text,predicted\nfine,yes\n")
    Path("out").mkdir()
    Path("out/bad.csv").write_text("old")
    assert main(["predict", "bad.csv", "a.csv", "-o", "out", "--json"]) == 2
    printed = capsys.readouterr()
    assert "bad.csv: The input already has a column 'predicted'" in printed.err
    assert list(json.loads(printed.out)["failed"]) == ["bad.csv"]
    assert sorted(tree("out")) == ["out/a.csv", "out/bad.csv"]
    assert Path("out/bad.csv").read_text() == "old"


def test_one_file_in_another_language_is_named(sample, model_file, capsys):
    pl.DataFrame({"text": sample("en")[0]}).write_csv("en.csv")
    pl.DataFrame({"text": sample("tr")[0][:20]}).write_csv("tr.csv")
    assert main(["predict", "en.csv", "tr.csv", "--model", model_file, "-o", "out"]) == 0
    assert "Warning: tr.csv: These texts look like Turkish" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.csv b.txt -o .", "would change the input 'a.csv'"),
        ("b.txt in/b.csv a.csv -o in/..", "would change the input"),
        ("in a.csv -o in/out", "would change the input 'in'"),
        ("a.csv ./a.csv -o out", "given twice"),
        ("a.csv missing.csv -o out", "no file 'missing.csv'"),
        ("a.csv b.txt", "Name a folder"),
        ("a.csv b.txt -o all.csv", "needs a folder, not 'all.csv'"),
        ("a.csv b.txt -o c.jsonl.gz", "Cannot write to 'c.jsonl.gz'"),
        ("a.csv - -o out", "Standard input"),
    ],
)
def test_a_mistake_changes_nothing(arguments, message, capsys):
    Path("in").mkdir()
    Path("in/b.csv").write_text("text\nfine\n")
    before = tree()
    assert main(["predict", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert tree() == before


def test_many_files_need_no_dask_and_a_scheduler_names_the_extra():
    script = """
import sys
sys.modules.update(dask=None, distributed=None)
from tonesift.cli.main import main
command = ["predict", "a.csv", "b.txt", "-o", "out"]
print(main(command), "tonesift.integrations.dask" in sys.modules, main([*command, "--scheduler", "unused"]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["0", "False", "2"]
    assert "pip install 'tonesift[dask]'" in done.stderr
