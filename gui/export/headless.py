"""For the command line: a writer for each figure, by the name of its file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import InputError, suggest
from engine.experiments.exports import Export
from engine.experiments.plan import Plan
from engine.experiments.report import Report
from engine.files.reports import of_experiment, of_run
from engine.progress import Progress
from engine.running.contest import Contest
from engine.settings import Settings
from engine.timeline import Timeline
from engine.worksheets.exercise import Sheets
from gui.application import application
from gui.experiment.plots.base import Chart, Exhibit
from gui.experiment.plots.catalogue import CHARTS
from gui.export.animation import MOST_VIEWS, Film
from gui.export.figures import Page
from gui.export.paper import write_report
from gui.frame import Frame
from gui.running.charts import CONTEST_CHARTS
from gui.views.base import Figure, View
from gui.views.catalogue import OF_A_RUN, VIEWS
from gui.views.chromosomes import Chromosomes
from gui.views.convergence import Convergence
from gui.views.landscape import Landscape
from gui.worksheets.printing import writers

_REPORTS = ("report.html", "report.pdf")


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


def run_reports() -> dict[str, Callable[[Timeline, Path], None]]:
    application("-platform", "offscreen")

    def write(timeline: Timeline, path: Path) -> None:
        frame = Frame(timeline, timeline.head)
        own = (kind for kind in OF_A_RUN if kind.opens_itself)
        kinds: list[type[Figure]] = [Landscape, *own, Convergence, Chromosomes]
        pictures = [Page(kind, {}, frame).picture() for kind in kinds if kind.suits(frame)]
        write_report(of_run(timeline), pictures, path)

    return dict.fromkeys(_REPORTS, write)


def experiment_reports() -> dict[str, Export]:
    application("-platform", "offscreen")

    def write(report: Report, path: Path, _: Progress) -> None:
        kinds = (kind for kind in CHARTS if kind.fits(report.plan))
        pictures = [Page(kind, {}, Exhibit(report)).picture() for kind in kinds]
        write_report(of_experiment(report), pictures, path)

    return dict.fromkeys(_REPORTS, write)


def animation(names: str, settings: Settings) -> dict[str, Callable[[Timeline, Path], None]]:
    """Of the views that are named, with commas between them."""
    application("-platform", "offscreen")
    kinds = {kind.name: kind for kind in VIEWS if kind.applies(settings)}
    wanted = names.lower().replace(",", " ").split()
    for name in (name for name in wanted if name not in kinds):
        raise InputError(f'--gif: this run has no view "{name}"; {suggest(name, kinds)}')
    if not 1 <= len(wanted) <= MOST_VIEWS:
        raise InputError(
            f"--gif takes from 1 to {MOST_VIEWS} views, such as landscape,convergence."
        )

    def write(timeline: Timeline, path: Path) -> None:
        views: list[tuple[type[View], dict[str, Any]]] = [(kinds[name], {}) for name in wanted]
        film = Film(views, Frame(timeline, timeline.head), 0, timeline.head.number)
        film.write(film.shoot(), path)

    return {"animation.gif": write}


def worksheets(sheets: Sheets) -> dict[str, Callable[[Path], None]]:
    application("-platform", "offscreen")
    return writers(sheets)
