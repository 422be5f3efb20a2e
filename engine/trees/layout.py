"""Where a tree's nodes go in a tidy drawing, after Reingold and Tilford."""

from collections.abc import Mapping
from itertools import zip_longest

from engine.trees.language import Branch

Outline = list[tuple[float, float]]  # for each level from the root down, its left and right edge


def tidy(root: Branch, widths: Mapping[int, float], gap: float) -> dict[int, tuple[float, int]]:
    """For each node's place: its middle from the left edge, and its level.

    Subtrees are pushed together until their outlines are a gap apart, and a parent is centred.
    """
    offsets: dict[int, float] = {}  # from the parent
    spots: dict[int, tuple[float, int]] = {}

    def arrange(branch: Branch) -> Outline:
        below: Outline = []
        for child in branch.children:
            outline = arrange(child)
            overlaps = (ours[1] - theirs[0] for ours, theirs in zip(below, outline, strict=False))
            shift = offsets[child.place] = max(overlaps, default=-gap) + gap
            moved = [(left + shift, right + shift) for left, right in outline]
            below = [((a or b)[0], (b or a)[1]) for a, b in zip_longest(below, moved)]
        middle = offsets[branch.children[-1].place] / 2 if branch.children else 0
        for child in branch.children:
            offsets[child.place] -= middle
        half = widths[branch.place] / 2
        return [(-half, half), *((left - middle, right - middle) for left, right in below)]

    def settle(branch: Branch, x: float, level: int) -> None:
        spots[branch.place] = x, level
        for child in branch.children:
            settle(child, x + offsets[child.place], level + 1)

    settle(root, -min(left for left, _ in arrange(root)), 0)
    return spots
