"""The command `experiment`."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

from engine.commands.terminal import INTERRUPTED, interruptions, prepare
from engine.experiments.conduct import conduct
from engine.experiments.data import report_data
from engine.experiments.exports import Export
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.experiments.tables import describe_plan, differences_sheet, summary_sheet
from engine.progress import minding, silently

FAILED = 1


def experiment(
    results: Results,
    outputs: Mapping[Path, Export],
    *,
    workers: int | None,
    force: bool,
    as_json: bool,
) -> int:
    """Make the runs that are missing, write the outputs and print the summary."""
    prepare(list(outputs), force)
    print(f"evolectern: {describe_plan(results.plan)}.", file=sys.stderr)
    report = Report.of(_conduct(results, workers))
    results = report.results
    try:
        print(json.dumps(report_data(report), allow_nan=False) if as_json else _summary(report))
    finally:  # even if nobody is reading any more
        for path, write in outputs.items():
            write(report, path, silently)
    if results.failed:
        first = next(why for each in results.trials for why in each.failures.values())
        news = f"{results.failed:,} of the runs failed. The first: {first}"
        print(f"evolectern: {news}", file=sys.stderr)
    if not results.is_complete:
        return INTERRUPTED
    return FAILED if results.failed == results.done else 0


def _conduct(results: Results, workers: int | None) -> Results:
    from tqdm import tqdm

    def show(partial: Results) -> None:
        bar.update(partial.done - bar.n)

    bar = tqdm(total=results.plan.runs, initial=results.done, unit=" runs", delay=1, leave=False)
    with bar, interruptions() as presses, minding(lambda: bool(presses)):
        return conduct(results, show, workers)


def _summary(report: Report) -> str:
    """With the differences, unless they are just what was varied."""
    sheets, differences = [summary_sheet(report)], differences_sheet(report.plan)
    shown = (len(differences.rows), len(differences.headings))
    if report.plan.design.variants or shown != (len(report.lines), 1 + len(report.plan.axes)):
        sheets.insert(0, differences)
    return "\n\n".join(sheet.as_text() for sheet in sheets)
