"""The command `lesson`: play one with no window, to read it through or to check it."""

from textwrap import fill

from engine.errors import InputError
from engine.lessons.quoting import plain
from engine.lessons.script import open_lesson
from engine.lessons.telling import ending, opening

BROKEN = 1


def play(source: str) -> int:
    script, status = open_lesson(source), 0
    _print(script.lesson.title, script.lesson.about)
    for number, scene in enumerate(script.scenes, 1):
        try:
            said, asked = map(plain, opening(scene, scene.before()))
            revealed, broken = ending(scene, scene.after())
        except InputError as error:
            raise InputError(f"Step {number}: {error}") from None
        _print(
            f"{number}. {scene.step.title}", said, asked and f"Predict: {asked}", plain(revealed)
        )
        _print(*(f"This claim does not hold: {claim}" for claim in broken))
        status |= BROKEN * bool(broken)
    for question in script.lesson.questions:
        _print(f"Question: {question.ask}", f"Answer: {question.answer}")
    return status


def _print(*texts: str) -> None:
    for paragraph in (each for text in texts for each in text.split("\n\n") if each.strip()):
        print(fill(" ".join(paragraph.split()), 100), end="\n\n", flush=True)
