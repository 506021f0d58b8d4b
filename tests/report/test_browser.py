import pytest

import tonesift
from tonesift.lang.lists import shipped_path
from tonesift.report.study_page import notebook, report
from tonesift.report.words import points


def column(table, place):
    return table.locator(f"tbody td:nth-child({place})").all_inner_texts()


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


@pytest.mark.parametrize("size", [(1280, 720), (375, 740)])
def test_the_answer_and_notices_are_on_the_first_screen(opened, data, size):
    data["notices"] = ["This sample is model-written, so its scores are far too high."]
    page = opened(report(data), *size)
    assert page.inner_text("header .notice") == data["notices"][0]
    assert page.inner_text(".score.main b") == points(data["best"]["macro_f1"])
    for selector in ("header .notice", ".lead", ".score.main", ".score.baseline"):
        box = page.locator(selector).bounding_box()
        assert box["y"] + box["height"] <= size[1]
    assert overflow(page) == 0


def test_recipes_sort_by_number_and_by_text(opened, data):
    for recipe, features in zip(data["recipes"], (900, 12000, 1500, 80), strict=True):
        recipe["features"] = features
    table = opened(report(data)).locator(".recipes")
    assert column(table, 2) == [points(x) for x in sorted(each["macro_f1"] for each in data["recipes"])][::-1]
    headings = table.locator("th").all_inner_texts()
    for name, expected in (
        ("Features", ["12,000", "1,500", "900", "80"]),
        ("Features", ["80", "900", "1,500", "12,000"]),
        ("stem", ["false", "false", "true", "true"]),
    ):
        table.get_by_role("button", name=name).click()
        assert column(table, headings.index(name) + 1) == expected


def test_blanks_sort_last_either_way(opened, hostile_study):
    table = opened(report(hostile_study.data)).locator("#preset table")
    for expected in (["0.123", "-0.500", ""], ["-0.500", "0.123", ""]):
        table.locator("th button").nth(1).click()
        assert column(table, 2) == expected


def test_hostile_text_stays_text(opened, hostile_study, hostile):
    page = opened(report(hostile_study.data), 375)
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    for selector in [
        "h1",
        "#retrain",
        ".notice",
        ".reading",
        "#preset th",
        ".legend",
        ".matrix",
        "blockquote",
        ".stages",
    ]:
        assert hostile in page.locator(selector).first.text_content(), selector
    assert hostile in page.locator("#preset svg text").all_text_contents()
    assert hostile in page.title()
    assert "\u202e" not in page.content()
    assert overflow(page) == 0


def test_a_notebook_shows_text_as_text(opened, hostile_study, hostile):
    page = opened(f"<link rel=icon href=data:,><meta charset=utf-8>{notebook(hostile_study.data)}")
    assert page.locator("img, script, style").count() == 0
    assert page.locator("em").first.inner_text() == hostile
    assert "Adding word pairs" in page.locator("table").first.inner_text()


def test_the_policy_blocks_a_script_that_got_in(browser, data):
    page = browser.new_page()
    page.set_content(report(data).replace("<main>", "<main><script>window.ran = 1</script>"))
    assert page.evaluate("window.ran") is None
    assert page.locator("th button").count() > 0
    page.close()


def test_arabic_runs_right_to_left_and_a_mark_keeps_it_joined(opened):
    result = tonesift.study(
        tonesift.read(shipped_path("ar", "sample.csv")), vary={"classifier": "naive-bayes"}
    )
    row = {**result.data["mistakes"][0], "text": "@user بيستعملها جميل"}
    result.data["suspects"] = [
        {**row, "words": words} for words in ([], [{"start": 8, "end": 13, "value": 1}])
    ]
    page = opened(report(result.data))
    first, second = (page.locator(".stages bdi").nth(place).bounding_box() for place in (0, 1))
    assert first["x"] > second["x"]
    plain, marked = page.locator("blockquote").evaluate_all(
        """quotes => quotes.slice(0, 2).map(quote => {
            const range = new Range();
            range.selectNodeContents(quote);
            return [getComputedStyle(quote).direction, range.getBoundingClientRect().width];
        })"""
    )
    assert plain[0] == "rtl"
    assert marked[1] == pytest.approx(plain[1], abs=0.5)  # Unjoined letters are wider.


def test_the_forest_plot_is_to_scale(opened, data):
    data["effects"][0] |= {"delta": -0.02, "low": -0.03, "high": -0.01}
    data["effects"][1] |= {"delta": 0.04, "low": 0.0, "high": 0.08}
    page = opened(report(data))
    zero = page.locator(".zero").first.evaluate("line => line.x1.baseVal.value")
    worse, better = page.locator(".forest circle:not(.test)").evaluate_all(
        "dots => dots.map(dot => dot.cx.baseVal.value)"
    )
    assert worse < zero
    assert better - zero == pytest.approx(2 * (zero - worse), rel=0.01)


def test_many_classes_fit_a_phone(opened, sample):
    labels = [f"class number {place % 25}" for place in range(len(sample.texts))]
    result = tonesift.study(sample.texts, labels, vary={"ngrams": [1]}, classifier="naive-bayes", folds=2)
    page = opened(report(result.data), 375)
    assert page.locator(".matrix td").count() == 25 * 25
    assert overflow(page) == 0


def test_print_shows_every_recipe(opened, data):
    data["recipes"] *= 20
    page = opened(report(data))
    hidden = "box => box.scrollHeight - box.clientHeight"
    assert page.locator(".tall").evaluate(hidden) > 0
    page.emulate_media(media="print")
    assert page.locator(".tall").evaluate(hidden) == 0
