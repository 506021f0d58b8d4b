import csv
import gzip
import io

import pytest

from tonesift.data import stream
from tonesift.data.corpus import read_corpus
from tonesift.data.decoding import read_text
from tonesift.data.table import open_table
from tonesift.errors import DataError

SAMPLES = {
    "cp1252": [
        ("review", "sentiment"),
        ("It’s a lovely café, really", "pos"),
        ("Broke after two days; avoid", "neg"),
        ('The 5" screen is "sharp"\nand bright', "pos"),
        ("None", "neg"),
    ],
    "cp1254": [
        ("Görüş", "Durum"),
        ("Ürün çok güzel, ışığı yeterli", "olumlu"),
        ("İki günde bozuldu; almayın", "olumsuz"),
        ('Satıcı "hızlı" çıktı\nteşekkürler', "olumlu"),
        ("NA", "olumsuz"),
    ],
    "cp1256": [
        ("النص", "التصنيف"),
        ("المنتج ممتاز, والتوصيل سريع", "إيجابي"),
        ("خدمة سيئة جدا; لن أكرر", "سلبي"),
        ('الطعم "رائع"\nوالسعر مناسب', "إيجابي"),
        ("null", "سلبي"),
    ],
}


def as_csv(rows, **options):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **options}).writerows(rows)
    return out.getvalue()


def pairs(path, **options):
    rows = read_corpus(path, **options)
    return list(zip(rows.texts, rows.labels, strict=True))


FORMS = {
    "clean": as_csv,
    "semicolons": lambda rows: as_csv(rows, delimiter=";", lineterminator="\r\n"),
    "tabs": lambda rows: as_csv(rows, delimiter="\t"),
    "quote-all": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "no-header": lambda rows: as_csv(rows[1:]),
    "no-header-semicolons": lambda rows: as_csv(rows[1:], delimiter=";"),
    "label-first": lambda rows: as_csv(row[::-1] for row in rows),
    "title": lambda rows: "Reviews,\n,\n" + as_csv(rows),
    "metadata": lambda rows: "Exported:,2024-01-05\nSource:,shop\n\n" + as_csv(rows),
    "sep-line": lambda rows: "sep=;\n" + as_csv(rows, delimiter=";"),
    "sep-line-no-header": lambda rows: "sep=;\n" + as_csv(rows[1:], delimiter=";"),
    "empty-rows": lambda rows: "\n" + as_csv([*rows[:2], (), ("", ""), *rows[2:]]) + "  \n\n",
    "trailing-delimiter": lambda rows: as_csv((*row, "") for row in rows),
    "trailing-delimiter-in-data": lambda rows: as_csv([rows[0], *((*row, "") for row in rows[1:])]),
    "cr": lambda rows: as_csv(rows).replace("\n", "\r"),
    "crcrlf": lambda rows: as_csv(rows, lineterminator="\r\r\n"),
    "no-final-newline": lambda rows: as_csv(rows).rstrip(),
    "joined-exports": lambda rows: as_csv([*rows[:3], rows[0], *rows[3:]]),
    "pandas-index": lambda rows: as_csv((n - 1 if n else "", *row) for n, row in enumerate(rows)),
    "totals": lambda rows: as_csv([*rows, ("Total", "4")]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("code_page", SAMPLES)
def test_every_form_gives_the_clean_result(saved, code_page, form):
    rows = SAMPLES[code_page]
    assert pairs(saved(FORMS[form](rows))) == rows[1:]


@pytest.mark.parametrize("encoding", ["own", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("code_page", SAMPLES)
def test_encodings(saved, code_page, encoding):
    text = as_csv(SAMPLES[code_page])
    path = saved(text, encoding=code_page if encoding == "own" else encoding)
    assert pairs(path) == SAMPLES[code_page][1:]
    assert read_text(path) == text


def test_a_few_turkish_letters_among_english_survive(saved):
    text = "the screen is good and the price is fair\n" * 2000 + "iğrenç\n"
    assert read_text(saved(text, encoding="cp1254")) == text


def test_encoding_can_be_named(saved):
    assert read_text(saved("отлично", encoding="cp1251"), "cp1251") == "отлично"
    with pytest.raises(DataError, match="Unknown --encoding 'hex'"):
        read_text(saved("a"), "hex")


def test_a_late_byte_of_another_encoding_is_an_error(saved, small_blocks):
    path = saved("text,label\n" + "good one,pos\n" * 100 + "kötü,neg\n", encoding="cp1254")
    with pytest.raises(DataError, match=r"near byte 1,312 .*--encoding"):
        read_corpus(path)


def test_gzip(saved):
    packed = gzip.compress(as_csv(SAMPLES["cp1254"]).encode("cp1254"))
    assert pairs(saved(packed, "data.csv.gz")) == SAMPLES["cp1254"][1:]
    with pytest.raises(DataError, match="cut short"):
        read_corpus(saved(packed[:-20], "data.csv.gz"))


@pytest.mark.parametrize("mark", [",", ";", "\t"])
@pytest.mark.parametrize(
    "texts",
    [
        ['"never closed', "plain", "more"],
        ['a 5" screen', "plain", 'a 7" screen'],
        ['"opens here', "between", 'closes here"'],
        ['"opens here', 'closes here"', "after"],
        ['"Great" they said', "plain", 'she said "no"'],
    ],
)
def test_stray_quotes_stay_in_the_text(saved, mark, texts):
    rows = [("it is fine", "a"), ("it is poor", "b")] * 2 + list(zip(texts, "aba", strict=True))
    assert (
        pairs(saved("".join(f"{text}{mark}{label}\n" for text, label in [("text", "label"), *rows]))) == rows
    )


def test_quotes_can_be_forced_either_way(saved):
    path = saved('text,label\nfine,pos\npoor,neg\n"one,pos\ntwo",neg\n"three",pos\n')
    assert "--quotes" in " ".join(read_corpus(path).notices)
    assert read_corpus(path, quotes=True).texts[2:] == ["one,pos\ntwo", "three"]
    assert read_corpus(path, quotes=False).texts[2:] == ['"one', 'two"', '"three"']


def test_inner_quotes_that_were_not_doubled(saved):
    path = saved('text,label\n"he said "no", twice",neg\n"a \\"gem\\", truly",pos\nfine,pos\n')
    assert read_corpus(path).texts == ['he said "no", twice', 'a "gem", truly', "fine"]


def test_spaces_after_the_delimiter(saved):
    path = saved('id, text, label\n1, "good, cheap", pos\n2, "bad", neg\n')
    assert pairs(path) == [("good, cheap", "pos"), ("bad", "neg")]


def test_a_row_with_too_many_cells_is_named(saved, small_blocks):
    with pytest.raises(DataError, match=r"Row 52 .* 3 cells, not 2: 'good, cheap,pos'"):
        read_corpus(saved("text,label\n" + "fine,pos\n" * 50 + "good, cheap,pos\n"))


def test_cells_stay_exact(saved):
    table = open_table(saved("id,zip,text\n1234567890123456789,007, None \n1e5,1.50,x^y\n"))
    assert table.read().rows() == [("1234567890123456789", "007", " None "), ("1e5", "1.50", "x^y")]


def test_empty_rows_are_rows_but_blank_lines_at_the_end_are_not(saved):
    frame = open_table(saved("id,text\n1,a\n\n,\n2,b\n\n\n")).read()
    assert frame.rows() == [("1", "a"), (None, None), (None, None), ("2", "b")]


@pytest.mark.parametrize("name", ["data.txt", "data.csv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Great, loved it", "Bad, hated it"],
        ["great review", "", "it broke, sadly; twice", "one\x85line\u2028only"],
        ["harika"],
        ["well, no", "nice, review", "slow, loud, hot", "fine"],
    ],
)
def test_one_text_a_line(saved, name, lines):
    assert open_table(saved("\r\n".join(lines), name)).read()["text"].fill_null("").to_list() == lines


def test_one_column_under_a_header_may_hold_commas(saved):
    frame = open_table(saved('Müşteri Yorumu\ngüzel, ucuz\n"iki\nsatır"\nkötü, pahalı\n')).read()
    assert frame.to_dict(as_series=False) == {"Müşteri Yorumu": ["güzel, ucuz", "iki\nsatır", "kötü, pahalı"]}


def test_a_text_that_is_a_column_name_does_not_make_a_header(saved):
    assert read_corpus(saved("review,1\nvery good,1\ncomment,0\nbad,0\n")).row_numbers == [1, 2, 3, 4]


def test_unfamiliar_header_is_reported_and_can_be_overruled(saved):
    path = saved("szöveg,címke\nnagyon jó film volt,1\nez rossz,0\n")
    assert open_table(path).columns == ["szöveg", "címke"]
    assert "--no-header" in open_table(path).notices[0]
    assert open_table(path, header=False).read().height == 3


def test_decimal_commas_do_not_outvote_semicolons(saved):
    assert pairs(saved("çok iyi;4,5\nberbat;1,0\neh işte;2,5\n"))[0] == ("çok iyi", "4,5")


def test_a_row_past_the_limit_is_refused(saved, small_blocks, monkeypatch):
    monkeypatch.setattr(stream, "MAX_ROW_BYTES", 1000)
    assert open_table(saved(")" * 1000, "a.txt")).read().item() == ")" * 1000
    with pytest.raises(DataError, match="more than 1,000 bytes"):
        open_table(saved(")" * 1001, "a.txt"))


@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff"])
def test_empty_file(saved, content):
    with pytest.raises(DataError, match="is empty"):
        open_table(saved(content))


def test_a_rare_label_in_the_first_row_does_not_make_it_a_header(saved):
    rows = [("it arrived on a Tuesday", "unsure"), *[("good one", "pos"), ("bad one", "neg")] * 3]
    assert pairs(saved(as_csv(rows))) == rows


def test_a_block_may_end_inside_a_quoted_cell(saved, small_blocks):
    rows = [("label", "text"), ("pos", "x" * 170), ("neg", "first\n" + "y" * 30)]
    assert open_table(saved(as_csv(rows, delimiter="\t"))).read().rows() == rows[1:]
