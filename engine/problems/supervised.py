"""Problems in which a tree is to predict one column of a table from the others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar, cast

import numpy as np
from pydantic import model_validator

from engine.errors import SettingError
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.choosing import OF_COLUMNS, chosen, usable
from engine.problems.dataset import Column, parse_table, write_table
from engine.problems.samples import SAMPLES, sample_of
from engine.problems.standalone import standalone
from engine.problems.study import Study
from engine.problems.trees import TreeProblem, Workbench
from engine.trees.language import Language, nodes_of
from engine.trees.machine import Machine
from engine.wording import counted, listed

if TYPE_CHECKING:
    from engine.operators.stage import Setup

Method = TypeVar("Method", bound=Callable[..., Any])

FEWEST_ROWS = 5

_NUMBERS_AT_ONCE = 2**18
_STUDIES = 3  # that are kept, each for its split


@dataclass(eq=False)
class StudyBench(Workbench):
    """What has been worked out for one split of the rows."""

    study: Study = field(kw_only=True)
    machines: dict[tuple[str, type], Machine] = field(default_factory=dict)
    answers: dict[object, Any] = field(default_factory=dict)  # see `once_per_split`


@dataclass(eq=False)
class _Benches:
    by_split: dict[int, StudyBench] = field(default_factory=dict)


def once_per_split(method: Method) -> Method:
    """Remembers its answers. A cached property would be copied to problems with other splits."""

    @wraps(method)
    def remembered(problem: "Supervised", *arguments: object) -> Any:
        answers, key = problem.bench.answers, (method.__name__, *arguments)
        if key not in answers:
            answers[key] = method(problem, *arguments)
        return answers[key]

    return cast(Method, remembered)


class Supervised(TreeProblem):
    is_stratified: ClassVar[bool] = False
    resets: ClassVar = {"sample": ("table", "name", "target", "ignore")}

    file: Annotated[
        str | None, Parameter("File", "A table, with a row for each case.", blank="a sample")
    ] = None
    sample: Annotated[str, sample_of()] = "none"
    name: Annotated[str, Parameter("Name", "What the table is called.", hidden=True)] = ""
    table: Annotated[
        str | None,
        Parameter(
            "Table", "The columns that are used, as CSV.", blank="none", shape="text", hidden=True
        ),
    ] = None
    target: Annotated[
        str | None,
        Parameter(
            "Target", "The column to predict.", blank="a sample's own", shape="text", hidden=True
        ),
    ] = None
    ignore: Annotated[
        tuple[str, ...] | None,
        Parameter(
            "Ignore",
            "The columns not to use.",
            blank="any that just name the rows",
            shape="a list of names",
            hidden=True,
        ),
    ] = None
    test: Annotated[
        float,
        Parameter(
            "Test share",
            "The share of the rows that evolution never sees.",
            0,
            0.9,
            usual="0.2 to 0.4",
        ),
    ] = 0.3
    split: Annotated[
        int | None,
        Parameter(
            "Split",
            "The seed that decides which rows are for testing.",
            low=0,
            high=2**63 - 1,
            blank="the run's seed",
            advanced=True,
        ),
    ] = None

    # What each kind must say

    def language(self, study: Study) -> Language:
        raise NotImplementedError

    def predict(self, chromosome: Array, machine: Machine) -> Array:
        """What a tree says for each of the machine's rows: numbers, or the names of classes."""
        raise NotImplementedError

    def error(self, predictions: Array, part: str) -> float:
        """Of the training or the test rows."""
        raise NotImplementedError

    @property
    def baseline(self) -> Any:
        """The prediction that ignores the inputs."""
        raise NotImplementedError

    @property
    def error_name(self) -> str:
        raise NotImplementedError

    def verdict(self, chromosome: Array, part: str) -> str:
        """How it does on the training or the test rows, beside the baseline."""
        raise NotImplementedError

    def body(self, chromosome: Array) -> Iterator[str]:
        """The lines of Python that return the prediction."""
        raise NotImplementedError

    def check_target(self, target: Column) -> None:
        raise NotImplementedError

    # The data

    @classmethod
    def read(cls, path: Path) -> dict[str, Any]:
        from engine.files.datasets import read_dataset

        return read_dataset(path)

    @classmethod
    def trimmed(cls, content: dict[str, Any], users: Sequence[Any]) -> dict[str, Any]:
        if "flaws" not in content:
            return content
        used = {c.name for each in users if isinstance(each, Supervised) for c in each.columns}
        columns = [
            each if each.name in used else Column(each.name, np.full(len(each.cells), "", object))
            for each in parse_table(content["table"])
        ]
        notes = {key: [x for x in content.get(key, ()) if x[0] in used] for key in OF_COLUMNS}
        return content | notes | {"table": write_table(columns)}

    def table_for(self, kind: type["Supervised"]) -> dict[str, Any]:
        """The user's table for the other kind, with a target that suits it, if there is one."""
        for column in (self.columns[0], *self.columns[:0:-1]) if self.table else ():
            values = {"table": self.table, "name": self.name, "target": column.name, "ignore": ()}
            with suppress(SettingError):
                return kind.model_validate(values).as_dict()
        return {}

    def own_table(self) -> tuple[str, str]:
        """Without a file: the table, and its target."""
        sample = SAMPLES[self.sample]
        return sample.table(), self.target or sample.target

    @cached_property
    def columns(self) -> list[Column]:
        """The target, and then the inputs."""
        text, target = (self.table, self.target) if self.table else self.own_table()
        return chosen(parse_table(text), target, self.ignore)

    @property
    def is_seeded(self) -> bool:
        return self.split is None

    def seeded(self, seed: int) -> Self:
        if not self.is_seeded:
            return self
        _ = self._benches, self.columns  # so that the copy shares them
        return self.model_copy(update={"split": seed})

    @cached_property
    def _benches(self) -> _Benches:
        return _Benches()

    @property
    def bench(self) -> StudyBench:
        benches, split = self._benches.by_split, self.split or 0
        if (bench := benches.get(split)) is None:
            target, *others = self.columns
            study = Study(target, others, self.test, split, self.is_stratified)
            at_once = max(1, _NUMBERS_AT_ONCE // len(study.parts["training"]))
            bench = StudyBench(self.language(study), at_once, study=study)
            self._benches.by_split = dict([*benches.items(), (split, bench)][-_STUDIES:])
        return bench

    @property
    def study(self) -> Study:
        return self.bench.study

    def machine(self, part: str = "training", number: type = np.float64) -> Machine:
        bench = self.bench
        if (part, number) not in bench.machines:
            rows = bench.study.parts[part]
            bench.machines[part, number] = bench.study.machine(bench.language, rows, number)
        return bench.machines[part, number]

    def machine_for(self, columns: Sequence[Array]) -> Machine:
        """For other rows: an array for each input, or for one that is constant a single value."""
        filled = [each.filled(x) for each, x in zip(self.study.inputs, columns, strict=True)]
        return Machine(self.bench.language, filled, max(map(len, filled)))

    def inputs_of(self, chromosome: Array) -> list[int]:
        symbols = self.bench.language.symbols
        columns = {symbols[node].column for node in nodes_of(chromosome)}
        return sorted(column for column in columns if column is not None)

    # Its results

    @property
    def title(self) -> str:
        source = self.name if self.table else SAMPLES[self.sample].label
        return self.columns[0].name + (f" ({source})" if source else "")

    @property
    def reading(self) -> str:
        return f"the error in {self.title}"

    def errors_of(self, chromosome: Array | None) -> dict[str, float]:
        """On the training and the test rows. With no tree, they are the baseline's."""
        errors = {}
        for part, rows in self.study.parts.items():
            if chromosome is None:
                predictions = np.full(len(rows), self.baseline)
            else:
                predictions = self.predict(chromosome, self.machine(part))
            errors[part] = self.error(predictions, part) if len(rows) else np.nan
        return errors

    def scores(self, solution: Array) -> list[str]:
        lines = [
            f"On {counted(len(rows), f'{part} row')}: {self.verdict(solution, part)}."
            for part, rows in reversed(self.study.parts.items())
            if len(rows)
        ]
        if left_out := self.study.left_out:
            lines.append(f"Left out for having no target: {counted(left_out, 'row')}.")
        return lines

    def python(self, chromosome: Array) -> str:
        inputs = [self.study.inputs[place] for place in self.inputs_of(chromosome)]
        return standalone(self.columns[0].name, inputs, list(self.body(chromosome)))

    def note(self, setup: "Setup") -> str:
        return self.outline(self.columns)

    def outline(self, columns: Sequence[Column]) -> str:
        """What would be learnt from these, the target first; or else why nothing could be."""
        self._check_rows(target := columns[0])
        study = Study(target, [], self.test, 0, self.is_stratified)
        names = [column.name for column in columns[1:]]
        inputs = listed(names) if len("".join(names)) < 30 else counted(len(names), "column")
        training, test = map(len, study.parts.values())
        note = f"{target.name} from {inputs}; {training:,} rows to train on, {test:,} to test"
        return note + f"; {study.left_out:,} have no target" * bool(study.left_out)

    @model_validator(mode="before")
    @classmethod
    def _keep_what_is_used(cls, values: Any) -> Any:
        """Of a file that has just been read. Whatever is not used goes no further."""
        if not (isinstance(values, dict) and isinstance(values.get("table"), str)):
            return values
        rest = {key: x for key, x in values.items() if key not in OF_COLUMNS} | {"sample": "none"}
        ignore = (
            [values["ignore"]] if isinstance(values.get("ignore"), str) else values.get("ignore")
        )
        if "flaws" not in values or not isinstance(ignore, list | tuple | None):
            return rest
        used = {each.name: each for each in usable(values | {"ignore": ignore}, cls.is_stratified)}
        kept = [used[each.name] for each in parse_table(values["table"]) if each.name in used]
        return rest | {"table": write_table(kept), "target": next(iter(used)), "ignore": []}

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        if self.file is not None:
            raise SettingError("file", "cannot be read from here; give its contents as table.")
        self._check_rows(self.columns[0])
        return self

    def _check_rows(self, target: Column) -> None:
        if (count := np.count_nonzero(target.cells != "")) < FEWEST_ROWS:
            reason = f'"{target.name}" has a value in {counted(int(count), "row")}'
            raise SettingError("target", f"{reason}, and it takes at least {FEWEST_ROWS}.")
        if count - int(self.test * count + 0.5) < 3:
            raise SettingError("test", f"leaves too few of the {count} rows to train on; lower it.")
        self.check_target(target)
