"""A run or an experiment as one page of HTML, which needs no other file."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from engine import __version__
from engine.cover import Cover
from engine.experiments.exports import as_judged
from engine.experiments.report import Report
from engine.experiments.tables import differences_sheet, label_headings, summary_sheet
from engine.files.archive import EMBEDDED
from engine.files.models import model_text
from engine.files.running import result_sheet
from engine.files.saved_experiment import save_experiment
from engine.files.saved_run import save_run
from engine.files.settings_file import compactly
from engine.files.sheets import Sheet
from engine.problems.python import PythonFunction
from engine.problems.runner import RunnerProblem
from engine.problems.trees import TreeProblem
from engine.settings.differences import contrast
from engine.snapshot import Snapshot
from engine.timeline import Timeline
from engine.wording import STOP_REASONS, counted, describe_best, number, shorten

_HISTORY_BYTES = 16_000_000  # for each branch, so that the page still opens in a browser
_LOG_ROWS = 11
_MOST_ROWS = 200
_LONGEST = 2000  # characters of one setting


class Picture(NamedTuple):
    title: str
    png: bytes
    width: int  # in print, at 96 to the inch


@dataclass(frozen=True)
class Contents:
    kind: str  # the command that makes it: run or experiment
    title: str
    cover: Cover
    facts: dict[str, str]
    sheets: list[Sheet]
    listing: str  # a tree, if it has one
    settings: dict[str, Any]
    runs_code: bool
    save: Callable[[Path], None]


def of_run(timeline: Timeline) -> Contents:
    head = timeline.head
    problem, last = head.setup.problem, head.log[-1]
    facts = {
        "Problem": f"{problem.direction.capitalize()} {shorten(problem.reading, 400)}",
        "Result": describe_best(head, digits=6, room=200),
        "Effort": f"{head.number:,} generations and {last['evaluations']:,} evaluations. "
        + STOP_REASONS.get(head.stop_reason, "It was not run to its end."),
        "Seed": str(head.settings.seed),
    }
    sheets = [result_sheet(head)] if isinstance(problem, RunnerProblem) and not head.flaw else []
    sheets += [_log_sheet(head), *[_branch_sheet(timeline)] * (len(timeline.branches) > 1)]
    return Contents(
        "run",
        problem.title,
        timeline.cover,
        facts,
        sheets,
        model_text(head) if isinstance(problem, TreeProblem) else "",
        head.as_far_as_it_went.spelled_out(),
        isinstance(problem, PythonFunction),
        partial(save_run, timeline, budget=_HISTORY_BYTES),
    )


def of_experiment(report: Report) -> Contents:
    results = as_judged(report)
    plan = results.plan
    facts = {
        "Runs": f"{results.done:,} in {counted(len(plan.cells), 'combination')}",
        "Seed": str(plan.seed),
    }
    return Contents(
        "experiment",
        report.title,
        results.cover,
        facts,
        [
            *_in_two(summary_sheet(report), len(label_headings(plan))),
            *[differences_sheet(plan)] * (len(plan.cells) > 1),
        ],
        "",
        plan.portable,
        any(isinstance(cell.settings.problem, PythonFunction) for cell in plan.cells),
        partial(save_experiment, results),
    )


def as_html(contents: Contents, pictures: Sequence[Picture], name: str = "") -> str:
    """Given its file's name, it is for the screen and holds the .evo; or else for paper."""
    import jinja2

    text = files("resources").joinpath("templates", "report.html").read_text(encoding="utf-8")
    settings = _abridged(contents.settings)
    is_whole = settings == contents.settings
    source = "settings.toml" if is_whole else f"{contents.kind}.evo --afresh"
    if name:
        source = (name if re.fullmatch(r"\w[\w.-]*", name) else f'"./{name}"') + " --afresh"
    return jinja2.Template(text, autoescape=True, trim_blocks=True).render(
        report=contents,
        version=__version__,
        pictures=list(map(image_tag, pictures)),
        sheets=list(_cut_short(contents.sheets)),
        settings=compactly(settings),
        is_whole=is_whole,
        command=f"evolectern {contents.kind} {source}" + " --trust" * contents.runs_code,
        saved=name and EMBEDDED + _encoded(_saved(contents)),
    )


def image_tag(picture: Picture) -> str:
    source = f"data:image/png;base64,{_encoded(picture.png)}"
    return f'<img alt="{escape(picture.title)}" width="{picture.width}" src="{source}">'


def _log_sheet(head: Snapshot) -> Sheet:
    rows = head.log[np.unique(np.linspace(0, head.number, _LOG_ROWS).round().astype(int))]
    measures = ("best", "mean", "worst", "best_so_far", "diversity")
    lines = [
        [f"{row['generation']:,}", f"{row['evaluations']:,}", *(number(row[x]) for x in measures)]
        for row in rows
    ]
    headings = [x.replace("_", " ").capitalize() for x in ("generation", "evaluations", *measures)]
    return Sheet("Progress", headings, lines, frozenset())


def _branch_sheet(timeline: Timeline) -> Sheet:
    current, comparable = timeline.head.settings, timeline.comparable()
    rows = [
        [
            branch.title,
            contrast(current, run.settings) if branch in comparable else run.settings.problem.title,
            f"{run.number:,}",
            "none" if run.flaw else number(run.log["best_so_far"][-1]),
        ]
        for branch in timeline.branches
        for run in [branch.snapshot]
    ]
    headings = ["Branch", "How it differs", "Generations", "Best so far"]
    note = f"The rest of this report is of {timeline.current.title}."
    return Sheet("Branches", headings, rows, frozenset({0, 1}), [note])


def _in_two(summary: Sheet, labels: int) -> list[Sheet]:
    """With its successes and tests apart, since a page is too narrow for all of it."""
    middle, end = summary.headings.index("SD") + 1, len(summary.headings)
    if end - middle < 3:
        return [summary]

    def having(columns: list[int], title: str, notes: Sequence[str]) -> Sheet:
        headings, *rows = ([row[n] for n in columns] for row in [summary.headings, *summary.rows])
        texts = frozenset(place for place, n in enumerate(columns) if n in summary.texts)
        return Sheet(title, headings, rows, texts, notes)

    rest = [*range(labels), *range(middle, end)]
    return [having([*range(middle)], summary.title, ()), having(rest, "Compared", summary.notes)]


def _cut_short(sheets: list[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        if len(sheet.rows) > _MOST_ROWS:
            note = f"These are the first {_MOST_ROWS} of {len(sheet.rows):,} rows."
            sheet = replace(sheet, rows=sheet.rows[:_MOST_ROWS], notes=[note, *sheet.notes])
        yield sheet


def _abridged(value: Any, key: str = "") -> Any:
    """Without data that would fill pages. The user's own code is always whole."""
    if isinstance(value, dict):
        return {name: _abridged(each, name) for name, each in value.items()}
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        return [_abridged(each) for each in value]
    is_long = (
        len(value) > _MOST_ROWS // 4 if isinstance(value, list) else len(str(value)) > _LONGEST
    )
    return "(left out here)" if is_long and key != "code" else value


def _saved(contents: Contents) -> bytes:
    with TemporaryDirectory() as folder:
        contents.save(path := Path(folder, "saved.evo"))
        return path.read_bytes()


def _encoded(data: bytes) -> str:
    return b64encode(data).decode()
