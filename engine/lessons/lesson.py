"""A lesson as its file gives it."""

from typing import Annotated, Any, Literal

from engine import limits
from engine.parameters import Parameter, Table

_TEXT = "Its {braces} quote the run."


def _generation(label: str, about: str, blank: str) -> Parameter:
    return Parameter(label, about, 0, limits.GENERATIONS, blank=blank)


class LessonStep(Table):
    """It sets the simulator up, says something, asks for a prediction, runs, and reveals."""

    title: Annotated[str, Parameter("Title", "Its heading.")] = ""
    source: Annotated[
        str | None,
        Parameter(
            "Source",
            "An example, or a settings file beside the lesson.",
            blank="the last step's",
            shape="text in quotes",
        ),
    ] = None
    set: Annotated[
        dict[str, Any],
        Parameter(
            "Set", "Values at dotted keys, as for --set.", shape='a table such as { "seed" = 2 }'
        ),
    ] = {}  # noqa: RUF012
    view: Annotated[str, Parameter("View", "The view to highlight, by its file name.")] = ""
    tick: Annotated[
        tuple[str, ...],
        Parameter("Tick", "That view's switches to turn on.", shape='a list such as ["Log gap"]'),
    ] = ()
    schemata: Annotated[
        tuple[str, ...], Parameter("Schemata", "Those to track.", shape='a list such as ["1**0"]')
    ] = ()
    say: Annotated[str, Parameter("Say", f"What is said first. {_TEXT}")] = ""
    ask: Annotated[str, Parameter("Ask", f"What the class is to predict. {_TEXT}")] = ""
    until: Annotated[
        int | None, _generation("Until", "The generation to run to.", "the run's own end")
    ] = None
    stage: Annotated[
        Literal["none", "evaluate", "select", "cross", "mutate", "survive"],
        Parameter("Stage", "One stage of a generation to play, in place of a run."),
    ] = "none"
    reveal: Annotated[
        str, Parameter("Reveal", f"What is said afterward; without it, nothing is run. {_TEXT}")
    ] = ""
    claims: Annotated[
        tuple[str, ...],
        Parameter(
            "Claims",
            "What must be true of the run for that to be right.",
            shape='a list such as ["best > best[0]"]',
        ),
    ] = ()


class Question(Table):
    ask: Annotated[str, Parameter("Ask", "The question.")] = ""
    answer: Annotated[str, Parameter("Answer", "It is hidden until it is asked for.")] = ""


class Lesson(Table):
    format: Annotated[
        int, Parameter("Format", "The version of the lesson format.", 1, 1, shape="1")
    ] = 1
    title: Annotated[str, Parameter("Title", "Its name in the menu.")] = "A lesson"
    about: Annotated[str, Parameter("About", "What it teaches, in a sentence.")] = ""
    steps: Annotated[
        tuple[LessonStep, ...], Parameter("Steps", "In order.", shape="a list of [[steps]] tables")
    ] = ()
    questions: Annotated[
        tuple[Question, ...],
        Parameter("Questions", "For the end.", shape="a list of [[questions]] tables"),
    ] = ()
