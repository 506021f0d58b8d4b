"""Line charts as inline SVG. Text stays text, so the browser shapes Arabic and a reader can search it."""

import io
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any
from xml.etree import ElementTree

import numpy as np
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

from tonesift.data.printable import printable
from tonesift.report.page import render

# Told apart with any kind of colour blindness; the markers do the same for a page printed in grey.
_COLOURS = ("#1f5fa8", "#c8551b", "#12866f", "#8a4fa3", "#b58900", "#3b9fd1", "#c2477f", "#4a525c")
_MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼"}
_MUTED, _RULE = "#5d6671", "#e2e5e9"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tonesift",
    "text.parse_math": False,
    "font.size": 10,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.edgecolor": _MUTED,
    "axes.labelcolor": _MUTED,
    "axes.labelpad": 7,
    "axes.formatter.useoffset": False,
    "grid.color": _RULE,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "ytick.left": False,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left")},
}
_MOST_MARKED_POINTS = 40
_SETTINGS_LOCK = threading.Lock()  # matplotlib's settings are global


@dataclass(frozen=True)
class Series:
    """A line, with a band from `low` to `high` if they are given. None leaves a gap."""

    name: str
    x: Sequence[float] | Sequence[str]  # strings are evenly spaced, in order of first appearance
    y: Sequence[float | None]
    low: Sequence[float | None] | None = None
    high: Sequence[float | None] | None = None
    guide: bool = False  # a dashed grey line to compare with


def line_chart(
    series: Sequence[Series],
    *,
    title: str,
    x_label: str = "",
    y_label: str = "",
    y_format: str | None = None,
    x_ticks: Sequence[float] | None = None,
    y_limits: tuple[float | None, float | None] | None = None,
    log_x: bool = False,
    wide: bool = False,
) -> Markup:
    """A chart, with a legend if there are several lines. `title` is for screen readers.

    `y_format` is such as "{x:.0%}". A `wide` chart fills the page, and scrolls sideways on a phone.
    """
    with _SETTINGS_LOCK, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph |Matplotlib currently does not support")  # the browser does
        figure = Figure(figsize=(10 if wide else 5, 3.4), layout="constrained")
        axes = figure.add_subplot(xlabel=printable(x_label), ylabel=printable(y_label))
        names = list(dict.fromkeys(x for line in series for x in line.x if isinstance(x, str)))
        legend = _draw(axes, series, {name: place for place, name in enumerate(names)})
        if log_x:
            axes.set_xscale("log")
            axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        if names:
            fitting = max(2, (100 if wide else 45) // (max(map(len, names)) + 3))
            places = range(0, len(names), -(-len(names) // fitting))
            axes.set_xticks(places, [printable(names[place]) for place in places])
        elif x_ticks is not None:
            axes.set_xticks(x_ticks)
        elif not log_x:
            axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        if y_format:
            axes.yaxis.set_major_formatter(StrMethodFormatter(y_format))
        if y_limits:
            axes.set_ylim(*y_limits)
        drawing = io.StringIO()
        figure.savefig(drawing, format="svg", transparent=True)
    svg = _inline(drawing.getvalue(), printable(title))
    return Markup(render("chart.html", svg=svg, legend=legend if len(legend) > 1 else [], wide=wide))


def _draw(axes: Axes, series: Sequence[Series], places: dict[Any, int]) -> list[tuple[str, str, str]]:
    """Returns each line's name, colour and symbol. The legend is HTML, which wraps and isolates names."""
    looks, legend = zip(cycle(_COLOURS), cycle(_MARKERS)), []
    for line in series:
        x, y = [places.get(each, each) for each in line.x], np.array(line.y, float)
        if line.guide:
            axes.plot(x, y, color=_MUTED, linewidth=1, dashes=(4, 3), zorder=1)
            legend.append((line.name, _MUTED, "- -"))
            continue
        colour, marker = next(looks)
        size = 4.5 if len(x) <= _MOST_MARKED_POINTS else 2
        axes.plot(x, y, color=colour, linewidth=1.7, marker=marker, markersize=size, clip_on=False)
        if line.low is not None and line.high is not None:
            low, high = np.array([line.low, line.high], float)
            axes.fill_between(x, low, high, color=colour, alpha=0.13, linewidth=0)
        legend.append((line.name, colour, _MARKERS[marker]))
    return legend


def _inline(document: str, title: str) -> Markup:
    """The drawing with styles as attributes, since the page's policy forbids inline styles.

    Markers are drawn in place and clipping is dropped, so that no id can clash with another chart's.
    """
    root = ElementTree.fromstring(document)
    shapes = {f"#{element.get('id')}": element for element in root.iterfind(".//{*}defs/{*}path")}
    for element in list(root.iter()):
        element[:] = [child for child in element if not child.tag.endswith(("}metadata", "}defs"))]
        element.tag = element.tag.rpartition("}")[2]
        if element.tag == "use":
            shape = shapes[element.attrib.pop("{http://www.w3.org/1999/xlink}href")]
            place = f"translate({element.attrib.pop('x')} {element.attrib.pop('y')})"
            element.tag, element.attrib = "path", {**shape.attrib, **element.attrib, "transform": place}
        for declaration in filter(str.strip, element.attrib.pop("style", "").split(";")):
            name, _, value = declaration.partition(":")
            element.set(name.strip(), value.strip())
        for name in ("id", "clip-path", "font-family"):
            element.attrib.pop(name, None)
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": title}
    ElementTree.indent(root, "")
    return Markup(ElementTree.tostring(root, encoding="unicode"))
