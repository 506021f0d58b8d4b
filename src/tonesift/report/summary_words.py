"""A summary's findings in plain sentences, for the terminal, the page and the workbook alike."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tonesift.report.words import points

Data = Mapping[str, Any]


class Story(NamedTuple):
    """One finding. The subject is kept apart from the sentences, as it may run right to left."""

    kind: str  # worse, better, or note for what is no alarm
    subject: str
    claim: str
    detail: str
    group: str | None = None
    period: str | None = None
    phrases: Sequence[Data] = ()
    examples: Sequence[Data] = ()


def percent(share: float) -> str:
    return f"{points(share)}%"


def interval(entry: Data) -> str:
    return f"{points(entry['low'])} to {points(entry['high'])}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def share(entry: Data) -> str:
    rows = _counted(entry["rows"], "row")
    return f"{percent(entry['share'])} of {rows} negative (95% interval {interval(entry)})"


def label_source(data: Data) -> str:
    labels = data["labels"]
    source = {
        "column": f"column {labels['column']!r}",
        "model": "the model",
        "lexicon": "the built-in lexicon",
    }
    kinds = (("Negative", labels["negative"]), ("Not negative", labels["not_negative"]))
    listed = (f" {kind}: {', '.join(names[:8])}{', …' * (len(names) > 8)}." for kind, names in kinds if names)
    return f"Labels from {source[labels['source']]}.{''.join(listed)}"


def verdict(data: Data) -> list[str]:
    """How much was found, and when nothing was, whether anything could have been."""
    sentences = [f"In all, {share(data['overall'])}."]
    if len(data["periods"]) == 1:
        sentences.append(f"All the dates fall in one {data['period']}, so no change can be seen.")
    elif data["periods"]:
        count = len(data["changes"])
        found = f"{_counted(count, 'change')} {'is' if count == 1 else 'are'}" if count else "No change is"
        sentences.append(f"{found} bigger than chance over {_counted(len(data['periods']), data['period'])}.")
    if len(data["groups"]) == 1:
        sentences.append("There are too few groups of any size to compare.")
    elif data["groups"]:
        count = len(data["worse_groups"])
        found = f"{_counted(count, 'group')} {'is' if count == 1 else 'are'}" if count else "No group is"
        sentences.append(f"{found} clearly worse than the rest.")
    return sentences


def _change(data: Data, change: Data) -> Story:
    first, last = change["period"], change["until"]
    when = f"in {first}" if first == last else f"from {first} to {last}"
    if first != last == data["latest"]["period"]:
        when = f"since {first}"
    usual = (
        f"{percent(change['usual_share'])} in {_counted(change['usual_periods'], 'other ' + data['period'])}"
    )
    return Story(
        change["direction"],
        change["group"] or "All rows",
        f"{change['direction']} {when}",
        f"{share(change)}, against {usual}.",
        *(change[key] for key in ("group", "period", "phrases", "examples")),
    )


def _any_new(phrases: Sequence[Data], told: Sequence[Story]) -> bool:
    known = {each["phrase"].lower() for story in told for each in story.phrases}
    return any(each["phrase"].lower() not in known for each in phrases)


def stories(data: Data, most: int | None = None) -> list[Story]:
    """Changes, then bad groups, up to `most` of each; then new complaints; and failing all, some examples."""
    told = [_change(data, change) for change in data["changes"][:most]]
    for each in data["worse_groups"][:most]:
        detail = f"{share(each)}, against {percent(each['usual_share'])}."
        name, quoted = each["group"], (each["phrases"], each["examples"])
        if each["phrases"] and not _any_new(
            each["phrases"], [story for story in told if story.group == name]
        ):
            quoted = (), ()
        told.append(Story("worse", name, "worse than the rest", detail, name, None, *quoted))
    latest = data["latest"]
    if latest and _any_new(latest["phrases"], told):
        claim, quoted = f"complaints that rose in {latest['period']}", (latest["phrases"], latest["examples"])
        told.append(Story("note", "All rows", claim, f"{share(latest)}.", None, latest["period"], *quoted))
    if not any(story.examples for story in told):
        recent = latest if latest and latest["examples"] else None
        if examples := (recent or data["overall"])["examples"]:
            period = recent["period"] if recent else None
            claim = "some negative texts" + f" from {period}" * bool(period)
            told.append(Story("note", "All rows", claim, "", None, period, (), examples))
    return told


def untold(data: Data, most: int) -> int:
    return sum(max(len(data[name]) - most, 0) for name in ("changes", "worse_groups"))
