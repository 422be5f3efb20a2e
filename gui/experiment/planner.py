"""The panel in which an experiment is put together."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QVBoxLayout, QWidget

from engine.errors import InputError
from engine.experiments.design import Design
from engine.experiments.draft import Draft
from engine.experiments.plan import Plan
from engine.experiments.targets import usual_tolerance
from engine.settings.methods import METHODS
from engine.wording import counted, number, shorten
from gui.experiment.varying import VariedRow, fill_menu, new_row, row_for, variable_lines
from gui.panels.editors import Editor, Field, NumberEditor, SwitchEditor, tooltip
from gui.panels.outline import Line
from gui.theme import font
from gui.widgets import (
    beside,
    chain_tabs,
    menu_button,
    outlined,
    plain_label,
    reachable,
    tool_button,
)

_NUMBERS, _SWITCHES = ("repeats", "budget", "target", "tolerance"), ("rivals", "equal_budget")


class Planner(QScrollArea):
    changed = Signal()
    refused = Signal(str)
    settings_wanted = Signal(object)

    def __init__(self, draft: Draft) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Plan")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.draft = draft
        self.rows: list[VariedRow] = []
        self.names: list[Field] = []
        self.editors: dict[str, Editor] = {}
        self.setWidget(page := QWidget())
        self._column = QVBoxLayout(page)
        self._column.setContentsMargins(10, 4, 6, 4)
        self._column.setSpacing(3)
        self._column.addWidget(about := plain_label(name="note", wraps=True))
        self._about = about

        self.menu = QMenu("&Vary a setting", self)
        self.menu.aboutToShow.connect(self._offer)
        adder = self._adder = reachable(menu_button("Add a setting", self.menu))
        self._heading("Vary", adder)
        self._column.addLayout(varied := QVBoxLayout())
        self._variants_heading = self._heading("Variants")
        self._column.addLayout(variants := QVBoxLayout())
        self._varied, self._variants = varied, variants
        self._heading("Runs")
        for name in ("repeats", *_SWITCHES, "budget"):
            self._add_option(name)
        self._heading("Success")
        for name in ("target", "tolerance"):
            self._add_option(name)
        self.grid_best = reachable(outlined("", "The optimum is not known, but this is near it"))
        self.grid_best.clicked.connect(self._use_grid_best)
        self._column.addWidget(beside(self.grid_best))
        self._column.addStretch()
        self.show_draft(draft)

    def show_draft(self, draft: Draft) -> None:
        for row in list(self.rows):
            self._drop(row)
        self.draft = draft
        for key, given in draft.options.get("vary", {}).items():
            self._keep(row_for(key, given, draft.settings))
        for name, editor in self.editors.items():
            editor.mark(False)
            self._show_option(name)
        self._show_variants()
        self.follow_settings()

    def follow_settings(self) -> None:
        """The draft has taken the settings on screen, which may have cleared its target."""
        for row in self.rows:
            row.follow(self.draft.settings)
        for name in ("target", "tolerance"):
            self._show_option(name)
        self._show_settings()
        self._on_varied()

    def show_plan(self, plan: Plan | None, wrong: str = "") -> None:
        """Say what the blanks have come to; or mark the option that is `wrong`."""
        for name, editor in self.editors.items():
            editor.mark(wrong == f"experiment.{name}")
        if not plan:
            return
        is_spent = all(cell.settings.stop.generations is None for cell in plan.cells)
        self.editors["equal_budget"].show_value(self.draft.options.get("equal_budget", is_spent))
        self._holder("budget").setVisible(bool(plan.budget))
        targets = {cell.target for cell in plan.cells}
        hints = {"budget": f"{plan.budget or 0:,}", "target": "each problem's", "tolerance": ""}
        if len(targets) == 1:
            target = targets.pop()
            hints["target"] = number(target.fitness, 9) if target else "none known"
            hints["tolerance"] = f"{target.tolerance:g}" if target else ""
        for name, hint in hints.items():
            self.editors[name].fields[0].setPlaceholderText(hint)
        titles = {cell.settings.problem.title for cell in plan.cells}
        if self.draft.variants and len(titles) == 1:
            title = shorten(titles.pop(), 40)
            self._about.setText(f"{title}. Each variant keeps the settings that it was added with.")
        is_one = len({id(cell.settings.problem) for cell in plan.cells}) == 1
        problem = self.draft.settings.problem
        is_open = (
            is_one and not plan.cells[0].target and problem.same_as(plan.cells[0].settings.problem)
        )
        guess = problem.optimum() if is_open and problem.kind == "formula" else None
        self.grid_best.setVisible(guess is not None)
        if guess:
            self.grid_best.setText(f"Use the best of a grid search, {number(guess.fitness)}")
            self.grid_best.setProperty("fitness", float(number(guess.fitness, 9)))

    def add_variant(self) -> None:
        self._change_variants(self.draft.add)

    def spread_edits(self) -> None:
        self._change_variants(self.draft.spread_edits)

    def vary(self, line: Line) -> None:
        self._keep(new_row(line, self.draft.settings))
        self._on_varied()

    def _heading(self, text: str, *others: QWidget) -> QWidget:
        label = plain_label(text)
        label.setFont(font(15, bold=True))
        self._column.addWidget(heading := beside(label, *others, stretching=label))
        heading.setContentsMargins(0, 8, 0, 0)
        return heading

    def _add_option(self, name: str) -> None:
        parameter = Design.parameters()[name]
        editor = self.editors[name] = (NumberEditor if name in _NUMBERS else SwitchEditor)(
            parameter
        )
        editor.edited.connect(partial(self._on_option, name))
        editor.abandoned.connect(partial(self._show_option, name))
        label = plain_label(parameter.label + " (evaluations)" * (name == "budget"))
        label.setFixedWidth(140)
        holder = beside(*[label] * (name in _NUMBERS), editor, stretching=editor)
        holder.setToolTip(tooltip(parameter, parameter.blank and f"Left blank: {parameter.blank}."))
        self._column.addWidget(holder)

    def _show_option(self, name: str) -> None:
        value = self.draft.options.get(name, Design.parameters()[name].default)
        self.editors[name].show_value(value if name in _NUMBERS else bool(value))

    def _holder(self, name: str) -> QWidget:
        holder = self.editors[name].parentWidget()
        assert holder
        return holder

    def _on_option(self, name: str, value: Any) -> None:
        self.draft.options[name] = value
        if value is None:
            del self.draft.options[name]
        self.changed.emit()

    def _use_grid_best(self) -> None:
        fitness = self.grid_best.property("fitness")
        for name, value in (("target", fitness), ("tolerance", usual_tolerance(fitness))):
            self.editors[name].show_value(value)
            self._on_option(name, value)

    def _offer(self) -> None:
        lines = variable_lines(self.draft.settings)
        fill_menu(self.menu, lines, {row.key for row in self.rows}, self.vary)

    def _keep(self, row: VariedRow) -> None:
        self.rows.append(row)
        self._varied.addWidget(row)
        row.changed.connect(self._on_varied)
        row.removed.connect(partial(self._drop, row))
        row.removed.connect(self._on_varied)

    def _drop(self, row: VariedRow) -> None:
        self.rows.remove(row)
        self._discard(row)

    def _discard(self, widget: QWidget) -> None:
        if widget.isAncestorOf(self.focusWidget() or self):
            self.setFocus()  # or Qt would hand it to the next field, which takes the keys
        widget.hide()
        widget.deleteLater()

    def _on_varied(self) -> None:
        vary = {row.key: row.given for row in self.rows}
        if list(vary)[:1] != list(self.draft.options.get("vary", ()))[:1]:
            self.draft.options.pop("claim", None)
        self.draft.options["vary"] = vary
        variants = [holder for field in self.names if (holder := field.parentWidget())]
        chain_tabs([self._adder, *self.rows, *variants, *self.editors.values(), self.grid_best])
        self.changed.emit()

    def _change_variants(self, change: Callable[[], None]) -> None:
        try:
            change()
        except InputError as error:
            self.refused.emit(str(error))
        self._show_variants()
        self.follow_settings()

    def _show_variants(self) -> None:
        while item := self._variants.takeAt(0):
            if widget := item.widget():
                self._discard(widget)
        self._variants_heading.setVisible(bool(self.draft.variants))
        self.names = [self._add_variant(name) for name in self.draft.variants]

    def _add_variant(self, name: str) -> Field:
        field = Field(f"Name of {name}", takes_spaces=True)
        field.show_text(name)
        show, remove = (
            reachable(tool_button("Show", "Put its settings in the form")),
            reachable(tool_button("×", "Remove it")),
        )
        remove.setObjectName("sign")
        remove.setAccessibleName(f"Remove {name}")

        def rename() -> None:
            self._change_variants(partial(self.draft.rename, name, field.text().strip()))

        def reveal() -> None:
            self.settings_wanted.emit(self.draft.variant(name))

        field.committed.connect(rename)
        field.abandoned.connect(lambda: field.show_text(name))
        show.clicked.connect(lambda: self._change_variants(reveal))
        remove.clicked.connect(lambda: self._change_variants(partial(self.draft.remove, name)))
        self._variants.addWidget(beside(field, show, remove, stretching=field))
        return field

    def _show_settings(self) -> None:
        settings = self.draft.settings
        algorithm = settings.algorithm
        text = (
            f"It repeats what is under Settings: {shorten(settings.problem.title, 40)}; "
            f"{METHODS[algorithm.method].label}, {counted(algorithm.population, 'individual')}."
        )
        if self.draft.variants:
            text = "Each variant keeps the settings that it was added with."
        self._about.setText(text)
