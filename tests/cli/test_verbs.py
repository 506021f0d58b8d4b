import csv
import json
import os
import shlex
import signal
import subprocess
import sys

import polars as pl
import pytest

from tonesift.cli.main import VERBS, main

COMMAND = [sys.executable, "-m", "tonesift"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, samples):
    """Runs the command in a folder that holds data.csv, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    stars = [{"positive": 5, "neutral": 3, "negative": 1}[label] for label in samples["en"].labels]
    pl.DataFrame(
        {"id": [f"00{row}" for row in range(len(stars))], "body": samples["en"].texts, "stars": stars}
    ).write_csv("data.csv")

    def call(line):
        return main(shlex.split(line)), *capsys.readouterr()

    return call


@pytest.fixture
def trained(run):
    assert run("train data.csv -o m.tonesift --map stars")[0] == 0
    return run


def rows_of(path):
    with open(path, encoding="utf-8", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


@pytest.mark.parametrize("code", ["en", "tr", "ar"])
def test_the_demo_writes_a_study_and_says_its_sample_is_model_written(run, tmp_path, code):
    status, out, err = run(f"demo --lang {code} -o out")
    assert (status, "model-written" in err, "Stemming" in out) == (0, True, True)
    assert {"report.html", "results.json", "model.tonesift"} <= {
        path.name for path in (tmp_path / "out").iterdir()
    }


def test_the_printed_command_retrains_the_winner(run, tmp_path):
    _, out, _ = run(
        "study data.csv --map stars --vary punctuation=6^1,1+2 --set classifier=svm --seed 4 --json"
    )
    found = json.loads(out)
    assert found == json.loads((tmp_path / "data-study" / "results.json").read_text(encoding="utf-8"))
    assert run(found["command"].removeprefix("tonesift"))[0] == 0
    assert (tmp_path / "model.tonesift").read_bytes() == (
        tmp_path / "data-study" / "model.tonesift"
    ).read_bytes()


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("train data.csv -o other.tonesift", "recipe"),
        ("predict data.csv --model m.tonesift -o out.parquet", "unknown_word_share"),
        ("evaluate data.csv --model m.tonesift", "macro_f1"),
        ("explain 'not good' --model m.tonesift", "words"),
        ("tokens 'not good' --set stem=true", "steps"),
        ("tokens 'not good' --model m.tonesift", "steps"),
        ("inspect data.csv", "classes"),
    ],
)
def test_json_is_one_object_and_nothing_else(trained, line, key):
    status, out, _ = trained(f"{line} --json")
    assert (status, key in json.loads(out)) == (0, True)
    assert trained(line)[0] == 0


def test_predict_keeps_rows_and_columns_and_adds_its_own(trained, tmp_path):
    (tmp_path / "new.csv").write_text(
        "id,note,body\n007,a much longer cell than the text,awful\n008,x,\n", encoding="utf-8"
    )
    trained("predict new.csv --model m.tonesift -o out.csv --proba --min-confidence 0.6")
    first, second = rows_of("out.csv")
    assert list(first) == [
        "id",
        "note",
        "body",
        "predicted",
        "confidence",
        "known_words",
        "proba_negative",
        "proba_neutral",
        "proba_positive",
    ]
    assert (first["id"], first["predicted"], first["confidence"]) == (
        "007",
        "negative",
        first["proba_negative"],
    )
    assert (second["predicted"], second["known_words"]) == ("", "0")
    assert "--prefix" in trained("predict out.csv --model m.tonesift")[2]
    assert "new_predicted" in trained("predict out.csv --model m.tonesift --prefix new_")[1]


def test_a_model_remembers_its_label_map(trained):
    assert json.loads(trained("evaluate data.csv --model m.tonesift --json")[1])["accuracy"] > 0.9


def test_predict_warns_of_another_language(trained, samples):
    pl.DataFrame({"text": samples["ar"].texts}).write_csv("ar.csv")
    found = json.loads(trained("predict ar.csv --model m.tonesift -o out.csv --json")[1])
    assert "look like Arabic" in found["warnings"][0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train missing.csv -o m", "no file"),
        ("train data.csv", "required"),
        ("train data.csv -o data.csv", "would change the input"),
        ("train data.csv -o other.xlsx", "looks like a data file"),
        ("train data.csv -o m --label id", "looks like an id"),
        ("train data.csv -o m --where stars=5", "two or more classes"),
        ("train data.csv -o m --set stemm=true", "Did you mean 'stem'"),
        ("train data.csv -o m --set stem", "KEY=VALUE"),
        ("train data.csv -o m --set stop_words=remov", "Did you mean 'remove'"),
        ("train data.csv -o m --recipe data.csv", "not a recipe"),
        ("train data.csv -o nowhere/m", "folder does not exist"),
        ("study data.csv --folds 1", "from 2 to 100"),
        ("study data.csv --metric auc", "Unknown metric"),
        ("study data.csv -o data.csv", "Cannot write"),
        ("evaluate data.csv", "--map"),
        ("predict data.csv --model data.csv", "not a tonesift model"),
        ("predict data.csv --json", "-o"),
        ("predict data.csv -o data.csv", "would change the input"),
        ("predict data.csv --lang hu", "train a model"),
        ("predict data.csv --min-confidence 80", "from 0 to 1"),
        ("studdy", "invalid choice"),
    ],
)
def test_a_mistake_exits_2_with_one_message(run, tmp_path, line, message):
    before = (tmp_path / "data.csv").read_bytes()
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert message in err.splitlines()[-1]
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("data.csv", before)]


def test_control_codes_and_markup_do_nothing_to_the_terminal(run, samples):
    hostile = "[bold]\x1b[2J:smile:"
    pl.DataFrame(
        {f"text{hostile}": samples["en"].texts, "label": [label + hostile for label in samples["en"].labels]}
    ).write_csv("odd.csv")
    for line in (
        "inspect odd.csv",
        "study odd.csv --vary ngrams=1,2 -o s",
        "evaluate odd.csv --model s",
        f"explain '{hostile}' --model s",
    ):
        status, out, err = run(line)
        assert (status, "\x1b" in out + err, "[bold]\\x1b[2J:smile:" in out) == (0, False, True)


@pytest.mark.parametrize("verb", VERBS)
def test_each_verbs_help_has_an_example(verb, capsys):
    with pytest.raises(SystemExit):
        main([verb, "--help"])
    assert f"example:\n  tonesift {verb}" in capsys.readouterr().out


def loaded_after(*arguments):
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); import tonesift.__main__"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], input="good\n", capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_help_and_predict_import_only_what_they_need():
    assert not {"numpy", "polars", "numba", "rich"} & loaded_after("--help")
    assert not {"sklearn", "torch", "matplotlib", "jinja2", "scipy.sparse", "simplemma"} & loaded_after(
        "predict", "-"
    )


def test_a_console_without_unicode():
    done = subprocess.run(
        [*COMMAND, "tokens", "çok حلو"], capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, b"\\u062d" in done.stdout) == (0, True)


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("pipe", 141), ("interrupt", 130)])
def test_a_piped_line_is_answered_at_once_and_the_end_is_quiet(stop, status):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 - a background job ignores it
    with subprocess.Popen([*COMMAND, "predict", "-"], bufsize=0, preexec_fn=restore, **pipes) as process:
        process.stdin.write(b"wonderful\n")
        assert process.stdout.readline().startswith(b"text,predicted")
        assert process.stdout.readline().startswith(b"wonderful,positive")
        if stop == "pipe":
            process.stdout.close()
            process.stdin.write(b"awful\n")
        else:
            process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (status, b"")


def test_train_warns_of_the_wrong_language(run):
    assert "in English" in run("train data.csv -o m --lang tk")[2]


def test_a_column_is_not_remembered_by_its_place(run, samples):
    texts = samples["en"].texts
    pl.DataFrame([texts, samples["en"].labels]).write_csv("bare.csv", include_header=False)
    pl.DataFrame([list(range(len(texts))), texts]).write_csv("ids.csv", include_header=False)
    run("train bare.csv -o m")
    assert json.loads(run("predict ids.csv --model m -o out.csv --json")[1])["no_known_words"] == 0


def test_predict_warns_of_a_large_share_in_another_language(trained, samples):
    pl.DataFrame({"text": samples["en"].texts[:200] + samples["ar"].texts[:110]}).write_csv("mixed.csv")
    assert "look like Arabic" in trained("predict mixed.csv --model m.tonesift -o out.csv")[2]


def test_evaluate_names_the_remembered_label_column_and_a_new_one(trained):
    pl.read_csv("data.csv").with_columns(label=pl.col("stars") > 3).write_csv("checked.csv")
    _, out, err = trained("evaluate checked.csv --model m.tonesift --json")
    assert json.loads(out)["label_column"] == "stars"
    assert "'stars', as in training" in err
    assert "--label 'label'" in err


@pytest.mark.parametrize("blank", ["", "-"])
def test_predict_labels_a_file_whose_blank_texts_come_first(run, blank):
    pl.DataFrame({"id": range(1201), "text": [blank] * 1200 + ["a wonderful kettle"]}).write_csv("late.csv")
    assert run("predict late.csv -o out.csv")[0] == 0
    assert rows_of("out.csv")[-1]["predicted"] == "positive"
