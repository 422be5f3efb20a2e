"""Every encoding, by the name that settings use."""

from engine.encodings.binary import Binary
from engine.encodings.numbers import Integer, Real
from engine.encodings.permutation import Permutation
from engine.encodings.tree import Tree
from engine.parameters import by_kind

ENCODINGS = by_kind(Binary, Real, Integer, Permutation, Tree)
