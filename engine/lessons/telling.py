"""What a step says of the run or the experiment that is before the class."""

from typing import NamedTuple

from engine.experiments.report import Report
from engine.lessons.facts import Facts, facts_of
from engine.lessons.quoting import Piece, holds, quoted
from engine.lessons.script import Scene
from engine.snapshot import Snapshot


class Opening(NamedTuple):
    said: list[Piece]
    asked: list[Piece]


class Ending(NamedTuple):
    revealed: list[Piece]
    broken: list[str]  # the claims that do not hold, as when a setting has been changed


def opening(scene: Scene, subject: Snapshot | Report) -> Opening:
    facts = _facts(scene, subject)
    return Opening(quoted(scene.step.say, facts), quoted(scene.step.ask, facts))


def ending(scene: Scene, subject: Snapshot | Report) -> Ending:
    facts = _facts(scene, subject)
    broken = [claim for claim in scene.step.claims if not holds(claim, facts)]
    return Ending(quoted(scene.step.reveal, facts), broken)


def _facts(scene: Scene, subject: Snapshot | Report) -> Facts:
    if isinstance(subject, Report):
        return facts_of(subject)
    return facts_of(subject, scene.schemata(subject.setup.genome.length))
