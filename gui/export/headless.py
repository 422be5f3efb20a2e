"""For the command line: a writer for each figure, by the name of its file. Start Qt first."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import InputError, suggest
from engine.experiments.exports import Export
from engine.experiments.plan import Plan
from engine.experiments.report import Report
from engine.files.reports import of_experiment, of_run
from engine.progress import Progress
from engine.running.contest import Contest
from engine.settings import Settings
from engine.timeline import Timeline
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

_REPORTS = ("report.html", "report.pdf")


def run_writers(
    settings: Settings, plots: str | None, report: bool, gif: str | None
) -> dict[str, Callable[[Timeline, Path], None]]:
    """`plots` is their format, and `gif` names some views, with commas between them."""
    writers: dict[str, Callable[[Timeline, Path], None]] = {}
    if plots:
        for kind in OF_A_RUN:
            if kind.applies(settings):
                writers[f"{kind.name}.{plots}"] = partial(_plot_run, kind, plots)
    if report:
        writers |= dict.fromkeys(_REPORTS, _report_run)
    if gif:
        writers["animation.gif"] = partial(_animate, _views_named(gif, settings))
    return writers


def experiment_writers(plan: Plan, plots: str | None, report: bool) -> dict[str, Export]:
    writers: dict[str, Export] = {}
    if plots:
        for kind in CHARTS:
            if kind.fits(plan):
                writers[f"{kind.name}.{plots}"] = partial(_plot_experiment, kind, plots)
    if report:
        writers |= dict.fromkeys(_REPORTS, _report_experiment)
    return writers


def contest_writers(plots: str) -> dict[str, Callable[[Contest, Path], None]]:
    return {f"{kind.name}.{plots}": partial(_plot_contest, kind, plots) for kind in CONTEST_CHARTS}


def _plot_run(kind: type[Figure], format: str, timeline: Timeline, path: Path) -> None:
    Page(kind, {}, Frame(timeline, timeline.head)).save(path, format)


def _plot_experiment(
    kind: type[Chart], format: str, report: Report, path: Path, _: Progress
) -> None:
    Page(kind, {}, Exhibit(report)).save(path, format)


def _plot_contest(kind: type[Figure[Contest]], format: str, contest: Contest, path: Path) -> None:
    Page(kind, {}, contest).save(path, format)


def _report_run(timeline: Timeline, path: Path) -> None:
    frame = Frame(timeline, timeline.head)
    own = (kind for kind in OF_A_RUN if kind.opens_itself)
    kinds: list[type[Figure]] = [Landscape, *own, Convergence, Chromosomes]
    pictures = [Page(kind, {}, frame).picture() for kind in kinds if kind.suits(frame)]
    write_report(of_run(timeline), pictures, path)


def _report_experiment(report: Report, path: Path, _: Progress) -> None:
    kinds = (kind for kind in CHARTS if kind.fits(report.plan))
    pictures = [Page(kind, {}, Exhibit(report)).picture() for kind in kinds]
    write_report(of_experiment(report), pictures, path)


def _views_named(names: str, settings: Settings) -> list[type[View]]:
    kinds = {kind.name: kind for kind in VIEWS if kind.applies(settings)}
    wanted = names.lower().replace(",", " ").split()
    for name in wanted:
        if name not in kinds:
            raise InputError(f'--gif: this run has no view "{name}"; {suggest(name, kinds)}')
    if not 1 <= len(wanted) <= MOST_VIEWS:
        raise InputError(
            f"--gif takes from 1 to {MOST_VIEWS} views, such as landscape,convergence."
        )
    return [kinds[name] for name in wanted]


def _animate(kinds: list[type[View]], timeline: Timeline, path: Path) -> None:
    head = timeline.head
    film = Film([(kind, {}) for kind in kinds], Frame(timeline, head), 0, head.number)
    film.write(film.shoot(), path)
