"""Every plot of an experiment, in the order of its tabs."""

from gui.experiment.plots.base import Chart
from gui.experiment.plots.boxes import Boxes
from gui.experiment.plots.courses import Medians, Reached
from gui.experiment.plots.heat_map import HeatMap
from gui.experiment.plots.sweep import Sweep

CHARTS: tuple[type[Chart], ...] = (Sweep, HeatMap, Boxes, Medians, Reached)
