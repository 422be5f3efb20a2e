"""Classification: a decision tree that tells a row's class, in one of three forms."""

from collections.abc import Iterator, Sequence
from math import floor, log10
from typing import Annotated, Any

import numpy as np

from engine import limits
from engine.errors import SettingError
from engine.population import Array
from engine.problems.dataset import Column
from engine.problems.samples import sample_of
from engine.problems.study import Input, Study, quoted
from engine.problems.supervised import Supervised, once_per_split
from engine.problems.trees import parsimony_of
from engine.trees.functions import AND, ARITHMETIC, AT_MOST, OR, OVER, choice
from engine.trees.language import CLASS, TRUTH, Language, Nodes, Symbol, constant, leaf, nodes_of
from engine.trees.machine import Machine
from engine.trees.writing import as_code, as_rules, as_text
from engine.wording import shorten

_CUTS = 48  # thresholds for a column, at the most
_TERM, _LIMIT = "term", "threshold"  # the oblique form's own types


class Classification(Supervised):
    """Evolve a decision tree that tells which class each row of a table is in."""

    kind = "classification"
    label = "Evolve a classifier"
    has_forms = is_stratified = True

    sample: Annotated[str, sample_of("penguins", "disc", "bands", "quarters")] = "penguins"
    parsimony: Annotated[
        float,
        parsimony_of(
            "How many training rows each node must put right to earn its place.", "0.1 to 1"
        ),
    ] = 0.4

    def own_table(self) -> tuple[str, str]:
        if self.sample == "none":
            raise SettingError("sample", "is needed, unless you choose a file.")
        return super().own_table()

    def check_target(self, target: Column) -> None:
        classes = sorted({*target.cells.tolist()} - {""})
        if len(classes) < 2:
            reason = f'"{target.name}" is "{classes[0]}" in every row, and it takes two classes.'
            raise SettingError("target", reason)
        if len(classes) > limits.CLASSES:
            cure = "try regression" if target.numbers is not None else "choose another column"
            reason = f"has {len(classes):,} classes, and the limit is {limits.CLASSES}; {cure}."
            raise SettingError("target", f'"{target.name}" {reason}')

    @property
    @once_per_split
    def classes(self) -> list[str]:
        return _classes(self.study)

    @once_per_split
    def actual(self, part: str) -> Array:
        """Each row's class, by its number."""
        numbers = {name: number for number, name in enumerate(self.classes)}
        cells = self.study.target.cells[self.study.parts[part]].tolist()
        return np.array([numbers[cell] for cell in cells], np.int8)

    def language(self, study: Study) -> Language:
        language, every = Language(CLASS), ("atomic", "typed", "oblique")
        language.add([choice(CLASS)], *every)
        for number, name in enumerate(_classes(study)):
            symbol = Symbol(shorten(name, 24), CLASS, (), _always(number), quoted(name), repr(name))
            language.add([symbol], *every)
        language.add([AND], "atomic", "typed")
        language.add([OR], "atomic", "typed")
        language.add([choice(TRUTH)], "atomic", weight=0.3)
        numeric = [each for each in study.inputs if each.is_numeric and len(_cuts(each))]
        for each in (each for each in study.inputs if not each.is_numeric):
            language.add(
                (each.is_category(name, TRUTH) for name in each.categories), *every, weight=2
            )
        if not numeric:  # so that there is a test, even if no column varies
            language.add([leaf("true", TRUTH, lambda given: np.True_, "True")], *every, weight=0.01)
            return language
        for each in numeric:
            _add_atoms(language, each)
        _add_arithmetic(language, numeric)
        _add_oblique(language, numeric)
        return language

    def errors(self, trees: Sequence[Nodes]) -> Array:
        return (self.machine().run_all(trees, np.int8) != self.actual("training")).mean(axis=1)

    def costs(self, errors: Array, sizes: Array) -> Array:
        return errors + self.parsimony * sizes / len(self.study.parts["training"])

    def guesses(self, chromosome: Array, machine: Machine) -> Array:
        """Classes by their numbers."""
        return machine.run_all([nodes_of(chromosome)], np.int8)[0]

    def predict(self, chromosome: Array, machine: Machine) -> Array:
        return np.array(self.classes, object)[self.guesses(chromosome, machine)]

    @property
    def baseline(self) -> str:
        return self.classes[int(np.bincount(self.actual("training")).argmax())]

    @property
    def error_name(self) -> str:
        return "share wrong"

    def error(self, predictions: Array, part: str) -> float:
        return float(np.mean(predictions != self.study.target.cells[self.study.parts[part]]))

    def confusion(self, chromosome: Array, part: str) -> Array:
        """How many rows of each actual class are put in each class."""
        count, guesses = len(self.classes), self.guesses(chromosome, self.machine(part))
        pairs = self.actual(part).astype(int) * count + guesses
        return np.bincount(pairs, minlength=count * count).reshape(count, count)

    def metrics(self, solution: Array) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for prefix, error in zip(("train", "test"), self.errors_of(solution).values(), strict=True):
            if not np.isnan(error):
                metrics |= {f"{prefix}_accuracy": 1 - error, f"{prefix}_error": error}
        return metrics | super().metrics(solution)

    def verdict(self, chromosome: Array, part: str) -> str:
        right, usual = (f"{1 - self.errors_of(each)[part]:.1%}" for each in (chromosome, None))
        return f'{right} right, against {usual} for always "{self.baseline}"'

    def listing(self, chromosome: Array) -> str:
        target = self.columns[0].name.replace("{", "{{").replace("}", "}}")
        return "\n".join(as_rules(self.nested(chromosome), as_text, f"{target} is {{0}}"))

    def body(self, chromosome: Array) -> Iterator[str]:
        return as_rules(self.nested(chromosome), as_code, "return {0}")

    def recommended(self, encoding: str) -> dict[str, Any]:
        usual = super().recommended(encoding)
        usual["algorithm"] |= {"population": 1000}
        return usual | {"stop": {"generations": 150, "stall": 50}}


def _classes(study: Study) -> list[str]:
    """Numbers in their own order, and words in the alphabet's."""
    names = sorted({*study.target.cells[study.parts["training"]].tolist()})
    return names if study.target.numbers is None else sorted(names, key=float)


def _always(number: int) -> Any:
    return lambda given: np.int8(number)


def _cuts(column: Input) -> list[float]:
    """Round numbers between its training values, which part those about evenly."""
    values = np.sort(column.training)
    gaps = np.flatnonzero(np.diff(values))
    if len(gaps) > _CUTS:
        wanted = (np.arange(_CUTS) + 0.5) * len(values) / _CUTS
        gaps = gaps[sorted({*gaps.searchsorted(wanted).clip(max=len(gaps) - 1).tolist()})]
    return [
        _between(low, high)
        for low, high in zip(values[gaps].tolist(), values[gaps + 1].tolist(), strict=True)
    ]


def _between(low: float, high: float) -> float:
    """The shortest number near the middle."""
    middle, reach = low / 2 + high / 2, high / 4 - low / 4
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next((each for each in rounded if abs(each - middle) <= reach and each < high), low)


def _add_atoms(language: Language, column: Input) -> None:
    def atom(sign: Symbol, cut: float) -> Symbol:
        place, value = column.place, constant(cut)
        return Symbol(
            f"{shorten(column.column.name, 24)} {sign.label} {value.text}",
            TRUTH,
            (),
            lambda given: sign.act(given.columns[place], cut),
            sign.text.format(column.text, value.text),
            sign.code.format(f"x{place + 1}", value.code),
            sign.binding,
            place,
        )

    cuts = _cuts(column)
    for sign in (AT_MOST, OVER):
        language.add((atom(sign, cut) for cut in cuts), "atomic")


def _add_arithmetic(language: Language, columns: list[Input]) -> None:
    for symbol in (AT_MOST, OVER):
        language.add([symbol], "typed", weight=2)
    for sign in "+-*/":
        language.add([ARITHMETIC[sign]], "typed")
    for column in columns:
        language.add([column.variable()], "typed", weight=2)
        language.add(map(constant, _cuts(column)), "typed")
    language.add((constant(step / 10) for step in range(1, 51)), "typed", weight=len(columns) / 4)


def _add_oblique(language: Language, columns: list[Input]) -> None:
    """A column counts from about its middle, and its weights suit its spread."""
    for column in columns:
        spread = _round_spread(column.training)
        digits = -floor(log10(spread))
        middle = round(float(column.usual), digits) if abs(float(column.usual)) > spread else 0.0
        weights = (float(f"{step / 10 / spread:.3g}") for step in range(-50, 51) if step)
        language.add((weighted(column, weight, middle) for weight in weights), "oblique")
    language.add((constant(step / 10, _LIMIT) for step in range(-60, 61)), "oblique")
    for symbol in OBLIQUE_TESTS:
        language.add([symbol], "oblique")


def weighted(column: Input, weight: float, middle: float = 0) -> Symbol:
    place, factor = column.place, constant(weight).text

    def written(name: str, times: str) -> str:
        offset = f"({name} {'-+'[middle < 0]} {constant(abs(middle)).text})"
        return f"{factor}{times}{offset if middle else name}"

    return Symbol(
        written(shorten(column.column.name, 24), " "),
        _TERM,
        (),
        lambda given: weight * (given.columns[place] - middle),
        written(column.text, " * "),
        written(f"x{place + 1}", " * "),
        6,
        place,
    )


def _oblique_test(count: int) -> Symbol:
    text = " + ".join(f"{{{index}}}" for index in range(count)) + f" <= {{{count}}}"

    def act(*values: Array) -> Array:
        return sum(values[1:-1], values[0]) <= values[-1]

    return Symbol(
        "sum ≤" if count > 1 else "≤", TRUTH, (*[_TERM] * count, _LIMIT), act, text, text, 3
    )


OBLIQUE_TESTS = [_oblique_test(count) for count in (1, 2, 3)]


def _round_spread(values: Array) -> float:
    """Their standard deviation, to the nearest of 1, 2, 5, 10, ..."""
    unit = float(np.abs(values).max())
    mantissa, _, exponent = f"{unit * float(np.std(values / unit)):e}".partition("e")
    nearest = min(
        (1, 2, 5, 10), key=lambda each: max(each / float(mantissa), float(mantissa) / each)
    )
    return float(f"{nearest}e{exponent}")
