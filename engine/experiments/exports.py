"""The files that an experiment can be written to, by their names."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from engine.experiments.data import is_ascii, run_rows, summary_rows
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.experiments.tables import differences_sheet, summary_sheet
from engine.files.saved_experiment import save_experiment
from engine.files.settings_file import write_experiment
from engine.files.sheets import write_csv, write_text
from engine.progress import Progress, silently

Export: TypeAlias = Callable[[Report, Path, Progress], None]


def as_judged(report: Report) -> Results:
    """The results, with a design that has the report's outcome and baseline."""
    plan, name = report.plan, report.plan.cells[report.baseline].name
    baseline = name if plan.find(name) == report.baseline else str(report.baseline + 1)
    judging = {"outcome": report.outcome, "baseline": baseline if report.baseline else ""}
    return replace(
        report.results, plan=replace(plan, design=plan.design.model_copy(update=judging))
    )


def _save(report: Report, path: Path, progress: Progress = silently) -> None:
    save_experiment(as_judged(report), path, progress)


def _settings(report: Report, path: Path, _: Progress) -> None:
    write_experiment(as_judged(report).plan.portable, path)


def _runs(report: Report, path: Path, progress: Progress) -> None:
    write_csv(path, run_rows(report.results, progress), is_ascii(report.results))


def _summary(report: Report, path: Path, _: Progress) -> None:
    write_csv(path, summary_rows(report), is_ascii(report.results))


def _markdown(report: Report, path: Path, _: Progress) -> None:
    sheets = [summary_sheet(report), *[differences_sheet(report.plan)] * (len(report.lines) > 1)]
    write_text(path, "\n\n".join(sheet.as_markdown() for sheet in sheets))


def _latex(report: Report, path: Path, _: Progress) -> None:
    write_text(path, summary_sheet(report).as_latex())


EXPORTS: dict[str, Export] = {
    "experiment.evo": _save,
    "experiment.toml": _settings,
    "runs.csv": _runs,
    "summary.csv": _summary,
    "summary.md": _markdown,
    "summary.tex": _latex,
}
