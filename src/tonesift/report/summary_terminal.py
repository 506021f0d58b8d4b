"""A summary for a terminal: the tables first, so that the findings are still in view at the end."""

from collections.abc import Sequence

from tonesift.report import summary_words as words
from tonesift.report.summary_words import Data, interval, percent
from tonesift.report.terminal import say, table

_MOST_ROWS, _MOST_FINDINGS = 24, 5
_STYLES = {"worse": "bold red", "better": "bold green", "note": "bold"}
_ALL_OF_THEM = "--json or -o FILE.xlsx gives them all."


def _show_shares(title: str, key: str, shown: Sequence[Data], total: int) -> None:
    rows = [(each[key], f"{each['rows']:,}", percent(each["share"]), interval(each)) for each in shown]
    table((title, "Rows", "Negative", "95% interval"), rows)
    if total > len(shown):
        say(f"Those are {len(shown)} of {total:,}. {_ALL_OF_THEM}", "dim")
        say()


def show_summary(data: Data) -> None:
    say(words.label_source(data), "dim")
    say()
    if groups := data["groups"]:
        _show_shares(" / ".join(data["by"]), "group", groups[:_MOST_ROWS], len(groups))
    if periods := data["periods"]:
        _show_shares(data["period"].title(), "period", periods[-_MOST_ROWS:], len(periods))
    for sentence in words.verdict(data):
        say(sentence, "bold")
    for story in words.stories(data, _MOST_FINDINGS):
        say()
        say(f"{story.subject}: {story.claim}", _STYLES[story.kind])
        if story.detail:
            say(f"  {story.detail}")
        for each in story.phrases:
            share, usual = each["share"], each["usual_share"]
            say(f'  "{each["phrase"]}" is in {share:.0%} of the negative texts, against {usual:.0%}.')
        for each in story.examples:
            say(f"    row {each['row']}: {each['text']}", "dim")
    if more := words.untold(data, _MOST_FINDINGS):
        say()
        say(f"Findings not shown: {more:,}. {_ALL_OF_THEM}")
