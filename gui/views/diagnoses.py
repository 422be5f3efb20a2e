"""Why the run does as it does. It is closed at first, so as to spoil no question to the class."""

from html import escape
from typing import Any

from engine.analysis.diagnoses import Diagnosis, diagnose
from engine.progress import Progress
from gui.frame import Frame
from gui.theme import Theme
from gui.views.base import TextView
from gui.views.inquiry import Inquiry

_NOTHING = Diagnosis("Nothing stands out.", "Some things show only after ten generations or more.")


class Diagnoses(TextView):
    name = "diagnoses"
    title = "Diagnoses"

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.inquiry: Inquiry = Inquiry(self, _question, _study)

    def refresh(self) -> None:
        found = self.inquiry.findings()
        self.show_html(
            "".join(
                f'<div style="font-weight: 600">{escape(finding)}</div>'
                f'<div style="color: {self.theme.muted}; margin-bottom: 8px">{escape(why)}</div>'
                for finding, why in ([] if found is None else found or [_NOTHING])
            )
        )


def _question(frame: Frame) -> object:
    number = frame.snapshot.number
    return number, frame.snapshot.settings.algorithm_after(number)


def _study(frame: Frame, _: object, earlier: object, progress: Progress) -> list[Diagnosis]:
    return diagnose(frame.snapshot, progress)
