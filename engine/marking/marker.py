"""Checking one hand-in after another, past any that is bad."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.analysis.verification import Finding, Verdict, verify
from engine.errors import InputError
from engine.experiments.results import Results
from engine.experiments.verification import verify_experiment
from engine.files.archive import holds
from engine.files.saved_experiment import open_experiment
from engine.files.saved_run import open_run
from engine.marking.gathering import HandIn
from engine.marking.likeness import Likeness, likeness_of, substance
from engine.marking.summary import Summary, summarize
from engine.progress import CancelledError, Progress, StoppedError, part, silently
from engine.timeline import Timeline
from engine.trust import UntrustedError


@dataclass(frozen=True, eq=False)
class Mark:
    hand_in: HandIn
    finding: Finding
    summary: Summary = field(default_factory=Summary)
    likeness: Likeness = field(default_factory=Likeness)
    was_refused: bool = False  # as bad input, so that it never came to a verdict
    untrusted: tuple[str, str] | None = None  # the name and the text of the code that it waits on


class Marker:
    """It checks the same work only once, however many files hold it."""

    def __init__(self) -> None:
        self._findings: dict[str, Finding] = {}

    def mark(self, hand_in: HandIn, progress: Progress = silently) -> Mark:
        """It raises nothing, unless it is told to stop."""
        mark = Mark(hand_in, Finding(Verdict.CANNOT_CHECK, hand_in.fault), was_refused=True)
        if not (path := hand_in.path):
            return mark
        try:
            read = open_experiment if holds(path, "experiment") else open_run
            document = read(path, part(progress, 0, 0))
            mark = replace(mark, summary=summarize(document), likeness=likeness_of(document))
            return replace(mark, finding=self._verify(document, path, progress), was_refused=False)
        except (CancelledError, StoppedError):
            raise
        except UntrustedError as error:
            mark, reason = replace(mark, untrusted=(error.name, error.code)), str(error)
        except InputError as error:
            reason = str(error).replace(str(path), hand_in.name)
        except Exception as error:  # one strange file must not cost the teacher all the others
            reason = f"checking it failed ({type(error).__name__}: {error})"
        return replace(mark, finding=Finding(Verdict.CANNOT_CHECK, reason.rstrip(".")))

    def _verify(self, document: Timeline | Results, path: Path, progress: Progress) -> Finding:
        # Not by its likeness: an edited copy must not inherit the verdict of the original.
        if (key := substance(path)) not in self._findings:
            self._findings[key] = (
                verify(document, progress)
                if isinstance(document, Timeline)
                else verify_experiment(document, progress)
            )
        return self._findings[key]
