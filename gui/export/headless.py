"""For the command line: a writer for each figure, by the name of its file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.experiments.exports import Export
from engine.experiments.plan import Plan
from engine.experiments.report import Report
from engine.progress import Progress
from engine.running.contest import Contest
from engine.settings import Settings
from engine.timeline import Timeline
from gui.application import application
from gui.experiment.plots.base import Chart, Exhibit
from gui.experiment.plots.catalogue import CHARTS
from gui.export.figures import Page
from gui.frame import Frame
from gui.running.charts import CONTEST_CHARTS
from gui.views.base import Figure
from gui.views.catalogue import OF_A_RUN


def run_plots(format: str, settings: Settings) -> dict[str, Callable[[Timeline, Path], None]]:
    application("-platform", "offscreen")

    def write(kind: type[Figure], timeline: Timeline, path: Path) -> None:
        Page(kind, {}, Frame(timeline, timeline.head)).save(path, format)

    suited = (kind for kind in OF_A_RUN if kind.applies(settings))
    return {f"{kind.name}.{format}": partial(write, kind) for kind in suited}


def experiment_plots(format: str, plan: Plan) -> dict[str, Export]:
    application("-platform", "offscreen")

    def write(kind: type[Chart], report: Report, path: Path, _: Progress) -> None:
        Page(kind, {}, Exhibit(report)).save(path, format)

    return {f"{kind.name}.{format}": partial(write, kind) for kind in CHARTS if kind.fits(plan)}


def contest_plots(format: str) -> dict[str, Callable[[Contest, Path], None]]:
    application("-platform", "offscreen")

    def write(kind: type[Figure[Contest]], contest: Contest, path: Path) -> None:
        Page(kind, {}, contest).save(path, format)

    return {f"{kind.name}.{format}": partial(write, kind) for kind in CONTEST_CHARTS}
