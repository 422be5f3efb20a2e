"""How common a one is at each locus."""

from typing import Any

import numpy as np

from engine.encodings import bits
from engine.settings import Settings
from gui import theme as look
from gui.theme import Mark, Theme
from gui.views.canvas import Canvas
from gui.views.plot import Plot

_UNDECIDED = Mark("Ones", "one", "block", 13)
_FIXED = Mark("All alike here", "population", "circle", 8)


class Loci(Plot):
    name = "loci"
    title = "Ones per locus"
    needs = "This shows a run with the binary encoding."

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.x_axis.whole = True
        self._shares = np.empty(0)

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        return settings.encoding.kind == "binary"

    def refresh(self) -> None:
        snapshot = self.frame.snapshot
        length = snapshot.setup.genome.length
        self._shares = bits.ones_per_locus(snapshot.genes, length) / len(snapshot.genes)
        self.set_axes("Locus", (0.4, length + 0.6), "Share of ones", (-0.05, 1.07))
        self.legend.set_marks([_UNDECIDED, _FIXED], self.theme)

    def draw(self, canvas: Canvas) -> None:
        shares = self._shares
        loci = np.arange(1, len(shares) + 1)
        pitch = canvas.width / (canvas.x_range[1] - canvas.x_range[0])
        # Where loci are narrower than pixels, a sample of them fills the picture.
        seen = np.flatnonzero((loci > canvas.x_range[0] - 1) & (loci < canvas.x_range[1] + 1))
        seen = seen[:: max(1, int(1 / pitch))]
        half = 0.4 if pitch > 4 else max(0.5, 0.5 / pitch)
        corners = canvas.pixels(loci[seen] - half, shares[seen])
        canvas.blocks(_UNDECIDED.role, corners, canvas.pixels(loci[seen] + half, 0))

        fixed = seen[(shares[seen] == 0) | (shares[seen] == 1)]
        points = canvas.pixels(loci[fixed], shares[fixed])
        if pitch > 4:
            canvas.marks(_FIXED, points)
        else:
            canvas.specks(_FIXED, points, 4)
        ends = np.cumsum(self.frame.snapshot.setup.genome.sizes)[:-1]
        for end in ends if len(ends) <= 50 else ():
            canvas.line(look.WORST_LINE, canvas.pixels(end + 0.5, canvas.y_range))
