"""A lesson made ready: for each step, the run or the experiment that it shows, and how far."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from engine.analysis.schemata import Schema
from engine.errors import InputError, SettingError, suggest
from engine.experiments.conduct import conduct
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.files.examples import examples
from engine.files.settings_file import parse_settings, read_settings
from engine.files.sources import is_saved, open_document
from engine.lessons.lesson import Lesson, LessonStep
from engine.progress import Progress, silently, stop_if_asked
from engine.run import Run
from engine.settings import Settings
from engine.snapshot import Snapshot

_WHOLE = ("vary", "variants", "variables", "by_hand", "stop")


@dataclass(frozen=True, eq=False)
class Scene:
    step: LessonStep
    subject: Settings | Results  # an experiment has no runs made yet
    start: int  # the generation that it opens on; for an experiment, 1 once it has been run

    @property
    def end(self) -> int:
        """The generation that it goes on to, unless the run stops sooner."""
        if not self.step.reveal or self.step.stage != "none":
            return self.start
        if isinstance(self.subject, Results):
            return 1
        return self.subject.stop.last_generation if self.step.until is None else self.step.until

    def schemata(self, length: int) -> tuple[Schema, ...]:
        return tuple(Schema.read(text, length) for text in self.step.schemata)

    def before(self, progress: Progress = silently) -> Snapshot | Report:
        if isinstance(self.subject, Results):
            return self.after() if self.start else Report.of(self.subject)
        return _run_to(self.subject, self.start, progress)

    def after(self) -> Snapshot | Report:
        if isinstance(self.subject, Results):
            return Report.of(conduct(self.subject))
        return _run_to(self.subject, self.end, silently)


@dataclass(frozen=True, eq=False)
class Script:
    lesson: Lesson
    scenes: list[Scene]


@cache
def built_in() -> dict[str, Lesson]:
    """By name, in the order of the numbers that their files start with."""
    return {
        file.name.removesuffix(".toml").partition("-")[2]: _lesson(
            parse_settings(file.read_text(encoding="utf-8"))
        )
        for file in sorted(files("resources").joinpath("lessons").iterdir(), key=str)
    }


def open_lesson(source: str) -> Script:
    """A built-in one's name, or a file. InputError names any mistake, and its step."""
    path = Path(source)
    if source.lower() in built_in() and not path.is_file():
        lesson = built_in()[source.lower()]
    elif path.suffix or path.exists():
        lesson = _lesson(read_settings(path))
    else:
        raise InputError(
            f'"{source}" is neither a file nor a lesson; {suggest(source, built_in())}'
        )
    return Script(lesson, list(_scenes(lesson, path.parent)))


def _lesson(data: dict[str, Any]) -> Lesson:
    if not isinstance(steps := data.get("steps"), list) or not steps:
        raise InputError("This is not a lesson, as it has no [[steps]].")
    for number, step in enumerate(steps, 1):
        try:
            if isinstance(step, dict):
                LessonStep.model_validate(step)
        except SettingError as error:
            raise InputError(f"In step {number}, {error}") from None
    return Lesson.model_validate(data)


def _scenes(lesson: Lesson, folder: Path) -> Iterator[Scene]:
    """A step with no source or values of its own goes on from where the last one ended."""
    source, scene = "", None
    values: dict[str, Any] = {}
    for number, step in enumerate(lesson.steps, 1):
        if step.source:
            is_example = step.source.lower() in examples()
            source, values = step.source if is_example else str(folder / step.source), {}
        values = values | dict(_dotted(step.set))
        try:
            if scene and not (step.source or step.set):
                scene = Scene(step, scene.subject, scene.end)
            else:
                scene = Scene(step, _subject(source, values), 0)
            _check(scene)
        except InputError as error:
            raise InputError(f"In step {number}, {error}") from None
        yield scene


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """algorithm.elites = 2 means the same with or without quotes round the key."""
    for key, value in table.items():
        is_whole = not isinstance(value, dict) or "kind" in value or "." in key or key in _WHOLE
        if not is_whole:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _subject(source: str, values: dict[str, Any]) -> Settings | Results:
    if not source or is_saved(source):
        raise SettingError("source", "must name an example or a settings file.")
    subject = open_document(source, values)
    assert isinstance(subject, Settings | Results)
    return subject


def _check(scene: Scene) -> None:
    step, subject = scene.step, scene.subject
    if isinstance(subject, Results):
        if step.schemata or step.stage != "none" or step.until is not None:
            raise InputError("an experiment can have no until, no stage and no schemata.")
        return
    if step.until is not None and step.until > (last := subject.stop.last_generation):
        raise SettingError("until", f"is past the run's end; set stop.generations above {last:,}.")
    if step.until is not None and step.until < scene.start:
        raise SettingError(
            "until", "is before the end of the last step; give that an earlier until."
        )
    if step.schemata:
        if subject.encoding.kind != "binary":
            raise SettingError("schemata", "need the binary encoding.")
        scene.schemata(subject.setup(subject.algorithm).genome.length)


def _run_to(settings: Settings, number: int, progress: Progress) -> Snapshot:
    run = Run(settings)
    while run.number < number and not run.finished:
        stop_if_asked()
        progress(run.number / number)
        run.advance(number - run.number)
    return run.snapshot()
