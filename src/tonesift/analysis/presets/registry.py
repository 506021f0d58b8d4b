"""Finding a preset by its name."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tonesift.analysis.presets import parlar, parlar_tables, shoukry, shoukry_tables
from tonesift.analysis.presets.parts import Part, Vary
from tonesift.analysis.study import Findings
from tonesift.errors import RecipeError, nearest
from tonesift.lang.language import Language


class Preset(NamedTuple):
    name: str
    title: str
    folds: int
    metric: str
    compares_corpora: bool
    design: Callable[[Language, Mapping[str, Any], Vary], parlar.Design | shoukry.Design]
    report: Callable[[Mapping[str, tuple[Any, Findings]]], tuple[list[Part], list[Part]]]

    def add_results(self, runs: Mapping[str, tuple[Any, Findings]]) -> None:
        """Give each corpus's findings the tables that they make together."""
        tables, curves = self.report(runs)
        for design, findings in runs.values():
            findings.data["preset"] = {
                "name": self.name,
                "title": self.title,
                "tables": tables,
                "curves": curves,
            }
            for step in (*findings.data["effects"], *findings.data["cumulative"]):
                step["title"] = design.titles.get(step["title"], step["title"])


_PRESETS = (
    Preset(
        parlar.NAME,
        "Parlar, Özel and Song (2019)",
        5,
        "weighted-f1",
        True,
        parlar.design,
        parlar_tables.report,
    ),
    Preset(
        shoukry.NAME, "Shoukry and Rafea (2012)", 10, "accuracy", False, shoukry.design, shoukry_tables.report
    ),
)


def preset_named(name: str) -> Preset:
    for preset in _PRESETS:
        if preset.name == name:
            return preset
    raise RecipeError(f"Unknown preset {name!r}. {nearest(str(name), (each.name for each in _PRESETS))}")
