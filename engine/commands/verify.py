"""The command `verify`."""

import json
from collections.abc import Sequence
from pathlib import Path

from engine.analysis.verification import Finding, Verdict, verify
from engine.commands.terminal import progress_bar
from engine.errors import InputError
from engine.experiments.verification import verify_experiment
from engine.files.archive import holds
from engine.files.saved_experiment import open_experiment
from engine.files.saved_run import open_run
from engine.progress import Progress


def check(paths: Sequence[Path], *, as_json: bool) -> int:
    """Verify saved runs and experiments, past any that cannot be read. Returns the status."""
    reports, unreadable = [], False
    for path in paths:
        try:
            with progress_bar(path.name) as progress:
                finding = _verify(path, progress)
        except InputError as error:
            finding, unreadable = Finding(Verdict.CANNOT_CHECK, str(error).rstrip(".")), True
        reports.append(
            {"file": str(path), "verdict": str(finding.verdict), "reason": finding.reason}
        )
        if not as_json:
            print(f"{path}: {finding.verdict!s}: {finding.reason}.", flush=True)
    if as_json:
        print(json.dumps(reports))
    if any(report["verdict"] == str(Verdict.MISMATCH) for report in reports):
        return 1
    return 2 if unreadable else 0


def _verify(path: Path, progress: Progress) -> Finding:
    if holds(path, "experiment"):
        return verify_experiment(open_experiment(path), progress)
    return verify(open_run(path), progress)
