"""The rows of an experiment's Runs table."""

from typing import Any

import numpy as np

from engine.experiments.report import Report
from engine.experiments.tables import figure
from engine.experiments.trials import RECORD
from engine.files.sheets import Sheet
from engine.wording import STOP_REASONS


class Runs:
    """A row for each run of some cells, written only when it is looked at."""

    def __init__(self, report: Report, cells: list[int]) -> None:
        self._report, parts, owners = report, [np.empty(0, RECORD)], []
        for cell in cells:
            trials = report.lines[cell].trials
            failed = np.zeros(len(trials.failures), RECORD)
            failed["run"] = list(trials.failures)
            failed["best_fitness"] = failed["evaluations_to_success"] = np.nan
            parts += [trials.records, failed]
            owners.append(trials.done)
        self._records, self._cells = np.concatenate(parts), np.repeat(cells, owners)
        self._order = np.arange(len(self._records))
        self.columns = {
            "Combination": "",
            "Seed": "run",
            f"Best {report.measure}": "best_fitness",
            "Generations": "generations",
            "Evaluations": "evaluations",
            **({"Evaluations to success": "evaluations_to_success"} if report.has_targets else {}),
            "Ending": "stop_reason",
        }

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, row: Any) -> Any:
        record, (cell, run) = self._records[self._order[row]], self.run_at(row)
        line = self._report.lines[cell]
        texts = {"": line.cell.name, "run": str(self._report.plan.seed_of(run))}
        if not record["stop_reason"]:
            texts["stop_reason"] = f"Failed. {line.trials.failures[run]}"
        else:
            texts["stop_reason"] = STOP_REASONS[record["stop_reason"]]
            texts["best_fitness"] = figure(record["best_fitness"], 10) or "invalid"
            for name in ("generations", "evaluations", "evaluations_to_success"):
                texts[name] = "" if np.isnan(record[name]) else f"{record[name]:,.0f}"
        return [texts.get(name, "") for name in self.columns.values()]

    def run_at(self, row: int) -> tuple[int, int]:
        """Its cell, and its place in that."""
        return int(self._cells[self._order[row]]), int(self._records["run"][self._order[row]])

    def sort(self, column: int, is_falling: bool) -> None:
        name = list(self.columns.values())[min(column, len(self.columns) - 1)]
        order = (self._records[name] if name else self._cells).argsort(kind="stable")
        self._order = order[::-1] if is_falling else order

    def sheet(self) -> Sheet:
        texts = frozenset({0, len(self.columns) - 1})
        return Sheet("Runs", list(self.columns), self, texts, ["Click a run to open it."])  # type: ignore[arg-type]
