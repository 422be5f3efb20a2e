"""Every colour, font and line width. The data colours follow Okabe and Ito's colour-blind set."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal, TypeAlias

from PySide6.QtGui import QColor, QFont, QPalette

TEXT_SIZE = 13  # in pixels, as are all sizes here
PLOT_TEXT_SIZE = 14
SERIES = 8


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    ink: str
    muted: str
    border: str
    grid: str
    error: str
    population: str
    best: str
    optimum: str
    usual: str  # what many runs do
    terrain: str
    ground: str
    poor: str  # the two ends of a heat map
    good: str
    one: str
    zero: str
    cut: str
    flip: str
    first_parent: str
    second_parent: str
    series: tuple[str, ...]  # for branches, founders and schemata, which are also labelled
    zoom: float = 1  # how much larger than usual the type and the marks are

    def color(self, role: str) -> QColor:
        """A role is the name of a field, or one that `series` gives."""
        return QColor(self.series[int(role)] if role.isdigit() else getattr(self, role))

    def tint(self, role: str, depth: float) -> QColor:
        """From the paper's colour at a depth of 0 to the role's own at 1."""
        return self.between("paper", role, depth)

    def between(self, start: str, end: str, share: float) -> QColor:
        return _blend(self.color(start).name(), self.color(end).name(), share)


@cache
def _blend(start: str, end: str, share: float) -> QColor:
    a, b = QColor(start), QColor(end)
    channels = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    return QColor(*(round(x + share * (y - x)) for x, y in channels))


def series(index: int) -> str:
    return str(index % SERIES)


def branch_role(letter: str) -> str:
    return series(ord(letter) - ord("A"))


LIGHT = Theme(
    window="#f1f3f6",
    paper="#ffffff",
    ink="#1b2430",
    muted="#586474",
    border="#ccd3dc",
    grid="#e8ebf0",
    error="#b3261e",
    population="#0072b2",
    best="#e68a00",
    optimum="#008a63",
    usual="#7a68c7",
    terrain="#66727f",
    ground="#eef1f5",
    poor="#8792a0",
    good="#fffbea",
    one="#94c9ec",
    zero="#f3f6f9",
    cut="#8e2f9e",
    flip="#d54300",
    first_parent="#0072b2",
    second_parent="#d9a400",
    series=("#0072b2", "#d55e00", "#009e73", "#b8569b", "#c79100", "#5b4bc4", "#2aa5c9", "#7d6b3a"),
)
DARK = Theme(
    window="#14181e",
    paper="#1e242c",
    ink="#e9edf2",
    muted="#a2adbb",
    border="#3d4754",
    grid="#2b333e",
    error="#ff8f85",
    population="#56b4e9",
    best="#ffb02e",
    optimum="#2fd0a0",
    usual="#b3a6f5",
    terrain="#97a3b1",
    ground="#272f39",
    poor="#12161b",
    good="#7d796c",
    one="#23628f",
    zero="#262d37",
    cut="#efa3ff",
    flip="#ff8a4d",
    first_parent="#56b4e9",
    second_parent="#e6b422",
    series=("#56b4e9", "#ff8a4d", "#2fd0a0", "#e592c8", "#e6c229", "#a79bff", "#7fe0ea", "#bfa978"),
)
PRINT = replace(LIGHT, window=LIGHT.paper, ink="#000000")

Shape: TypeAlias = Literal[
    "line", "dashes", "dots", "circle", "ring", "star", "diamond", "cross", "block", "shade", "bar"
]
SHADE = 0.22  # the opacity of a band


@dataclass(frozen=True)
class Mark:
    """How one kind of thing is drawn, in every view. Its shape sets it apart, not colour alone."""

    label: str
    role: str  # of its colour in the theme
    shape: Shape
    size: float  # a line's width, or a symbol's

    def named(self, label: str) -> "Mark":
        return replace(self, label=label)


INDIVIDUAL = Mark("Individual", "population", "circle", 11)
BEST = Mark("Best", "best", "star", 21)
SELECTED = Mark("Selected", "ink", "ring", 25)
INVALID = Mark("No valid value", "error", "cross", 9)
OPTIMUM = Mark("Optimum", "optimum", "diamond", 27)
TERRAIN = Mark("Function", "terrain", "line", 2)
POOR = Mark("", "poor", "block", 13)
GOOD = Mark("", "good", "block", 13)

BEST_LINE = Mark("Best", "best", "line", 3.5)
RECORD_LINE = Mark("Best so far", "ink", "dashes", 1.5)
MEAN_LINE = Mark("Mean", "population", "line", 2)
WORST_LINE = Mark("Worst", "terrain", "line", 1)
OPTIMUM_LINE = Mark("Optimum", "optimum", "dots", 2)
USUAL_BAND = Mark("Middle half", "usual", "shade", 13)
CHANGE_LINE = Mark("Change", "muted", "dashes", 1)
NOW_LINE = Mark("", "ink", "line", 1.5)

ONE = Mark("1", "one", "block", 13)
ZERO = Mark("0", "zero", "block", 13)
CUT = Mark("Cut", "cut", "bar", 15)
KEPT = Mark("Kept", "muted", "circle", 8)
FLIP = Mark("Flip", "flip", "ring", 14)
FIRST_PARENT = Mark("From the first parent", "first_parent", "block", 13)
SECOND_PARENT = Mark("From the second", "second_parent", "block", 13)
BEFORE = Mark("Before", "ink", "ring", 13)
AFTER = Mark("After", "population", "circle", 15)
ELITE = Mark("Elite", "best", "circle", 11)
GONE = Mark("Goes", "error", "cross", 8)
MIGRANT = Mark("Migrant", "ink", "diamond", 20)
STEP = Mark("Step size", "flip", "line", 1.5)


def island_marks(count: int) -> list[Mark]:
    """Past as many islands as there are colours, those come round again."""
    names = [f"{'Island ' * (not index)}{index + 1}" for index in range(min(count, SERIES))]
    return [Mark(name, series(index), "circle", 11) for index, name in enumerate(names)]


def change_mark(encoding: str) -> Mark:
    return FLIP if encoding == "binary" else FLIP.named("Changed")


def allele_marks(extremes: tuple[str, str]) -> list[Mark]:
    return [ONE.named(extremes[0]), ZERO.named(extremes[1])]


@cache
def font(size: int = TEXT_SIZE, bold: bool = False) -> QFont:
    made = QFont("Inter")
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)  # projectors show the fringes
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


@cache
def figures(size: int = TEXT_SIZE, bold: bool = False) -> QFont:
    """A font whose digits are all as wide, so that columns line up and counters do not jitter."""
    made = QFont(font(size, bold))
    made.setFeature(QFont.Tag("tnum"), 1)
    return made


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    made = QPalette(theme.color("paper"), theme.color("window"))
    for roles, color in {
        (role.Base, role.ToolTipBase, role.HighlightedText): theme.paper,
        (role.Text, role.WindowText, role.ButtonText, role.ToolTipText): theme.ink,
        (role.Highlight, role.Accent, role.Link): theme.population,
        (role.PlaceholderText,): theme.muted,
        (role.Mid,): theme.border,
    }.items():
        for each in roles:
            made.setColor(each, QColor(color))
    for each in (role.Text, role.WindowText, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, theme.color("terrain"))
    return made


def style_sheet(theme: Theme) -> str:
    tick = Path(str(files("resources")), "tick.svg").as_posix()
    large = f"QWidget {{ font-size: {round(TEXT_SIZE * theme.zoom)}px; }}" if theme.zoom > 1 else ""
    return f"""
    {large}
    QLabel#heading {{ font-size: {round(15 * theme.zoom)}px; font-weight: 600; }}
    QTabBar#tabs::tab {{
        padding: 4px 12px; margin-right: 2px; border-radius: 5px; color: {theme.muted};
    }}
    QTabBar#tabs::tab:hover {{ color: {theme.ink}; }}
    QTabBar#tabs::tab:selected {{ background: {theme.ink}; color: {theme.paper}; }}
    QFrame#spotlight {{ border: 3px solid {theme.best}; border-radius: 4px; }}
    QFrame#banner {{ background: {theme.tint("best", 0.22).name()}; }}
    QToolBar {{ border: 0; padding: 3px 6px; spacing: 4px; background: {theme.window}; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 6px; }}
    QToolBar QToolButton, QToolButton#outlined, QToolButton#menu {{
        border-color: {theme.border}; background: {theme.paper};
    }}
    QToolButton#sign {{ padding: 3px 1px; }}
    QToolButton:hover, QToolButton#outlined:hover, QToolButton#menu:hover,
    QToolButton:focus, QToolButton#outlined:focus, QToolButton#menu:focus {{
        border-color: {theme.population};
    }}
    QToolButton#menu {{ padding-right: 16px; }}
    QToolButton::menu-indicator {{ subcontrol-position: right center; right: 6px; }}
    QToolButton#run {{
        background: {theme.population}; color: {theme.paper}; font-weight: 600; min-width: 70px;
    }}
    QToolButton#run:disabled {{ background: {theme.border}; }}
    QProgressBar {{ border: 0; border-radius: 3px; background: {theme.border}; max-height: 6px; }}
    QProgressBar::chunk {{ border-radius: 3px; background: {theme.population}; }}
    QTableView {{
        border: 0; selection-color: {theme.ink};
        selection-background-color: {theme.tint("population", 0.22).name()};
    }}
    QHeaderView {{ background: {theme.paper}; }}
    QHeaderView::section {{
        border: 0; border-bottom: 1px solid {theme.border}; padding: 2px 1px;
        background: {theme.paper}; color: {theme.muted};
    }}
    QTabBar#leaves::tab {{
        padding: 4px 9px; border-bottom: 2px solid transparent; color: {theme.muted};
    }}
    QTabBar#leaves::tab:selected {{ border-color: {theme.population}; color: {theme.ink}; }}
    QTabBar#leaves::tab:selected:focus {{ color: {theme.population}; }}
    QLabel#footnote {{
        color: {theme.muted}; background: {theme.paper}; padding: 2px 4px 3px;
        font-size: {round(12 * theme.zoom)}px;
    }}
    QLineEdit {{
        border: 1px solid {theme.border}; border-radius: 3px; padding: 1px 2px;
        background: {theme.paper};
    }}
    QLineEdit:focus {{ border-color: {theme.population}; }}
    QLineEdit[wrong="true"] {{ border: 2px solid {theme.error}; padding: 0 1px; }}
    QCheckBox::indicator:unchecked {{
        border: 1px solid {theme.terrain}; border-radius: 2px; background: {theme.paper};
        width: 12px; height: 12px;
    }}
    QCheckBox::indicator:checked {{ image: url("{tick}"); width: 14px; height: 14px; }}
    QCheckBox:focus {{ color: {theme.population}; }}
    QSlider::groove {{ height: 4px; border-radius: 2px; background: {theme.border}; }}
    QSlider::handle {{
        width: 14px; margin: -5px 0; border-radius: 7px; background: {theme.population};
    }}
    QSlider::handle:disabled {{ background: {theme.border}; }}
    QLabel#note {{ color: {theme.muted}; }}
    QLabel#excuse {{ color: {theme.muted}; background: {theme.paper}; }}
    QLabel#error {{ color: {theme.error}; }}
    QWidget#dockTitle {{ background: {theme.paper}; }}
    QMainWindow::separator, QSplitter::handle {{
        background: {theme.window}; width: 6px; height: 6px;
    }}
    """
