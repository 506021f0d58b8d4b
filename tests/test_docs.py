"""The manual's `sh` and `python` blocks run, in order, on small files with the names that it uses."""

import io
import json
import re
import shlex
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tonesift.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STARS = {"positive": 5, "neutral": 3, "negative": 1}


def blocks(page):
    return re.findall(
        r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.fixture
def folder(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    en, tr, ar = (pl.DataFrame({"text": each.texts, "label": each.labels}) for each in samples.values())
    rng, stars = np.random.default_rng(0), pl.col("label").replace_strict(STARS)
    reviews = en.select(
        id=pl.int_range(pl.len()),
        date=pl.Series([f"2026-{month:02}-15" for month in rng.integers(1, 5, en.height)]),
        product=pl.Series(rng.choice(["kettle", "lamp"], en.height)),
        title=pl.col("text").str.head(12),
        text="text",
        stars=stars,
        label="label",
    )
    files = {
        "reviews": reviews,
        "checked": reviews[::2].drop("label"),
        "new": reviews.drop("stars", "label"),
        "tweets": ar.filter(stars != 3),
        "pool": ar.select("text"),
    }
    for name, frame in {**files, "train": en[:250], "test": en[250:]}.items():
        frame.write_csv(f"{name}.csv")
    tr.select(Yorum="text", Puan=stars).write_excel("yorumlar.xlsx")
    return tmp_path


def run(page):
    names = {}
    for kind, code in blocks(page):
        if kind == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            command, _, target = line.partition(" > ")
            program, *arguments = shlex.split(command, comments=True)
            with ExitStack() as stack:
                if target:
                    stack.enter_context(redirect_stdout(stack.enter_context(Path(target).open("w"))))
                assert (program, main(arguments)) == ("tonesift", 0), line
    return names


CHECKED_BELOW = ("README.md", "ablation.md", "nightly.md")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page) and page.name not in CHECKED_BELOW],
    ids=lambda page: page.name,
)
def test_a_page_runs(page, folder):
    run(page)


def test_the_readme_goes_from_a_workbook_to_a_report_and_a_labelled_workbook(folder):
    run(ROOT / "README.md")
    labelled = pl.read_excel("labelled.xlsx", engine="openpyxl")
    assert labelled.columns == ["Yorum", "Puan", "predicted", "confidence", "known_words"]
    assert (labelled["predicted"].replace_strict(STARS) == labelled["Puan"]).mean() > 0.9
    assert (folder / "study" / "report.html").is_file()


def test_the_ablation_writes_every_file_that_it_names(folder):
    run(page := ROOT / "docs" / "ablation.md")
    named = re.findall(r"`([\w/]+\.(?:tex|csv|html))`", page.read_text(encoding="utf-8"))
    assert len(named) > 5
    assert [name for name in named if not (folder / "ablation" / name).is_file()] == []


def test_the_nightly_job_and_the_service(folder, samples):
    app, body = run(ROOT / "docs" / "nightly.md")["app"], b'["I love it", "It broke"]'
    assert json.loads(Path("tonight.json").read_text())["rows"] == len(samples["en"].texts)
    (answer,) = app({"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": len(body)}, lambda *_: None)
    assert json.loads(answer) == ["positive", "negative"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
