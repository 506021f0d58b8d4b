import copy
import shutil

import pytest

import tonesift
from tonesift.lang.lists import shipped_path

HOSTILE = '</td></script><img src=x onerror="window.ran=1">{{ 7*7 }} $\\frac$ & %_#'


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def sample():
    return tonesift.read(shipped_path("en", "sample.csv"))


@pytest.fixture(scope="session")
def tested_study(sample):
    """Four recipes, with a test set."""
    texts, labels = sample.texts, sample.labels
    return tonesift.study(
        texts[:260],
        labels[:260],
        vary={"stem": [False, True], "negation": [False, True]},
        classifier="naive-bayes",
        test=(texts[260:], labels[260:]),
        folds=3,
        seed=4,
    )


@pytest.fixture
def data(tested_study):
    return copy.deepcopy(tested_study.data)


@pytest.fixture(scope="session")
def hostile_study(sample):
    """Markup, a formula and TeX in every place that a user can fill."""
    names = {"positive": HOSTILE, "negative": "=1+1", "neutral": "محايد\u202e"}
    texts, labels = [f"{HOSTILE} {text}" for text in sample.texts], [names[each] for each in sample.labels]
    result = tonesift.study(texts, labels, vary={"ngrams": [1, 2]}, classifier="naive-bayes", folds=3)
    left_out = {HOSTILE: 2}
    rows = [[HOSTILE, 0.12345, 2000], ["[b]", None, 900], ["*", -0.5, 10000]]
    series = [{"name": name, "x": [HOSTILE[-14:], "مارس"], "y": [0.5, None]} for name in (HOSTILE, "_جيد")]
    result.data |= {
        "name": HOSTILE,
        "command": HOSTILE,
        "notices": [HOSTILE],
        "reading": {"text_columns": [HOSTILE], "label_column": HOSTILE, "left_out": left_out},
        "preset": {
            "name": "paper",
            "title": HOSTILE,
            "tables": [
                {
                    "name": "paper",
                    "title": HOSTILE,
                    "columns": [HOSTILE, "F", "F"],
                    "rows": rows,
                    "note": HOSTILE,
                }
            ],
            "curves": [{"title": HOSTILE, "x_label": HOSTILE, "y_label": "$^$", "series": series}],
        },
    }
    return result


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=chromium, args=["--no-sandbox"])
        yield launched
        launched.close()


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page from a file. The test fails if the page logs anything or asks for another file."""
    context, faults, path = browser.new_context(offline=True), [], tmp_path / "page.html"
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_page(html, width=1280, height=720):
        path.write_text(html, encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []
