"""Growing random trees that are well typed, and within their limits."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from engine.trees.language import Family, Language, Nodes

_LEAF_CHANCE = 0.4  # when a tree is grown, and not full
_NUDGE = 0.1  # of a family's members: how far a nudge can go


class Grammar:
    """One form of a language. Each node takes a single uniform number, whose digits it uses up."""

    def __init__(self, language: Language, form: str) -> None:
        self.language = language
        self.families = language.forms.get(form) or language.forms[""]
        self._by_type: dict[str, list[Family]] = defaultdict(list)
        for family in self.families:
            self._by_type[language.symbols[family.members[0]].gives].append(family)
        self._least = self._least_trees()
        self._options = cache(self._find_options)
        self._widest = max(self._least_of(family)[0] for family in self.families)

    def grow(self, gives: str, depth: int, room: int, full: bool, dice: Iterator[float]) -> Nodes:
        """A subtree of at most that depth and size, which must be enough for its type."""
        return self._grow(gives, depth, room, 0 if full else _LEAF_CHANCE, dice, is_root=True)

    def least_height(self, gives: str) -> int:
        return self._least[gives][1]

    def another(self, node: int, uniform: float) -> int:
        """A symbol that fits the same place: as often as not a near one of its family, if any."""
        symbols, members = self.language.symbols, self.language.family_of[node].members
        if len(members) > 1 and uniform < 0.5:
            reach = max(1, int(_NUDGE * len(members)))
            near = range(max(members.start, node - reach), min(members.stop, node + reach + 1) - 1)
            other = near[int(2 * uniform * len(near))]
            return other + (other >= node)
        alike = [
            family
            for family in self._by_type[symbols[node].gives]
            if symbols[family.members[0]].takes == symbols[node].takes
            and family.members != range(node, node + 1)
        ]
        return _Wheel(alike).spin(2 * uniform % 1) if alike else node

    def _grow(
        self, gives: str, depth: int, room: int, leafy: float, dice: Iterator[float], is_root: bool
    ) -> Nodes:
        leaves, inner = self._options(gives, min(depth, 3), min(room, self._widest))
        uniform = next(dice)
        chance = 1 if not inner else 0 if is_root or not leaves else leafy
        if uniform < chance:
            return [leaves.spin(uniform / chance)]
        nodes = [inner.spin((uniform - chance) / (1 - chance))]
        takes = self.language.symbols[nodes[0]].takes
        for index, kind in enumerate(takes):
            # Each child gets its share of the room, and leaves the later ones enough.
            spare = room - len(nodes) - sum(self._least[each][0] for each in takes[index:])
            share = self._least[kind][0] + spare // (len(takes) - index)
            nodes += self._grow(kind, depth - 1, share, leafy, dice, is_root=False)
        return nodes

    def _find_options(self, gives: str, depth: int, room: int) -> tuple["_Wheel", "_Wheel"]:
        """The leaves of a type, and the inner nodes that could be completed."""
        needs = [(family, *self._least_of(family)) for family in self._by_type[gives]]
        leaves = [family for family, size, _ in needs if size == 1]
        inner = [each for each, size, height in needs if 1 < size <= room and height <= depth]
        return _Wheel(leaves), _Wheel(inner)

    def _least_of(self, family: Family) -> tuple[int, int]:
        """The size and the height of the smallest subtree that it can be the root of."""
        children = [self._least[each] for each in self.language.symbols[family.members[0]].takes]
        return 1 + sum(size for size, _ in children), max((h + 1 for _, h in children), default=0)

    def _least_trees(self) -> dict[str, tuple[int, int]]:
        self._least = defaultdict(lambda: (10**6, 10**6))
        for _ in self._by_type:
            for gives, families in self._by_type.items():
                self._least[gives] = min(map(self._least_of, families))
        return self._least


class _Wheel:
    def __init__(self, families: Sequence[Family]) -> None:
        self._families = families
        self._edges = [0.0, *accumulate(family.weight for family in families)]

    def __bool__(self) -> bool:
        return bool(self._families)

    def spin(self, uniform: float) -> int:
        """A family by its weight, and then any one of its members."""
        place = uniform * self._edges[-1]
        index = min(bisect_right(self._edges, place), len(self._families)) - 1
        members, weight = self._families[index]
        return members[
            min(int((place - self._edges[index]) / weight * len(members)), len(members) - 1)
        ]
