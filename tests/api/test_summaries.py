import pandas as pd
import polars as pl
import pytest
from summary_rates import PHRASES, reviews

import tonesift
from tonesift.errors import DataError

BOTH = {"by": "product", "date": "date"}


def shop(**columns):
    return pl.DataFrame(
        {"shop": ["A", "A", "B", "B"], "text": ["awful junk", "great", "lovely", "superb"], **columns}
    )


def negatives(source, **options):
    found = tonesift.summary(source, by="shop", min_rows=1, **options)
    return found.data["labels"]["source"], found.groups.sort("group")["negative"].to_list()


@pytest.mark.parametrize("month", [1, 6, 12])
@pytest.mark.parametrize("lang", ["en", "tr", "ar"])
def test_a_planted_drop_names_its_product_month_and_phrase(lang, month):
    found = tonesift.summary(reviews(month, planted={("Lamp", month): 0.65}, lang=lang), **BOTH)
    (change,) = found.data["changes"]
    assert (change["group"], change["direction"]) == ("Lamp", "worse")
    assert change["period"] == change["until"] == f"2026-{month:02}"
    assert [each["phrase"] for each in change["phrases"]] == [PHRASES[lang]]
    assert [PHRASES[lang] in each["text"] for each in change["examples"]] == [True] * 3


def test_files_with_no_change_seldom_raise_an_alarm():
    found = [tonesift.summary(reviews(seed, 900, months=4), lang="en", **BOTH) for seed in range(60)]
    assert (
        sum(each.changes.height + each.worse_groups.height + each.phrases.height > 0 for each in found) <= 6
    )


def test_a_drop_in_every_product_is_a_change_of_all_rows_and_one_products_is_not():
    products = ["A", "B", "C", "D"]
    everywhere = reviews(0, products=products, planted={(name, 5): 0.3 for name in products})
    assert tonesift.summary(everywhere, **BOTH).changes["group", "period"].row(0) == (None, "2026-05")
    alone = reviews(0, products=products, planted={("A", 5): 0.95})
    assert tonesift.summary(alone, **BOTH).changes["group"].to_list() == ["A"]
    assert tonesift.summary(alone, date="date").changes["group", "period"].rows() == [(None, "2026-05")]


def test_a_group_that_is_always_bad_is_worse_but_has_not_changed():
    found = tonesift.summary(reviews(0, planted={("Fan", month): 0.35 for month in range(1, 13)}), **BOTH)
    assert found.worse_groups["group", "phrases"].rows() == [("Fan", PHRASES["en"])]
    assert found.changes.is_empty()


def test_a_new_complaint_shows_even_if_the_share_holds():
    late = (pl.col("date") > "2026-12") & (pl.col("product") < "L")
    frame = reviews(0).with_columns(text=pl.when(late).then(pl.lit("lid leaks")).otherwise("text"))
    found = tonesift.summary(frame, **BOTH)
    assert (found.changes.height, found.phrases["period", "phrase"].rows()) == (0, [("2026-12", "lid leaks")])


def test_the_tables_hold_the_files_own_counts():
    frame = reviews(0)
    counts = frame.group_by("product", pl.col("date").str.head(7)).agg(
        pl.len(), (pl.col("label") == "negative").sum()
    )
    found = tonesift.summary(frame, **BOTH)
    assert sorted(found.cells["group", "period", "rows", "negative"].rows()) == sorted(counts.rows())
    assert found.groups["negative"].sum() == found.periods["negative"].sum() == counts["label"].sum()
    assert all(frame["text"][row] == text for row, text in found.examples["row", "text"].rows())


@pytest.mark.parametrize(
    ("period", "names"),
    [
        ("day", ["2025-12-28", "2025-12-29", "2026-04-01"]),
        ("week", ["2025-W52", "2026-W01", "2026-W14"]),
        (None, ["2025-12", "2026-04"]),
        ("quarter", ["2025-Q4", "2026-Q2"]),
        ("year", ["2025", "2026"]),
    ],
)
def test_periods_and_a_row_without_one(period, names):
    found = tonesift.summary(
        shop(day=["1.4.2026", "29.12.2025", "28.12.2025", "soon"]), date="day", period=period
    )
    assert found.periods["period"].to_list() == names
    assert (found.data["rows"], found.data["undated"]) == (4, {"unreadable": 1})


def test_one_months_rows_are_cut_into_weeks_and_one_weeks_into_days():
    for last, period in (("2026-01-31", "week"), ("2026-01-07", "day")):
        assert tonesift.summary(shop(day=["2026-01-01", last] * 2), date="day").data["period"] == period


def test_months_cannot_be_cut_into_weeks():
    with pytest.raises(DataError, match="--period month"):
        tonesift.summary(shop(day=["2026-01", "2026-02"] * 2), date="day", period="week")


def test_small_groups_are_pooled_and_spellings_merged_but_not_versions():
    names = ["Lamp"] * 20 + [" lamp"] * 10 + ["1.1"] * 30 + ["1.10"] * 30 + [None] * 30 + ["x", "y", "y"]
    groups = tonesift.summary(pl.DataFrame({"kind": names, "text": "fine"}), by="kind").groups
    assert dict(groups["group", "rows"].rows()) == {
        "Lamp": 30,
        "1.1": 30,
        "1.10": 30,
        "(blank)": 30,
        "(2 small groups)": 3,
    }


def test_where_the_labels_come_from():
    stars, named = ["5", "4,5", "1", "2"], ["Olumsuz", "Olumsuz", "Olumlu", "Nötr"]
    assert negatives(shop()) == negatives(shop(stars=stars)) == ("lexicon", [1, 0])
    assert negatives(shop(stars=stars, label=named, predicted=named), map="stars") == ("column", [0, 2])
    assert negatives(shop(label=named)) == ("column", [2, 0])
    assert negatives(shop(label=["positive"] * 4)) == ("column", [0, 0])
    assert negatives(shop(predicted=stars), map="stars") == ("column", [0, 2])
    assert negatives(shop(label=named, predicted=named[::-1])) == ("column", [0, 2])
    assert negatives(shop(code=[0, 1, 2, 2]), label="code", negative=[1, 2]) == ("column", [1, 2])
    assert negatives(shop(code=[0, 1, 2, 2]), label="code", map="0=negative") == ("column", [1, 0])
    assert negatives(shop(stars=stars).drop("text"), map="stars") == ("column", [0, 2])
    assert negatives(shop(stars=stars, text=[""] * 3 + ["bad"]), map="stars") == ("column", [0, 2])


def test_a_models_own_classes_are_used():
    model = tonesift.train(
        ["lovely", "superb", "awful junk", "great"] * 10,
        [0, 0, 1, 1] * 10,
        lang="en",
        classifier="naive-bayes",
    )
    assert negatives(shop(), model=model, negative=0) == ("model", [0, 2])


@pytest.mark.parametrize(
    "labels", [[0, 1, 0, 1], [1, 2, 4, 5], ["bad", "good"] * 2, ["negative", "very negative"] * 2]
)
def test_polarity_is_never_guessed(labels):
    with pytest.raises(DataError, match=r"--map stars.*--negative"):
        negatives(shop(label=labels), label="label")


def test_a_pandas_frame_gives_what_a_polars_one_does():
    frame = reviews(0, 600).with_columns(mixed=pl.Series(["1", "a"] * 300))
    other = pd.DataFrame(frame.to_dict(as_series=False)).astype({"product": "category"})
    other = other.assign(
        date=pd.to_datetime(other["date"]).dt.tz_localize("Asia/Tokyo"), mixed=[1, "a"] * 300
    )
    assert tonesift.summary(other.set_index("date"), **BOTH).data == tonesift.summary(frame, **BOTH).data


@pytest.mark.parametrize("worst", ["very-negative", "VeryNegative", "Çok kötü", "terrible", "سيء جدا"])
def test_a_label_that_sounds_negative_is_not_counted_as_harmless(worst):
    with pytest.raises(DataError, match="Cannot tell whether"):
        negatives(shop(sentiment=[worst, "negative", "positive", "mixed"]))


@pytest.mark.parametrize(
    "names", [("سلبية", "سلبى", "إيجابية", "محايدة"), ("Negative.", "NEG", "Pos.", "mixed")]
)
def test_sentiment_names_are_known_in_any_spelling(names):
    assert negatives(shop(sentiment=names)) == ("column", [2, 0])


@pytest.mark.parametrize("name", ["How satisfied are you?", "label"])
def test_stars_are_found_as_in_training(name):
    frame = shop(**{name: [1, 2, 4, 5]}, predicted=["positive"] * 4)
    assert negatives(frame, map="stars") == ("column", [2, 0])


def test_a_mistyped_keyword_is_refused():
    with pytest.raises(TypeError, match="'labels'"):
        negatives(shop(stars=[1, 2, 4, 5]), labels="stars")


@pytest.mark.parametrize("kind", ["date32", "date64", "timestamp[ms]", "timestamp[ms, tz=UTC]"])
def test_dates_of_a_pandas_frame_may_be_held_by_arrow(kind):
    days = pd.to_datetime(pd.Series(["2026-01-05", "2026-01-06", "2026-02-05", None]), utc="tz" in kind)
    frame = pd.DataFrame({"text": ["awful", "great", "good", "bad"], "date": days.astype(f"{kind}[pyarrow]")})
    assert tonesift.summary(frame, date="date").periods["period"].to_list() == ["2026-01", "2026-02"]
