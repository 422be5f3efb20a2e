"""Bit strings packed 64 to a word, so that one machine instruction handles 64 genes.

A string is the last axis of a uint64 array. Its first locus is the top bit of its first word,
and the bits after its end are zero. Loci count from 0 here, and from 1 wherever a user sees them.
"""

from math import prod

import numpy as np

from engine.dice import Dice
from engine.population import Array, compact

_FULL = np.uint64(2**64 - 1)
_FIRST = np.uint64(2**63)


def width(length: int) -> int:
    """How many words hold a string."""
    return (length + 63) // 64


def pack(digits: Array) -> Array:
    """Zeros and ones (..., length) as words (..., width)."""
    padded = np.zeros((*digits.shape[:-1], 64 * width(digits.shape[-1])), np.uint8)
    padded[..., : digits.shape[-1]] = digits
    return np.packbits(padded, axis=-1).view(">u8").astype(np.uint64)


def unpack(words: Array, length: int) -> Array:
    """Words (..., width) as zeros and ones (..., length)."""
    octets = _octets(words, length)
    digits = np.unpackbits(octets.ravel()).reshape(*octets.shape[:-1], 8 * octets.shape[-1])
    return digits[..., :length]


def as_text(words: Array, length: int) -> list[str]:
    """Strings (count, width) as text such as "0110"."""
    characters = np.ascontiguousarray(unpack(words, length) + ord("0"))
    return characters.view(f"S{length}").ravel().astype(str).tolist()


def random(dice: Dice, count: int, length: int) -> Array:
    """Strings in which every bit is a fair coin."""
    high, low = (dice.integers(2**32, count, width(length)).view(np.uint64) for _ in range(2))
    return (high << 32 | low) & ~tails(np.array(length), length)


def tails(cuts: Array, length: int) -> Array:
    """For each cut, a mask of everything after the first `cut` loci."""
    before = cuts[..., None] - np.arange(0, length, 64)  # in each word; 64 or more clears it
    shifts = np.maximum(before, 0, out=before).view(np.uint64)
    return np.right_shift(_FULL, shifts, out=shifts)


def marks(
    shape: tuple[int, ...], length: int, strings: Array, loci: Array, combine: np.ufunc = np.add
) -> Array:
    """Masks (*shape, width) with a one at each (string, locus). Strings are numbered flatly."""
    words = np.zeros(prod(shape) * width(length), np.uint64)
    combine.at(words, strings * width(length) + (loci >> 6), _FIRST >> (loci & 63).view(np.uint64))
    return words.reshape(*shape, width(length))


def read(words: Array, strings: Array, loci: Array) -> Array:
    """From strings (count, width), the bit at each (string, locus); the two are broadcast."""
    return (words[strings, loci >> 6] >> (63 - (loci & 63)).astype(np.uint64) & 1).astype(np.intp)


def ones_per_string(words: Array) -> Array:
    # Small whole numbers add up exactly in any order, so the quickest sum is safe.
    return (
        np.bitwise_count(words).astype(np.float32) @ np.ones(words.shape[-1], np.float32)
    ).astype(float)


def ones_per_locus(words: Array, length: int) -> Array:
    """How many of the strings (..., strings, width) have a one at each locus: (..., length).

    This is `unpack(words, length).sum(axis=-2)`, without the eightfold memory. A byte is eight
    1-bit counters. Three times over, every other counter moves to a byte of its own, which
    doubles their room, and as many strings are added together as that room allows.
    """
    counts = np.ascontiguousarray(np.moveaxis(_octets(words, length), -2, 0))
    for room, mask, together in ((1, 0x55, 3), (2, 0x33, 5), (4, 0x0F, 17)):
        rows = -(-len(counts) // together)
        totals = np.zeros((rows, 2, *counts.shape[1:]), np.uint8)
        for start in range(0, len(counts), rows):
            part = counts[start : start + rows]
            totals[: len(part), 0] += part >> room & mask
            totals[: len(part), 1] += part & mask
        counts = totals
    by_bit = counts.sum(axis=0, dtype=np.int32).reshape(8, *counts.shape[4:])
    by_locus = np.moveaxis(by_bit, 0, -1).astype(np.intp, order="C")
    return by_locus.reshape(*words.shape[:-2], 8 * counts.shape[-1])[..., :length]


def _octets(words: Array, length: int) -> Array:
    """The bytes that hold the strings, first locus first."""
    return words.astype(">u8", order="C").view(np.uint8)[..., : (length + 7) // 8]


class Fields:
    """Reads consecutive stretches of a string, each of up to 64 bits, as whole numbers."""

    def __init__(self, sizes: Array, gray: bool) -> None:
        ends = sizes.cumsum()
        starts = ends - sizes
        self._first, self._last = starts // 64, (ends - 1) // 64
        self._skip = compact((starts % 64).astype(np.uint64))
        self._spare = compact((64 - sizes).astype(np.uint64))
        self._straddles = bool((self._first != self._last).any())
        self._gray_shifts = [2**i for i in range(6) if gray and 2**i < sizes.max()]

    def read(self, words: Array) -> Array:
        """Strings (..., width) as whole numbers (..., fields)."""
        numbers = words.take(self._first, axis=-1)
        numbers <<= self._skip
        if self._straddles:
            numbers |= words.take(self._last, axis=-1) >> (64 - self._skip)
        numbers >>= self._spare
        for shift in self._gray_shifts:  # a plain bit is the parity of the Gray bits up to it
            numbers ^= numbers >> shift
        return numbers
