"""Where a schema's members can be on the landscape."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from engine.analysis.schemata import Schema
from engine.encodings.base import Genome
from engine.encodings.binary import BinaryNumbers
from engine.population import Array
from gui.views.canvas import Canvas

_OPACITY = 0.3


def draw_stripes(
    canvas: Canvas, schema: Schema, role: str, genome: Genome, axes: tuple[int, ...]
) -> None:
    """Stripes that are finer than a pixel become an even, paler shade."""
    detail = 3 if canvas.exact else canvas.theme.zoom
    across = np.linspace(*canvas.x_range, round(canvas.width * detail) + 1)
    down = np.linspace(*canvas.y_range[::-1], round(canvas.height * detail) + 1)
    if isinstance(genome, BinaryNumbers):
        rows = _coverage(schema, genome, axes[1], down) if len(genome.names) > 1 else [1]
        shade = np.outer(rows, _coverage(schema, genome, axes[0], across))
    else:  # the axis counts ones
        fewest, most = schema.text.count("1"), genome.length - schema.text.count("0")
        shade = ((across[1:] > fewest - 0.5) & (across[1:] < most + 0.5))[None]
    pixels = np.empty((*shade.shape, 4), np.uint8)
    pixels[:] = np.array(canvas.theme.color(role).getRgb())
    pixels[..., 3] = 255 * _OPACITY * shade
    image = QImage(pixels.data, shade.shape[1], shade.shape[0], QImage.Format.Format_RGBA8888)
    canvas.painter.drawImage(QRectF(0, 0, canvas.width, canvas.height), image.copy())


def _coverage(schema: Schema, genome: BinaryNumbers, variable: int, edges: Array) -> Array:
    inside = (edges[1:] >= genome.low[variable]) & (edges[1:] <= genome.high[variable])
    return schema.coverage(genome, variable, edges) * inside
