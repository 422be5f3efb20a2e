"""Which hand-ins hold the same work as someone else's, and what can fairly be said of that."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.marking.marker import Mark
from engine.wording import listed


@dataclass(frozen=True)
class Duplicates:
    mark: Mark
    others: list[Mark]

    @property
    def excuse(self) -> str:
        """Why students would come to it without copying, if they would."""
        likeness = self.mark.likeness
        if not self.others or not likeness.has_given_seed:
            return ""
        return "built-in example" if likeness.example else "default seed"

    def in_words(self) -> str:
        if not self.others:
            return ""
        likeness = self.mark.likeness
        sentences = [f"It is the same {self.mark.summary.kind} as {_named(self.others)}."]
        if likeness.example:
            sentences.append(
                f"That is the built-in example {likeness.example} with its own seed, "
                "which comes out the same for everyone."
            )
        elif likeness.has_given_seed:
            sentences.append(
                "Its seed is a default one, so anyone who chose these settings gets the same."
            )
        twins = [each for each in self.others if each.likeness.seconds == likeness.seconds > 0]
        if twins:
            whom = "" if twins == self.others else f" as in {_named(twins)}"
            sentences.append(
                f"The computing time is the same too{whom}, which suggests one saved file, "
                "handed out or passed on."
            )
        return " ".join(sentences)


def duplicates(marks: Sequence[Mark]) -> list[Duplicates]:
    """For each of the marks."""
    holders: dict[str, set[int]] = defaultdict(set)
    for place, mark in enumerate(marks):
        for key in mark.likeness.keys:
            holders[key].add(place)
    found = []
    for place, mark in enumerate(marks):
        alike = {other for key in mark.likeness.keys for other in holders[key]} - {place}
        others = [marks[other] for other in sorted(alike)]
        found.append(Duplicates(mark, [each for each in others if not _is_own(mark, each)]))
    return found


def _is_own(one: Mark, other: Mark) -> bool:
    """Whether one student handed in both. The author alone would excuse a copy left unchanged."""
    ours, theirs = one.hand_in, other.hand_in
    is_pair = ours.is_report != theirs.is_report
    if ours.folder != theirs.folder or not (ours.folder or is_pair):
        return False
    authors = {each.summary.author.strip().casefold() for each in (one, other)}
    if len(authors - {""}) > 1:
        return False
    is_signed = "" not in authors
    here, there = (PurePosixPath(each.name.casefold()) for each in (ours, theirs))
    if ours.folder:  # which might be a whole group's
        return is_pair or (is_signed and here.parent == there.parent)
    if here.parent != there.parent:
        return False
    # Where loose files have a student's name, it comes first.
    openings = {re.split(r"[_.]", each.name)[0] for each in (here, there)}
    return is_signed or len(openings) == 1 or bool(here.parent.name)


def _named(marks: list[Mark]) -> str:
    return listed([mark.hand_in.name for mark in marks], "other files")
