"""The dialog in which a first population, and the first generation's luck, are given by hand."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QPlainTextEdit, QWidget

from engine.encodings.binary import BinaryNumbers, BitString
from engine.errors import SettingError
from engine.operators.survivors import Generational
from engine.problems.bitstrings import OneMax
from engine.settings import ByHand, Settings
from engine.settings.editing import edited
from engine.snapshot import Snapshot
from engine.wording import counted, shorten
from gui.panels.pasting import read_draws, read_loci, read_population
from gui.theme import figures
from gui.widgets import ok_and_cancel, plain_label

_HINTS = {
    "population": "A chromosome on each line. Their number sets the population.",
    "draws": "Where the wheel stops for each parent, from 0 to 1.",
    "cuts": "A line for each pair: the locus or loci to cut after, or a dash for no crossover.",
    "flips": "A line for each child: the loci to flip, or a dash for none.",
}


class ByHandDialog(QDialog):
    """Once it is accepted, `edits` holds what the form should change.

    What was typed and then cancelled is left in `draft`, for the next time.
    """

    def __init__(
        self, window: QWidget, settings: Settings, snapshot: Snapshot, draft: dict[str, str]
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("By hand")
        self.edits: dict[str, Any] = {}
        self.boxes: dict[str, QPlainTextEdit] = {}
        self._settings, self._snapshot = settings, snapshot
        grid = QGridLayout(self)
        lead = "Type or paste generation 0, and if you like the choices that make generation 1. "
        grid.addWidget(
            plain_label(lead + "Whatever is left empty is random.", wraps=True), 0, 0, 1, 4
        )
        for column, (name, hint) in enumerate(_HINTS.items()):
            label = ByHand.parameters()[name].label
            box = self.boxes[name] = QPlainTextEdit(
                draft.get(name, _as_text(getattr(settings.by_hand, name)))
            )
            box.textChanged.connect(lambda: draft.update(self._texts()))
            box.setAccessibleName(label)
            box.setFont(figures(15))
            box.setTabChangesFocus(True)
            box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
            grid.addWidget(plain_label(label, "heading"), 1, column)
            grid.addWidget(box, 2, column)
            grid.addWidget(note := plain_label(hint, "note", wraps=True), 3, column)
            note.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(column, 3 if column else 5)
        self.boxes["flips"].setEnabled(isinstance(snapshot.setup.genome, BitString))
        self.reading = plain_label()
        self.boxes["population"].textChanged.connect(self._read_back)
        self._read_back()
        self.error = plain_label(name="error", wraps=True)
        grid.addWidget(self.reading, 4, 0, 1, 4)
        grid.addWidget(self.error, 5, 0, 1, 4)
        buttons = ok_and_cancel(self, "Start")
        for text, act in (("Copy this generation", self._copy), ("Clear", self._clear)):
            buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(act)
        self.accepted.connect(draft.clear)
        grid.addWidget(buttons, 6, 0, 1, 4)
        self.resize(760, 440)

    def _texts(self) -> dict[str, str]:
        return {name: box.toPlainText() for name, box in self.boxes.items()}

    def _population(self) -> list[str]:
        text, genome = self.boxes["population"].toPlainText(), self._snapshot.setup.genome
        if isinstance(genome, BitString):
            return read_population(text, genome.length)
        return [line for line in text.splitlines() if line.strip()]

    def _read_back(self) -> None:
        """Say what the pasted text is taken for, before it is used."""
        found = []
        with suppress(SettingError):
            found = self._population()
        self.reading.setText(
            f"Read as {counted(len(found), 'chromosome')}; the first is {shorten(found[0], 40)}."
            if found
            else ""
        )

    def _copy(self) -> None:
        chromosomes = map(self._snapshot.setup.genome.text, self._snapshot.genes)
        self.boxes["population"].setPlainText("\n".join(chromosomes))

    def _clear(self) -> None:
        for box in self.boxes.values():
            box.clear()

    def accept(self) -> None:
        """Unless something is wrong, which is then pointed out."""
        try:
            self.edits = self._read()
            edited(self._settings, self.edits)
        except SettingError as error:
            name = error.key.rpartition(".")[2]
            self.error.setText(f"{name.capitalize()} {error.reason}")
            self.boxes.get(name, self.boxes["population"]).setFocus()
        else:
            super().accept()

    def _read(self) -> dict[str, Any]:
        texts = self._texts()
        genome = self._snapshot.setup.genome
        population = self._population()
        edits: dict[str, Any] = {"by_hand": {}}
        if population:
            edits["algorithm.population"] = len(population)
        # The length follows the strings too, where that can mean only one thing.
        if (lengths := set(map(len, population))) and genome.length not in lengths:
            if isinstance(self._settings.problem, OneMax):
                edits["problem.length"] = max(lengths)
            elif isinstance(genome, BinaryNumbers) and len(genome.names) == 1:
                edits["encoding.bits"] = max(lengths)
        # A line of flips for everyone leaves no place for an elite.
        size = len(population) or self._settings.algorithm.population
        is_replaced = type(self._settings.algorithm.survivors) is Generational
        if is_replaced and len(texts["flips"].rstrip().splitlines()) == size:
            edits["algorithm.elites"] = 0
        sized = edited(self._settings, edits)
        setup = sized.setup(sized.algorithm)
        parts = {
            "population": population,
            "draws": read_draws(texts["draws"]),
            "cuts": read_loci(texts["cuts"], "by_hand.cuts", setup.pairs),
            "flips": read_loci(texts["flips"], "by_hand.flips", setup.brood),
        }
        return edits | {"by_hand": {name: part for name, part in parts.items() if part}}


def _as_text(entries: tuple[Any, ...] | None) -> str:
    return "\n".join(
        (", ".join(map(str, each)) or "-") if isinstance(each, tuple) else str(each)
        for each in entries or ()
    )
