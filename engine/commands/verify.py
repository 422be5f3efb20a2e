"""The command `verify`."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.analysis.verification import Verdict
from engine.commands.terminal import prepare, progress_bar
from engine.errors import InputError
from engine.marking.duplicates import duplicates
from engine.marking.gathering import gather
from engine.marking.marker import Mark, Marker
from engine.marking.table import as_data, as_text, legible, write_marks


def check(
    paths: Sequence[Path], *, as_json: bool, csv: Path | None = None, force: bool = False
) -> int:
    """Verify files, and those in folders and zips, past any that are bad. Returns the status."""
    if csv:
        if csv.is_dir() or (csv.exists() and not force):
            cure = "" if csv.is_dir() else ", or add --force"
            raise InputError(f"{csv} exists; choose another name for --csv{cure}.")
        prepare([csv], force)
    marker, marks = Marker(), []
    with TemporaryDirectory(prefix="evolectern-") as store:
        pile = gather(paths, Path(store))
        for count, hand_in in enumerate(pile.hand_ins, 1):
            with progress_bar(f"{count}/{len(pile.hand_ins)} {legible(hand_in.name)}") as progress:
                marks.append(marker.mark(hand_in, progress))
            if not (as_json or pile.has_folders):
                print(_line(marks), flush=True)
    if as_json:
        print(json.dumps(as_data(marks)))
    elif pile.has_folders:
        print(as_text(marks, pile.others))
    if csv:
        write_marks(marks, csv)
    if any(mark.finding.verdict == Verdict.MISMATCH for mark in marks):
        return 1
    return 2 if any(mark.was_refused for mark in marks) else 0


def _line(marks: list[Mark]) -> str:
    """Of the latest, which can be compared only with those before it."""
    file, (verdict, reason) = marks[-1].hand_in.file, marks[-1].finding
    return legible(f"{file}: {verdict!s}: {reason}. {duplicates(marks)[-1].in_words()}")
