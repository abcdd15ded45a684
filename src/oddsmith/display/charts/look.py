"""Colours, type and titles, which all pictures share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from oddsmith.answers import Table
from oddsmith.display.layout import _shared as shared
from oddsmith.display.layout import _stated as stated
from oddsmith.display.terminal import harmless, wrapped

Spec = dict[str, Any]

LETTER = 6.3  # pixels in an average letter of a label

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
_ON_DARK = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#f0e442")
DEEP = ("#0072b2", "#009e73", "#d55e00", "#66736f")  # those on which white is easier to read
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"  # which have the same widths, so the layout holds anywhere


class Look(NamedTuple):
    """An `elastic` picture may grow wider than `width` to keep its printed values."""

    dark: bool
    width: int
    elastic: bool = False

    @property
    def ink(self) -> str:
        return "#e9eeeb" if self.dark else "#1b2321"

    @property
    def faint(self) -> str:
        return "#9daaa5" if self.dark else "#5e6864"

    @property
    def muted(self) -> str:
        return "#66736f" if self.dark else "#b4bcb9"

    @property
    def colours(self) -> tuple[str, ...]:
        return (*(_ON_DARK if self.dark else _COLOURS), self.muted)

    @property
    def inner(self) -> int:
        """The width of a plot beside an ordinary axis."""
        return self.width - 85

    def lines(self, text: str, letter: float = 7, most: int = 3) -> list[str]:
        found = wrapped(plain(text), int((self.width - 24) / letter))
        return found if len(found) <= most else [*found[: most - 1], f"{found[most - 1][:-1]}…"]

    def titled(self, panel: Spec, title: str, subtitle: str = "") -> Spec:
        heading = {"text": self.lines(title), "fontSize": 13, "offset": 8}
        return panel | {"title": heading | ({"subtitle": self.lines(subtitle, 6)} if subtitle else {})}

    def legend(self, names: Sequence[str], title: str | None = None) -> Spec:
        widest = min(180.0, LETTER * max(map(len, names))) + 40
        return {"title": title and plain(title), "columns": max(1, int(self.inner // widest)), "labelLimit": 180}

    def figure(self, table: Table, panels: list[Spec]) -> Spec:
        """The panels, one under another, below the question and how it was read."""
        reading = (
            table.notes[:1] if table.command in ("odds", "report", "mulligan", "tune", "goldfish", "solve") else ()
        )
        simulated = next((row for row in table.rows if row.method == "simulated"), None)
        method = f"Simulated: {simulated.games:,} games, with 99% intervals." if simulated else ""
        subtitle = [
            line
            for text in ("" if table.command in ("compare", "deck") else stated(shared(table.rows)), *reading, method)
            if text
            for line in self.lines(text, 6)
        ]
        title = {"text": self.lines(_question(table), 9.2), "subtitle": subtitle, "offset": 14}
        apart = dict.fromkeys(["color", "shape", "strokeDash", "xOffset", "yOffset"], "independent")
        stacked = {"concat": panels, "columns": 1, "align": "none", "spacing": 26, "resolve": {"scale": apart}}
        body = panels[0] if len(panels) == 1 and "title" not in panels[0] else stacked
        background = "#19201f" if self.dark else "white"
        return body | {"title": title, "background": background, "padding": 12, "config": self._config()}

    def _config(self) -> Spec:
        grid = "#2d3735" if self.dark else "#e8e8e3"
        words = {"labelColor": self.ink, "labelFontSize": 12, "titleColor": self.faint, "titleFontSize": 12}
        return {
            "font": _FONT,
            "view": {"stroke": None},
            "title": {
                "anchor": "start",
                "frame": "bounds",
                "color": self.ink,
                "fontSize": 17,
                "subtitleColor": self.faint,
                "subtitleFontSize": 12,
                "subtitlePadding": 5,
            },
            "axis": {
                **words,
                "titleFontWeight": "normal",
                "titlePadding": 8,
                "titleLimit": self.inner,
                "labelAngle": 0,
                "gridColor": grid,
                "domainColor": self.muted,
                "tickColor": self.muted,
            },
            "legend": {**words, "titleFontWeight": "normal", "orient": "top", "offset": 16},
            "text": {"color": self.ink, "fontSize": 11},
        }


def _question(table: Table) -> str:
    """A bare question, such as `Torch`, says little without what is asked of it."""
    if table.command in ("odds", "mulligan") and table.rows[0].measure != "value":
        return f"{'The spread' if 'outcome' in table.rows[0].params else 'The chance'} of {table.title}"
    return table.title or table.command


def plain(text: str) -> str:
    """One line, without the characters that XML forbids."""
    return harmless(text).replace("\n", " ").replace("\ufffe", "").replace("\uffff", "")
