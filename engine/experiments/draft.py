"""An experiment while it is being put together from the settings on screen."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from engine import limits
from engine.errors import InputError, SettingError
from engine.experiments.axes import distinctive
from engine.experiments.design import check_name
from engine.experiments.plan import Plan
from engine.settings import Settings, override, resolve
from engine.settings.concise import by_key, concise, factored
from engine.settings.editing import edited
from engine.settings.methods import METHODS
from engine.settings.naming import declared, describe
from engine.settings.resolve import Files, resolve_problem
from engine.wording import shorten


class Draft:
    """It follows the settings on screen, until it has variants: those stay as they were added."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings  # on screen
        self.options: dict[str, Any] = {}  # the [experiment] table, but for the variants
        self.variants: dict[str, dict[str, Any]] = {}
        self.files: Files = {}
        self.edits: list[Mapping[str, Any]] = []  # on screen, since the variants last changed
        self._base = concise(settings)
        self._chosen: set[str] = set()  # the names that someone chose; the rest follow suit

    @classmethod
    def of(cls, plan: Plan) -> "Draft":
        draft = cls(plan.cells[0].settings)
        draft.options = plan.source["experiment"]
        draft.variants = draft.options.pop("variants", {})
        draft._base, draft.files, draft._chosen = plan.base, plan.files, set(draft.variants)
        with suppress(SettingError):  # it may need what is varied, in order to be whole
            draft.settings = draft.variant(next(iter(draft.variants), ""))
        draft.settings = draft.settings.in_force(0)
        return draft

    @property
    def source(self) -> dict[str, Any]:
        design = self.options | {"variants": self.variants}
        return self._base | {"seed": self.settings.seed, "experiment": design}

    def follow(self, settings: Settings, edits: Mapping[str, Any] | None = None) -> None:
        """Take the settings on screen, which these edits have led to, if any have."""
        is_same = settings.model_copy(update={"seed": self.settings.seed}) == self.settings
        self.settings = settings
        if is_same:
            return
        self.edits = [*self.edits, edits] if edits else []
        if not self.variants:
            self._rebase(concise(settings))

    def variant(self, name: str) -> Settings:
        data = override(self._base, self.variants.get(name, {}))
        problem = resolve_problem(data.get("problem"), self.files)
        return resolve(data | {"problem": problem, "seed": self.settings.seed})

    def add(self) -> None:
        """Make the settings on screen a variant."""
        variants = {name: self.variant(name) for name in self.variants}
        for name, settings in variants.items():
            if settings.spelled_out() == self.settings.spelled_out():
                raise InputError(f"{name} has these settings; change one, and add them again.")
        self._take(variants | {"": self.settings})

    def remove(self, name: str) -> None:
        del self.variants[name]
        self._chosen.discard(name)
        if not self.variants:
            self._rebase(concise(self.settings))

    def rename(self, old: str, new: str) -> None:
        check_name(new)
        if new != old and new in self.variants:
            raise InputError(f"There is a variant called {new} already; choose another name.")
        self.variants = {new if name == old else name: x for name, x in self.variants.items()}
        self._chosen = self._chosen - {old} | {new}

    def spread_edits(self) -> None:
        """Change every variant as the settings on screen have been changed."""
        variants = {}
        for name in self.variants:
            try:
                variants[name] = self.variant(name)
                for edits in self.edits:
                    variants[name] = edited(variants[name], edits)
            except SettingError as error:
                raise InputError(f"That does not suit {name}: {error}") from None
        self._take(variants)

    def _take(self, variants: dict[str, Settings]) -> None:
        data: dict[str, dict[str, Any]] = {}
        for (name, settings), fitting in zip(variants.items(), _names(variants), strict=True):
            if name not in self._chosen:
                name = (
                    fitting if fitting not in {*data, *self._chosen} else f"Variant {len(data) + 1}"
                )
            data[name] = concise(settings)
        base, self.variants = factored(data)
        self._rebase(base)
        self.edits = []

    def _rebase(self, base: dict[str, Any]) -> None:
        """What was said of one problem is not true of another."""
        with suppress(SettingError):
            old = resolve_problem(self._base.get("problem"), self.files)
            if not old.same_as(resolve_problem(base.get("problem"))):
                self.options.pop("target", None)
                self.options.pop("tolerance", None)
        for key in ("title", "claim"):
            self.options.pop(key, None)
        self._base, self.files = base, self.files if "vary" in self.options else {}


def _names(variants: dict[str, Settings]) -> list[str]:
    """By as few of their differences as tell them apart, such as "Tournament, size 2"."""
    flat = [by_key(each.as_dict()) for each in variants.values()]
    keys = dict.fromkeys(["problem", "algorithm.method", *(key for each in flat for key in each)])
    names: list[tuple[str, ...]] = [()] * len(flat)
    for key in keys:
        values = [each.get(key) for each in flat]
        phrases = [_phrase(key, distinctive(key, value, values)) for value in values]
        longer = [(*name, phrase) for name, phrase in zip(names, phrases, strict=True)]
        if any(value != values[0] for value in values) and len(set(longer)) > len(set(names)):
            names = [
                new if names.count(old) > 1 else old for old, new in zip(names, longer, strict=True)
            ]
    methods = (METHODS[each.algorithm.method].label for each in variants.values())
    return [
        shorten(", ".join(name) or method, limits.NAME_CHARACTERS)
        for name, method in zip(names, methods, strict=True)
    ]


def _phrase(key: str, value: Any) -> str:
    text = "none" if value is None else describe(key, value)
    is_telling = key in ("problem", "encoding", "algorithm.method", "algorithm.selection")
    return text if is_telling else f"{declared(key).label} {text[0].lower()}{text[1:]}"
