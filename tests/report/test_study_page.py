import json
import re
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest

import tonesift
from tonesift.report import method, quotes
from tonesift.report.charts import Series, line_chart
from tonesift.report.study_page import report
from tonesift.report.words import points, signed


def test_the_report_depends_on_the_results_alone(data):
    expected = report(data)
    with matplotlib.rc_context({"lines.linewidth": 9, "text.usetex": True}), ThreadPoolExecutor(2) as threads:
        assert list(threads.map(report, [json.loads(json.dumps(data))] * 2)) == [expected] * 2


def test_optional_findings_are_shown(data):
    data["effects"][0]["texts_per_second"] = {"from": 52000.4, "to": 310.0}
    agreement = {"raters": 3, "rows": 1200, "agreement": 0.81, "kappa": 0.6234, "method": "Fleiss"}
    data["reading"] = {"text_columns": ["a"], "label_column": None, "left_out": {}, "agreement": agreement}
    page = report(data)
    assert "Stemming takes labelling from 52,000 to 310 texts a second." in page
    assert "81% of pairs of raters agreed (Fleiss’s κ = 0.62)" in page
    assert f"test {signed(data['effects'][1]['test_delta'])}" in page
    assert f"<b>{points(data['test']['macro_f1'])}</b>" in page


def test_one_recipe_has_no_effects_and_no_picking(sample):
    page = report(tonesift.study(sample, vary={"classifier": "svm", "stem": "false"}, folds=2).data)
    assert "We scored one combination" in page
    assert 'id="effects"' not in page
    assert "Tsamardinos" not in page


@pytest.mark.parametrize("keys", [{"stop_words": ["the", "a"]}, {"stem": str.upper}, {"punctuation": "1-4"}])
def test_the_python_call_trains_the_winner_again(sample, keys):
    texts, labels = sample.texts, sample.labels
    result = tonesift.study(texts, labels, vary={"ngrams": "1,2"}, classifier="svm", folds=2, seed=3, **keys)
    names = {"tonesift": tonesift, "texts": texts, "labels": labels, "result": result, "upper": str.upper}
    again = eval(method.python_call(result.data), names)
    assert (again.predict_proba(texts) == result.model.predict_proba(texts)).all()


def test_marks_that_overlap_lose_and_repeat_nothing():
    spans = [{"start": 4, "end": 12, "value": -1.0}, {"start": 0, "end": 8, "value": 3.0}]
    pieces = [piece for piece in quotes.marked("not good, ok. 😀", spans) if piece[0]]
    assert pieces == [("not good", 3), (", ok", -1), (". 😀", 0)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("@a @b http://c جميل", "rtl"), ("جميل is the word for it", "ltr"), ("123", "ltr"), ("çok iyi", "ltr")],
)
def test_direction_goes_by_most_words(text, expected):
    assert quotes.direction(text) == expected


@pytest.mark.filterwarnings("error")
def test_a_chart_keeps_text_and_needs_no_ids_or_styles():
    line = Series("a", ["مارس", "$x^$", "中"], [0.1, None, 0.3], low=[0, 0.1, 0.2], high=[0.2, 0.3, 0.4])
    chart = line_chart([line], title="t", y_format="{x:.0%}", x_label="a\x00b")
    assert {"مارس", "$x^$", "中", "20%", "a\\x00b"} <= set(re.findall(r">([^<]+)</text>", chart))
    assert not re.search(r" (id|style|href)=|http", chart)
    assert 'fill-opacity="0.13"' in chart


def keys_of(value):
    if isinstance(value, list):
        return set().union(*map(keys_of, value))
    if not isinstance(value, dict):
        return set()
    named_by_data = ("recipe", "changes", "classes", "languages", "versions", "rules", "left_out")
    inner = [each for key, each in value.items() if key not in named_by_data]
    return set(value) | keys_of(inner)


def test_the_manual_names_every_key(data, request):
    manual = (request.config.rootpath / "docs/results.md").read_text(encoding="utf-8")
    assert keys_of(data) - set(re.findall(r"`(\w+)`", manual)) == {"naive-bayes"}  # a key of `cumulative`
