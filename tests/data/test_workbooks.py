from datetime import date, datetime, time, timedelta

import openpyxl
import polars as pl
from openpyxl.chart import BarChart

from tonesift.data.table import open_table
from tonesift.data.writer import open_writer


def sheet_of(path, rows, merges=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def test_a_cell_merged_downwards_holds_for_each_of_its_rows(tmp_path):
    rows = [
        [],
        [None, "product", "review"],
        [None, "lamp", "good"],
        [None, None, "bad"],
        [None, None, "fine"],
    ]
    table = open_table(sheet_of(tmp_path / "a.xlsx", rows, ["B3:B4"]))
    assert table.read().rows() == [("lamp", "good"), ("lamp", "bad"), (None, "fine")]
    assert table.first_row == 3


def test_a_row_that_is_only_taller_is_not_doubled(tmp_path):
    rows = [["review", "stars"], ["good", 5], [], ["bad", 1]]
    table = open_table(sheet_of(tmp_path / "a.xlsx", rows, ["A2:A3", "B2:B3"]))
    assert table.read().rows() == [("good", 5), (None, None), ("bad", 1)]


def test_a_header_of_two_rows_names_each_column_once(tmp_path):
    rows = [["Our reviews"], ["ID", "Review", None, "Rating"], [None, "Title", "Body"], [7, "Hi", "good", 5]]
    table = open_table(sheet_of(tmp_path / "a.xlsx", rows, ["A1:D1", "A2:A3", "B2:C2", "D2:D3"]))
    assert table.read().to_dicts() == [{"ID": 7, "Review Title": "Hi", "Review Body": "good", "Rating": 5}]


def test_every_cell_keeps_its_value_and_type_from_workbook_to_workbook(tmp_path, small_blocks):
    mixed = ["-", datetime(2026, 3, 2, 9, 30), time(10, 1), True, 1e-12, 7, timedelta(hours=26), "007"]
    rows = [("review", "value", "took")]
    rows += [("good " * 9, cell, timedelta(minutes=95 * n + 5)) for n, cell in enumerate(mixed)]
    table = open_table(sheet_of(tmp_path / "a.xlsx", rows))
    with open_writer(tmp_path / "b.xlsx", like=table) as writer:
        for batch in table.batches():
            writer.write(batch)
    copied = list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)
    assert (copied, [type(row[1]) for row in copied[1:]]) == (rows, list(map(type, mixed)))
    shown = ["-", "2026-03-02 09:30:00", "10:01:00", "true", "1e-12", "7", "26:00:00", "007"]
    assert table.read()["value"].to_list() == shown


def test_days_beside_moments_are_moments(tmp_path):
    rows = [["review", "date"], ["good", date(2026, 3, 2)], ["bad", datetime(2026, 3, 3, 9)]]
    dates = open_table(sheet_of(tmp_path / "a.xlsx", rows)).read()["date"]
    assert (dates.dtype, dates.to_list()) == (pl.Datetime, [datetime(2026, 3, 2), datetime(2026, 3, 3, 9)])


def test_a_chart_sheet_is_passed_over(tmp_path):
    book = openpyxl.load_workbook(sheet_of(tmp_path / "a.xlsx", [["review", "stars"], ["good", 5]]))
    book.create_chartsheet("Chart", 0).add_chart(BarChart())
    book.save(tmp_path / "a.xlsx")
    assert open_table(tmp_path / "a.xlsx").read().rows() == [("good", 5)]
