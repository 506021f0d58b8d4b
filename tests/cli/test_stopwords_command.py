import json
from pathlib import Path

import pytest

from tonesift.cli.main import main


@pytest.fixture
def data(tmp_path):
    rows = (f"ve ve ve ve bu bu {('harika', 'berbat')[row % 2]} n{row},{row % 2}\n" for row in range(60))
    (tmp_path / "data.csv").write_text("text,label\n" + "".join(rows), encoding="utf-8")
    return str(tmp_path / "data.csv")


def test_the_written_list_is_read_back(data, tmp_path, capsys):
    path = tmp_path / "list.txt"
    assert main(["stopwords", data, "--lang", "tr", "-o", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["words"] == ["ve", "bu"]
    assert main(["tokens", "Bu kitap ve film", "--lang", "tr", "--set", f"stop_words={path}"]) == 0
    assert "kitap film" in capsys.readouterr().out


def test_it_shows_the_bands_and_each_words_uses(data, capsys):
    assert main(["stopwords", data, "--lang", "tr"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["128", "to", "255", "1", "1", "100.0", "removed"] in lines
    assert ["120", "#" * 15, "bu"] in lines


def test_it_will_not_write_over_its_input(data, capsys):
    assert main(["stopwords", data, "-o", data]) == 2
    assert "would change the input" in capsys.readouterr().err


def test_it_will_not_write_over_the_file_that_stdin_reads(data, capsys, monkeypatch):
    with Path(data).open(encoding="utf-8") as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        assert main(["stopwords", "-", "-o", data]) == 2
    assert "would change the input" in capsys.readouterr().err
